package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.store.jdbc.commit.Committer;
import io.github.camelcollect.internal.store.jdbc.commit.SetLayout;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.NodeRow;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps up, for all stores together, what each knows of the other nodes and of the number of its sets. */
final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final long RECOUNT = TimeUnit.SECONDS.toMicros(10);

    /** So few sets are counted between two commits, which makes the count exact. More would keep senders waiting. */
    private static final int FEW_SETS = 20_000;

    private static final int PAGE = 1000;

    private final Database database;
    private final Collection<JdbcStore> stores;

    private volatile long recountAt;
    private final Committer committer;

    Upkeep(Database database, Committer committer, Collection<JdbcStore> stores) {
        this.database = database;
        this.committer = committer;
        this.stores = stores;
        recountAt = database.now() + RECOUNT;
    }

    /** Gives a store that is starting its first picture of the database. */
    void introduce(JdbcStore store) {
        recount(List.of(store));
        if (store.openSets() > 0) {
            recountAt = 0;
            store.peers.see(
                    database.polls.call(repository ->
                            repository.findNodes(List.of(store.collector)).get(0)),
                    database.now());
            store.peers.checkWires(store.sets, database.now());
        }
    }

    /** Tells the other nodes that these collectors live, and learns of theirs. */
    void showLife() {
        database.leases.await(this::heartbeat);
    }

    private boolean heartbeat() {
        long now = database.now();
        List<JdbcStore> delivering =
                stores.stream().filter(store -> store.deliveries.isDelivering()).toList();
        if (delivering.stream().anyMatch(store -> store.peers.isHeartbeatDue(now))) {
            database.leases.run(repository -> {
                List<List<NodeRow>> nodes = repository.findNodes(namesOf(delivering));
                for (int i = 0; i < nodes.size(); i++) {
                    delivering.get(i).peers.heartbeat(repository, nodes.get(i), now);
                }
            });
        }
        return true;
    }

    void leave(JdbcStore store) {
        if (database.problem() == null) {
            database.leases.run(repository -> repository.deleteNode(store.peers.node));
        }
    }

    void keepUp() {
        database.check();
        long now = database.now();
        boolean all = now >= recountAt;
        recountAt = all ? now + RECOUNT : recountAt;
        recount(stores.stream().filter(store -> all || store.sets.isFull()).toList());
        for (JdbcStore store : stores) {
            store.peers.checkWires(store.sets, now);
            store.peers.abandonedLayouts(now).forEach(layout -> parkAbandoned(store, layout));
        }
        if (all) {
            database.sweeper.deleteSoon();
            timeUntimedSets();
        }
    }

    /** A node that had no timeout or window, and may still be running, leaves sets that would wait for ever. */
    private void timeUntimedSets() {
        List<JdbcStore> timed = stores.stream()
                .filter(store -> store.openSets() > 0 && store.owner.isTimed())
                .toList();
        if (timed.isEmpty()) {
            return;
        }
        List<List<UUID>> found = database.polls.call(repository -> repository.findUntimedKeys(
                timed.stream().map(store -> store.sets.scope).toList(), PAGE));
        for (int i = 0; i < timed.size(); i++) {
            JdbcStore store = timed.get(i);
            committer.submit(found.get(i).stream()
                    .map(id -> store.sets.changeOf(id, store.owner.expiry(), store.owner.background()))
                    .toList());
            recountAt = found.get(i).size() == PAGE ? 0 : recountAt;
        }
    }

    void recount(List<JdbcStore> counted) {
        if (counted.isEmpty()) {
            return;
        }
        boolean few = counted.stream()
                        .mapToLong(store -> store.openSets() + store.deliveries.closed())
                        .sum()
                < FEW_SETS;
        (few ? database.commits : database.polls).run(repository -> {
            List<Consumer<Repository.ClosedCounts>> takers =
                    counted.stream().map(store -> store.deliveries.counting()).toList();
            List<Map<String, Long>> open = repository.countOpenKeys(namesOf(counted));
            List<Repository.ClosedCounts> closed = repository.countClosed(namesOf(counted));
            for (int i = 0; i < counted.size(); i++) {
                JdbcStore store = counted.get(i);
                store.sets.recounted(open.get(i).getOrDefault(store.sets.scope.layout(), 0L));
                store.peers.seeOpenSets(open.get(i));
                takers.get(i).accept(closed.get(i));
            }
        });
    }

    private void parkAbandoned(JdbcStore store, SetLayout layout) {
        int parked = store.sets.parkAll(layout);
        recount(List.of(store));
        if (parked > 0) {
            LOG.warn(
                    "collect:{}: {} open sets were left by nodes with another mode. They are parked; replay them to send them as they stand.",
                    store.collector,
                    parked);
        }
    }

    private static List<String> namesOf(List<JdbcStore> stores) {
        return stores.stream().map(store -> store.collector).toList();
    }
}
