package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.CollectException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one connection that all collectors on a data source share, and the database's clock.
 *
 * <p>The connection is borrowed on a thread of its own and then kept. So it belongs to no sender's transaction, senders
 * that hold the rest of the pool cannot starve it, and no sender waits out a pool's timeout when the database is down.
 */
final class Database {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final IdentityHashMap<DataSource, Database> IN_USE = new IdentityHashMap<>();
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final long DOUBT = TimeUnit.SECONDS.toMicros(4);

    private final DataSource dataSource;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final AtomicLong lastTime = new AtomicLong();
    private final ScheduledThreadPoolExecutor background = new ScheduledThreadPoolExecutor(
            1, task -> daemon(task, "camel-collect-storage"), new ThreadPoolExecutor.DiscardPolicy());
    private int users;
    private boolean closed;
    private @Nullable CompletableFuture<Session> session;
    private long patientUntil;
    private volatile long clockOffset = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()) - uptime();
    private volatile long clockReadAt = uptime();
    private volatile @Nullable String outage;

    interface Work<T> {
        T with(Session session) throws SQLException;
    }

    private Database(DataSource dataSource) {
        this.dataSource = dataSource;
        background.setRemoveOnCancelPolicy(true);
        background.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Each call is paired with one of {@link #release}. */
    static Database use(DataSource dataSource) {
        synchronized (IN_USE) {
            Database database = IN_USE.computeIfAbsent(dataSource, Database::new);
            database.users++;
            return database;
        }
    }

    void release() {
        synchronized (IN_USE) {
            if (--users > 0) {
                return;
            }
            IN_USE.remove(dataSource);
        }
        background.shutdown();
        lock.lock();
        try {
            closed = true;
            disconnect();
        } finally {
            lock.unlock();
        }
    }

    /** The database's time in microseconds, without asking it. No two calls give the same. */
    long now() {
        return lastTime.accumulateAndGet(uptime() + clockOffset, (last, time) -> Math.max(last + 1, time));
    }

    /** Why the database cannot be reached, or null if it can. */
    @Nullable
    String outage() {
        return outage;
    }

    static CollectException reentered() {
        return new CollectException("a completionPredicate cannot send to a collector on the same dataSource.");
    }

    /** Runs a task on the one background thread, after some microseconds. */
    Future<?> later(Runnable task, long delay) {
        return background.schedule(() -> runLogged(task), delay, TimeUnit.MICROSECONDS);
    }

    void runLogged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            if (outage == null && !background.isShutdown()) {
                LOG.warn("Work on stored sets failed, and will be tried again", e);
            }
        }
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Checks the connection, and sets the clock by the database's, unless another collector has just done so. */
    void ping() {
        if (outage != null || uptime() - clockReadAt > 500_000) {
            call(this::readClock);
        }
    }

    /** Runs work that has the connection to itself, and commits the transaction that it began, if any. */
    <T> T call(Work<T> work) {
        if (lock.isHeldByCurrentThread()) {
            throw reentered();
        }
        // H2 closes its file if an interrupted thread touches it.
        boolean interrupted = Thread.interrupted();
        lock.lock();
        try {
            return run(connected(), work);
        } finally {
            lock.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Commits, within a {@link #call}. If the connection breaks meanwhile, this waits a little for the database to come
     * back and asks it, since a sender that is told of a failure sends its message again.
     */
    void commit(Session current, Writes writes) throws SQLException {
        try {
            writes.commit(current);
        } catch (SQLException e) {
            if (Writes.isConflict(e) || !dropIfBroken(current) || !learnsOfSuccess(writes)) {
                throw e;
            }
        }
    }

    private boolean learnsOfSuccess(Writes writes) {
        for (long until = uptime() + DOUBT; uptime() < until; LockSupport.parkNanos(50_000_000)) {
            try {
                return run(connected(), writes::haveLanded);
            } catch (CollectException stillDown) {
                LOG.trace("The outcome of a commit is not yet known", stillDown);
            }
        }
        return false;
    }

    private boolean dropIfBroken(Session current) {
        if (!current.isClosed() && !current.recover()) {
            noteOutage("the connection was lost");
            disconnect();
        }
        return current.isClosed();
    }

    private <T> T run(Session current, Work<T> work) {
        boolean committed = false;
        try {
            T result = work.with(current);
            current.commit();
            committed = true;
            return result;
        } catch (SQLException e) {
            throw new CollectException("the database failed: " + describe(e), e);
        } finally {
            if (!committed) {
                dropIfBroken(current);
            }
        }
    }

    private Session connected() {
        if (closed) {
            throw new CollectException("the collector has stopped.");
        }
        CompletableFuture<Session> attempt =
                session == null || session.isCompletedExceptionally() ? connect() : session;
        try {
            Session current = attempt.get(patientUntil - uptime(), TimeUnit.MICROSECONDS);
            if (outage != null) {
                outage = null;
                LOG.info("The collectors' database is back");
            }
            return current;
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            CollectException failure = unreachable(describe(cause), cause);
            throw cause instanceof UnusableDatabaseException refusal ? refusal : failure;
        } catch (TimeoutException e) {
            throw unreachable("the dataSource gives no connection", null);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CollectException("interrupted while waiting for the database.", e);
        }
    }

    private CompletableFuture<Session> connect() {
        CompletableFuture<Session> attempt = new CompletableFuture<>();
        daemon(() -> borrow(attempt), "camel-collect-connect").start();
        patientUntil = uptime() + TimeUnit.MICROSECONDS.convert(outage == null ? FIRST_PATIENCE : PATIENCE);
        session = attempt;
        return attempt;
    }

    private void borrow(CompletableFuture<Session> attempt) {
        Session opened = null;
        try {
            opened = Session.open(dataSource);
            readClock(opened);
            if (attempt.complete(opened)) {
                return;
            }
        } catch (SQLException | RuntimeException | LinkageError e) {
            attempt.completeExceptionally(e);
        }
        if (opened != null) {
            opened.close();
        }
    }

    private void disconnect() {
        if (session != null && !session.cancel(false) && !session.isCompletedExceptionally()) {
            session.join().close();
        }
        session = null;
    }

    private long readClock(Session current) throws SQLException {
        long asked = uptime();
        Instant time = current.query("SELECT CURRENT_TIMESTAMP", row -> row.getObject(1, OffsetDateTime.class))
                .get(0)
                .toInstant();
        // The database read its clock at some point of the round trip, so a slow answer moves this one no more than it
        // must.
        long micros = ChronoUnit.MICROS.between(Instant.EPOCH, time);
        long offset = Math.max(micros - uptime(), Math.min(clockOffset, micros - asked));
        clockOffset = offset;
        clockReadAt = asked;
        lastTime.updateAndGet(last -> last > uptime() + offset + 1_000_000 ? 0 : last);
        return offset;
    }

    private CollectException unreachable(String why, @Nullable Throwable cause) {
        noteOutage(why);
        return new CollectException("the database cannot be reached: " + why, cause);
    }

    private void noteOutage(String why) {
        if (outage == null) {
            LOG.warn("The collectors' database cannot be used, and sends fail until it can: {}", why);
        }
        outage = why;
    }

    /** Only the first line, as drivers go on to quote the statement and its values. */
    private static String describe(Throwable failure) {
        Throwable first = failure instanceof BatchUpdateException batch && batch.getNextException() != null
                ? batch.getNextException()
                : failure;
        return String.valueOf(first.getMessage()).lines().findFirst().orElse("");
    }

    private static long uptime() {
        return TimeUnit.NANOSECONDS.toMicros(System.nanoTime());
    }
}
