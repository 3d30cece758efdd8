package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.StoreException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connections that are borrowed from one data source.
 *
 * <p>One is kept, so that senders who hold the rest of the pool cannot starve their own sends. When a thread has waited
 * a moment for it, a spare is asked for, and the thread takes whichever is free first. So a pool of one is enough, and a
 * larger one keeps slow work from holding up the rest. A spare goes back once it is idle, and after a second in any
 * case, since the application may be waiting for it.
 *
 * <p>Borrowing has a thread of its own, so that nobody waits out the pool's timeout while the database is down.
 */
final class Connections {
    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);
    private static final long WAIT_MILLIS = 5;
    private static final long SPARE_IDLE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long SPARE_LIFE = TimeUnit.SECONDS.toNanos(1);
    private static final long FIRST_PATIENCE = TimeUnit.SECONDS.toNanos(10);
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(2);

    private final DataSource dataSource;
    private final Consumer<Session> onConnect;

    /** The most recently used first. Each has a permit in {@link #available}, which serves threads in turn. */
    private final Deque<Idle> idle = new ArrayDeque<>();

    private final Semaphore available = new Semaphore(0, true);

    private int borrowed;
    private boolean wantsSpares = true;
    private boolean closed;
    private CompletableFuture<Boolean> attempt = CompletableFuture.completedFuture(true);
    private long attemptedAt;
    private volatile @Nullable String outage;

    private record Idle(Session session, long since) {}

    /** @param onConnect checks the database whenever there was no connection to it */
    Connections(DataSource dataSource, Consumer<Session> onConnect) {
        this.dataSource = dataSource;
        this.onConnect = onConnect;
    }

    /** Why the database cannot be reached, or null if it can. */
    @Nullable
    String outage() {
        return outage;
    }

    /** Waits for a connection, which must then be given back or dropped. */
    Session take() {
        try {
            CompletableFuture<Boolean> awaited = null;
            while (!available.tryAcquire(WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
                awaited = askForMore(awaited);
            }
        } catch (InterruptedException e) {
            throw new StoreException("interrupted while waiting for the database.", e);
        }
        synchronized (this) {
            return idle.removeFirst().session();
        }
    }

    synchronized void giveBack(Session session) {
        idle.addFirst(new Idle(session, System.nanoTime()));
        available.release();
    }

    /** Ends a connection that is broken, or leads to the wrong server. */
    void drop(Session session) {
        session.abort();
        synchronized (this) {
            borrowed--;
        }
    }

    /** Waits for the connections that are in use. */
    void close() {
        synchronized (this) {
            closed = true;
        }
        while (hasMoreThan(0)) {
            if (!retire(0, 0)) {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    /** Returns the attempt that the caller now waits for. Throws if there is no connection, and no hope of one. */
    private synchronized CompletableFuture<Boolean> askForMore(@Nullable CompletableFuture<Boolean> awaited) {
        if (closed) {
            throw Database.stopped();
        }
        long age = System.nanoTime() - attemptedAt;
        if (borrowed == 0 && awaited != null && awaited.isCompletedExceptionally()) {
            Throwable cause = awaited.handle((unused, failure) -> failure).join();
            CollectException failure = unreachable(DatabaseException.describe(cause), cause);
            throw cause instanceof UnusableDatabaseException refusal ? refusal : failure;
        } else if (borrowed == 0 && !attempt.isDone() && age > (outage == null ? FIRST_PATIENCE : PATIENCE)) {
            throw unreachable("the dataSource gives no connection", null);
        } else if (attempt.isDone()
                && (borrowed == 0 || (wantsSpares && (!attempt.isCompletedExceptionally() || age > PATIENCE)))) {
            CompletableFuture<Boolean> next = new CompletableFuture<>();
            attempt = next;
            attemptedAt = System.nanoTime();
            DatabaseThread.daemon(() -> borrow(next), "connect").start();
        }
        return attempt;
    }

    private void borrow(CompletableFuture<Boolean> outcome) {
        Session session = null;
        try {
            session = Session.open(dataSource);
            if (isUnconnected()) {
                onConnect.accept(session);
            }
            add(session);
            outcome.complete(true);
        } catch (SQLException | RuntimeException | Error e) {
            outcome.completeExceptionally(e instanceof DatabaseException ? e.getCause() : e);
            if (session != null && e instanceof DatabaseException) {
                session.abort();
            } else if (session != null) {
                session.close();
            }
            return;
        }
        long since = System.nanoTime();
        while (hasMoreThan(1) && !retire(1, System.nanoTime() - since > SPARE_LIFE ? 0 : SPARE_IDLE)) {
            LockSupport.parkNanos(SPARE_IDLE / 2);
        }
    }

    private synchronized void add(Session session) {
        if (closed) {
            throw Database.stopped();
        }
        borrowed++;
        wantsSpares = !session.dialect.takesTurns();
        giveBack(session);
        if (outage != null) {
            outage = null;
            LOG.info("The collectors' database is back");
        }
    }

    private synchronized boolean isUnconnected() {
        return borrowed == 0 && !closed;
    }

    private synchronized boolean hasMoreThan(int count) {
        return borrowed > count;
    }

    /** Returns a connection to its pool, if one has been idle for this long and more than {@code keep} are borrowed. */
    private boolean retire(int keep, long idleNanos) {
        Idle oldest;
        synchronized (this) {
            oldest = idle.peekLast();
            if (oldest == null
                    || borrowed <= keep
                    || System.nanoTime() - oldest.since() < idleNanos
                    || !available.tryAcquire()) {
                return false;
            }
            idle.removeLast();
            borrowed--;
        }
        oldest.session().close();
        return true;
    }

    private CollectException unreachable(String why, @Nullable Throwable cause) {
        if (outage == null) {
            LOG.warn("The collectors' database cannot be used, and sends fail until it can: {}", why);
        }
        outage = why;
        return new StoreException("the database cannot be used: " + why, cause);
    }
}
