package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.store.jdbc.commit.Committer;
import io.github.camelcollect.internal.store.jdbc.lease.LeaseWriter;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Predicate;
import javax.sql.DataSource;

/** The stores on one data source. They share its connections, commits, polls and renewals, so many cost about what one does. */
final class StoreGroup {
    private static final IdentityHashMap<DataSource, StoreGroup> IN_USE = new IdentityHashMap<>();

    /** A quarter of the shortest lease. */
    private static final long RENEWAL_TICK = 250_000;

    /** Those that have been started. */
    final Set<JdbcStore> stores = new CopyOnWriteArraySet<>();

    final Database database;
    final Committer committer;
    final LeaseWriter leases;
    final Poller poller;
    final Upkeep upkeep;

    private final DataSource dataSource;
    private int members;

    private StoreGroup(DataSource dataSource) {
        this.dataSource = dataSource;
        database = new Database(dataSource);
        committer = new Committer(database);
        leases = new LeaseWriter(database);
        poller = new Poller(this);
        upkeep = new Upkeep(this);
        database.leases.repeat(leases::keepUp, RENEWAL_TICK);
        database.leases.repeat(upkeep::showLife, RENEWAL_TICK);
        database.polls.repeat(upkeep::keepUp, Poller.INTERVAL);
        database.polls.repeat(() -> stores.forEach(store -> store.wakeBy(0)), Poller.INTERVAL);
    }

    /** Each call is paired with one of {@link #leave}. */
    static StoreGroup join(DataSource dataSource) {
        synchronized (IN_USE) {
            StoreGroup group = IN_USE.computeIfAbsent(dataSource, StoreGroup::new);
            group.members++;
            return group;
        }
    }

    List<JdbcStore> storesThat(Predicate<JdbcStore> condition) {
        return stores.stream().filter(condition).toList();
    }

    void leave() {
        synchronized (IN_USE) {
            if (--members > 0) {
                return;
            }
            IN_USE.remove(dataSource);
        }
        database.close();
    }
}
