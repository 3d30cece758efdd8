package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.store.jdbc.commit.SetLayout;
import io.github.camelcollect.internal.store.jdbc.rows.NodeRow;
import io.github.camelcollect.internal.store.jdbc.sql.ClosedTable;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps up, for all stores together, what each knows of the other nodes and of the number of its sets. */
final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final long RECOUNT = TimeUnit.SECONDS.toMicros(10);

    /** So few sets are counted between two commits, which makes the count exact. More would keep senders waiting. */
    private static final int FEW_SETS = 20_000;

    private static final int MAX_RETRIED = 1000;

    private final StoreGroup group;
    private final Database database;
    private volatile long recountAt;

    Upkeep(StoreGroup group) {
        this.group = group;
        database = group.database;
        recountAt = database.now() + RECOUNT;
    }

    /** Gives a store that is starting its first picture of the database. */
    void introduce(JdbcStore store) {
        recount(List.of(store));
        findRetried(store.closedSets == 0 ? List.of() : List.of(store));
        if (store.openSets() > 0) {
            recountAt = 0;
            database.polls.run(repository -> store.peers.see(repository, repository.nodes.findAll(), database.now()));
            store.peers.checkWires(store.sets, database.now());
        }
    }

    /** Tells the other nodes that these collectors live, and learns of theirs. */
    void showLife() {
        database.leases.await(() -> {
            long now = database.now();
            List<JdbcStore> delivering = group.storesThat(store -> store.handover.isDelivering());
            if (delivering.stream().anyMatch(store -> store.peers.isHeartbeatDue(now))) {
                database.leases.run(repository -> {
                    List<NodeRow> nodes = repository.nodes.findAll();
                    delivering.forEach(store -> store.peers.heartbeat(repository, nodes, now));
                });
            }
        });
    }

    void keepUp() {
        database.check();
        long now = database.now();
        boolean all = now >= recountAt;
        recountAt = all ? now + RECOUNT : recountAt;
        recount(group.storesThat(store -> all || store.sets.isFull()));
        findRetried(group.storesThat(store -> all || store.peers.hasOthers()));
        for (JdbcStore store : group.stores) {
            store.peers.checkWires(store.sets, now);
            store.peers.abandonedLayouts(now).forEach(layout -> parkAbandoned(store, layout));
        }
        if (all) {
            database.sweeper.deleteSoon();
            group.committer.forgetter.sweep();
            recountAt = group.poller.timeUntimedSets() ? 0 : recountAt;
        }
    }

    void recount(List<JdbcStore> stores) {
        if (stores.isEmpty()) {
            return;
        }
        List<String> names = stores.stream().map(store -> store.collector).toList();
        boolean few = stores.stream()
                        .mapToLong(store -> store.openSets() + store.closedSets)
                        .sum()
                < FEW_SETS;
        (few ? database.commits : database.polls).run(repository -> {
            Iterator<Consumer<ClosedTable.ClosedCounts>> takers = stores.stream()
                    .map(store -> store.handover.counting())
                    .toList()
                    .iterator();
            Function<String, List<Map.Entry<String, Long>>> open = repository.keys.countOpen(names);
            Function<String, ClosedTable.ClosedCounts> closed = repository.closed.count(names);
            for (JdbcStore store : stores) {
                Map<String, Long> byLayout = open.apply(store.collector).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
                store.sets.recounted(byLayout.getOrDefault(store.sets.scope.layout(), 0L));
                store.peers.seeOpenSets(byLayout);
                ClosedTable.ClosedCounts counts = closed.apply(store.collector);
                store.closedSets = counts.parked() + counts.undelivered();
                takers.next().accept(counts);
            }
        });
    }

    private void findRetried(List<JdbcStore> stores) {
        if (!stores.isEmpty()) {
            List<String> names = stores.stream().map(store -> store.collector).toList();
            Function<String, List<ClosedTable.HeadedRow>> found = database.polls.call(
                    repository -> repository.closed.findRetried(names, database.now(), MAX_RETRIED));
            stores.forEach(store -> store.handover.seeRetried(found.apply(store.collector)));
        }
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
}
