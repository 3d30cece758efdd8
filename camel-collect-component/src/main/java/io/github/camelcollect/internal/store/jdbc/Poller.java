package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.store.Alarm;
import io.github.camelcollect.internal.store.jdbc.commit.Committer;
import io.github.camelcollect.internal.store.jdbc.commit.Request;
import io.github.camelcollect.internal.store.jdbc.lease.Claimer;
import io.github.camelcollect.internal.store.jdbc.lease.Deliveries;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import io.github.camelcollect.internal.store.jdbc.sql.Scope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Does the work that no sender brings: it ends the sets that are due, and delivers those that no live node has. It asks
 * the database once a second, and at each time that a commit or the last poll has shown to matter.
 */
final class Poller {
    /** How soon this node learns of work that another node has left. */
    static final long INTERVAL = 1_000_000;

    private static final int PAGE = 200;
    private static final int MAX_DUE = 1000;

    private final Database database;
    private final Committer committer;
    private final Claimer claimer;
    private final Collection<JdbcStore> stores;
    private final Alarm alarm;

    Poller(Database database, Committer committer, Claimer claimer, Collection<JdbcStore> stores) {
        this.database = database;
        this.committer = committer;
        this.claimer = claimer;
        this.stores = stores;
        alarm = new Alarm(database::now, database.polls::schedule);
        alarm.start(this::pollAwake);
    }

    void wakeBy(long time) {
        alarm.ringBy(time);
    }

    /** Polls for all the stores that have just begun to deliver, and waits for that. */
    void catchUp() {
        database.polls.await(() -> poll(
                stores.stream().filter(store -> store.deliveries.isCatchingUp()).toList()));
    }

    private long pollAwake() {
        long now = database.now();
        poll(stores.stream().filter(store -> store.wakes(now)).toList());
        return stores.stream().mapToLong(JdbcStore::wakeAt).min().orElse(OpenSet.NEVER);
    }

    private boolean poll(List<JdbcStore> awake) {
        if (!awake.isEmpty()) {
            long horizon = database.now() + INTERVAL;
            Map<Deliveries, JdbcStore> byDeliveries =
                    awake.stream().collect(Collectors.toMap(store -> store.deliveries, store -> store));
            claimer.claim(awake.stream().map(store -> store.deliveries).toList(), horizon)
                    .forEach(claimed -> claimed.report()
                            .tell(Objects.requireNonNull(byDeliveries.get(claimed.by()))
                                    .owner
                                    .background()));
            endDueSets(awake, horizon);
        }
        return true;
    }

    private void endDueSets(List<JdbcStore> awake, long horizon) {
        List<List<Repository.DueKey>> found = database.polls.call(repository -> repository.findDueKeys(
                awake.stream().map(store -> store.sets.scope).toList(), horizon, PAGE));
        long now = database.now();
        List<Request> due = new ArrayList<>();
        List<JdbcStore> withMore = new ArrayList<>();
        Set<Scope> polled = new HashSet<>();
        for (int i = 0; i < awake.size(); i++) {
            JdbcStore store = awake.get(i);
            if (!polled.add(store.sets.scope)) {
                // Another Camel context has a collector of this name, which has just found the same sets.
                continue;
            }
            for (Repository.DueKey key : found.get(i)) {
                if (key.wakeAt() > now || due.size() >= MAX_DUE) {
                    store.wakeBy(key.wakeAt());
                } else {
                    due.add(store.sets.changeOf(key.id(), store.owner.expiry(), store.owner.background()));
                }
            }
            if (found.get(i).size() == PAGE && found.get(i).stream().allMatch(key -> key.wakeAt() <= now)) {
                withMore.add(store);
            }
        }
        committer.submit(due);
        withMore.forEach(store -> store.wakeBy(now));
    }
}
