package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseException.Kind;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that runs transactions, one after another. */
public final class DatabaseThread {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseThread.class);
    private static final int MAX_ATTEMPTS = 50;
    private static final int MAX_RECONNECTS = 4;
    private static final long DOUBT = TimeUnit.SECONDS.toNanos(4);

    private static final ThreadLocal<Boolean> IN_TRANSACTION = ThreadLocal.withInitial(() -> false);

    private final Connections connections;
    private final ScheduledThreadPoolExecutor executor;

    private volatile @Nullable Thread thread;
    private volatile @Nullable String failure;

    DatabaseThread(String name, Connections connections) {
        this.connections = connections;
        executor = new ScheduledThreadPoolExecutor(1, task -> thread = daemon(task, name));
        executor.setRemoveOnCancelPolicy(true);
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** It inherits no thread locals, as those may hold its creator's transaction. */
    static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(null, task, "camel-collect-" + name, 0, false);
        thread.setDaemon(true);
        return thread;
    }

    /**
     * Runs work in a transaction, commits what it wrote, and waits for all that. If another node gets in between, the
     * work is run again, so it must change nothing else.
     */
    public <T> T call(Function<Repository, T> work) {
        return resultOf(() -> transact(work));
    }

    /** {@link #call}, for work without a result. */
    public void run(Consumer<Repository> work) {
        var unused = call(repository -> {
            work.accept(repository);
            return true;
        });
    }

    /** Runs a task on this thread, and waits for it. An interrupt does not end the wait, as the outcome matters. */
    public void await(Runnable task) {
        var unused = resultOf(() -> {
            task.run();
            return true;
        });
    }

    /** Begins the work of a transaction that another thread is to commit, and returns at once. */
    public <T> HeadStart<T> begin(Function<Repository, T> work) {
        return new HeadStart<>(repository -> submit(() -> {
            IN_TRANSACTION.set(true);
            try {
                return work.apply(repository);
            } finally {
                IN_TRANSACTION.set(false);
            }
        }));
    }

    private <T> T resultOf(Supplier<T> task) {
        refuseInTransaction();
        return Thread.currentThread().equals(thread) ? task.get() : join(submit(task));
    }

    private <T> CompletableFuture<T> submit(Supplier<T> task) {
        try {
            return CompletableFuture.supplyAsync(task, executor);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(Database.stopped());
        }
    }

    static <T> T join(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause
                    ? cause
                    : new StoreException(String.valueOf(e.getCause()), e.getCause());
        }
    }

    /** A transaction must not wait for another thread, which may be waiting for it. Only users' code would. */
    public static void refuseInTransaction() {
        if (IN_TRANSACTION.get()) {
            throw new StoreException("a completionPredicate cannot use a collector that has a dataSource.");
        }
    }

    /** Runs a task without waiting for it. False once the database has been closed. */
    public boolean execute(Runnable task) {
        return schedule(task, 0) != null;
    }

    /** Runs a task after some microseconds. Null once the database has been closed. */
    public @Nullable Future<?> schedule(Runnable task, long delay) {
        try {
            return executor.schedule(() -> runLogged(task), delay, TimeUnit.MICROSECONDS);
        } catch (RejectedExecutionException closed) {
            return null;
        }
    }

    /** Runs a task again and again, with a pause of some microseconds. */
    public void repeat(Runnable task, long pause) {
        var unused = executor.scheduleWithFixedDelay(() -> runLogged(task), pause, pause, TimeUnit.MICROSECONDS);
    }

    /** Runs a task that will be tried again anyway. What the database does wrong has been logged already. */
    public void runLogged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            if (!(e instanceof DatabaseException) && connections.outage() == null && !executor.isShutdown()) {
                LOG.warn("Work on stored sets failed, and will be tried again", e);
            }
        }
    }

    /** Why the last transaction failed, until this thread has written again or the failure is forgotten. */
    @Nullable
    String failure() {
        return failure;
    }

    void forgetFailure() {
        failure = null;
    }

    void shutdown() {
        executor.shutdown();
    }

    /**
     * If the connection breaks before the commit is sent, nothing has been written, and the work is run again on another.
     * If it breaks later, only the database can say what became of the commit.
     */
    private <T> T transact(Function<Repository, T> work) {
        for (int attempt = 1; ; attempt++) {
            Session session = connections.take();
            Repository repository = new Repository(() -> session);
            T result = null;
            long start = System.nanoTime();
            try {
                IN_TRANSACTION.set(true);
                session.begin();
                result = work.apply(repository);
                failure = repository.commit() ? null : failure;
            } catch (DatabaseException e) {
                IN_TRANSACTION.set(false);
                boolean lost = !release(session, e.kind);
                // A database that has frozen would keep the next connection waiting as long.
                boolean reconnects = lost && !session.mayBeCommitted && System.nanoTime() - start < DOUBT;
                if (lost && session.mayBeCommitted && result != null && hasLanded(repository)) {
                    return result;
                } else if (reconnects ? attempt <= MAX_RECONNECTS : e.kind == Kind.CONFLICT && attempt < MAX_ATTEMPTS) {
                    continue;
                }
                throw noted(e);
            } catch (RuntimeException | Error e) {
                release(session, null);
                throw e;
            } finally {
                IN_TRANSACTION.set(false);
            }
            connections.giveBack(session);
            return result;
        }
    }

    /** Rolls back, and says whether the connection is still good. */
    private boolean release(Session session, @Nullable Kind cause) {
        boolean good = session.rollBack()
                && (cause == null || cause == Kind.CONFLICT || (cause != Kind.READ_ONLY && session.isValid()));
        if (good) {
            connections.giveBack(session);
        } else {
            connections.drop(session);
        }
        return good;
    }

    /** Waits a little for the database to come back, since a sender that is told of a failure sends its message again. */
    private boolean hasLanded(Repository inDoubt) {
        for (long start = System.nanoTime(); inDoubt.leavesTrace() && System.nanoTime() - start < DOUBT; ) {
            try {
                return transact(later -> later.findsTraceOf(inDoubt));
            } catch (CollectException stillDown) {
                LockSupport.parkNanos(50_000_000);
            }
        }
        return false;
    }

    private DatabaseException noted(DatabaseException e) {
        if (failure == null) {
            LOG.warn("The collectors' sets cannot be stored or read, as {}", e.getMessage());
        }
        failure = e.getMessage();
        return e;
    }
}
