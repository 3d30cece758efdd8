package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.store.jdbc.rows.DatabaseClock;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One data source, with its clock and the threads that use it.
 *
 * <p>Every statement runs on one of these threads and none on a sender's, where a transaction manager would draw it into
 * the sender's transaction, and where an interrupt would make H2 close its file. Each kind of work has its own thread,
 * so that none queues behind a slower kind.
 */
public final class Database {
    /** A check comes each second, so one that is this many microseconds overdue means that the database hangs. */
    private static final long MAX_UNCHECKED = 5_000_000;

    /** Commits what senders and timers change. */
    public final DatabaseThread commits;

    /** Works out the next commit of a backlog while the one before it is being written. */
    public final DatabaseThread rules;

    /** Renews leases, and writes what became of deliveries. */
    public final DatabaseThread leases;

    /** Looks for sets that are due, or wait to be delivered. */
    public final DatabaseThread polls;

    /** Writes and reads large contents. */
    public final DatabaseThread transfers;

    public final EntrySweeper sweeper;

    private final List<DatabaseThread> threads;
    private final Connections connections;
    private final DatabaseClock clock = new DatabaseClock();
    private volatile long checkedAt = clock.now();
    private volatile long reachableSince;

    /** Connects on first use. */
    public Database(DataSource dataSource) {
        connections = new Connections(dataSource, session -> {
            Schema.ensure(session);
            clock.set(new Repository(() -> session)::currentTime);
            session.commit();
        });
        commits = new DatabaseThread("commits", connections);
        rules = new DatabaseThread("rules", connections);
        leases = new DatabaseThread("leases", connections);
        polls = new DatabaseThread("polls", connections);
        transfers = new DatabaseThread("transfers", connections);
        sweeper = new EntrySweeper(transfers, clock::now);
        threads = List.of(commits, rules, leases, polls, transfers);
    }

    public static CollectException stopped() {
        return new StoreException("the collector has stopped.");
    }

    /** The database's time in microseconds, without asking it. No two calls give the same. */
    public long now() {
        return clock.now();
    }

    /** Why the database cannot be used, or null if it can. */
    public @Nullable String problem() {
        String problem = connections.outage();
        for (int i = 0; problem == null && i < threads.size(); i++) {
            problem = threads.get(i).failure();
        }
        return problem;
    }

    /**
     * Sets the clock. After a failure it also tries every kind of write, since a node that is not ready gets no sends
     * that could show that the database has recovered.
     */
    public void check() {
        boolean failing = problem() != null;

        try {
            polls.run(repository -> {
                clock.set(repository::currentTime);
                if (failing) {
                    repository.tryEveryWrite();
                }
            });
        } catch (RuntimeException outage) {
            checkedAt = 0;
            throw outage;
        }
        reachableSince = failing || now() - checkedAt > MAX_UNCHECKED ? now() : reachableSince;
        checkedAt = now();
        if (failing) {
            threads.forEach(DatabaseThread::forgetFailure);
        }
    }

    /** Since when the database has worked without a break. During an outage that is the present. */
    public long reachableSince() {
        long now = now();
        return now - checkedAt > MAX_UNCHECKED || problem() != null ? now : reachableSince;
    }

    public void close() {
        threads.forEach(DatabaseThread::shutdown);
        connections.close();
    }
}
