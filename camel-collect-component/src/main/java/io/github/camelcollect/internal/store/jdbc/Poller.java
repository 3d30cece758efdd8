package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.Alarm;
import io.github.camelcollect.internal.store.jdbc.commit.Request;
import io.github.camelcollect.internal.store.jdbc.lease.BacklogReader;
import io.github.camelcollect.internal.store.jdbc.rows.Scope;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.KeyTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Does the work that no sender brings: it ends the sets that are due, and delivers those that no live node has. It asks
 * the database once a second, and at each time that a commit or the last poll has shown to matter.
 */
final class Poller {
    /** How soon this node learns of work that another node has left. */
    static final long INTERVAL = 1_000_000;

    /** How soon a set that is due is looked at again, while it waits for its topics to be read. */
    private static final long RECHECK = 100_000;

    private static final int PAGE = 200;
    private static final int MAX_DUE = 1000;

    private final StoreGroup group;
    private final Database database;
    private final BacklogReader backlog;
    private final Alarm alarm;

    Poller(StoreGroup group) {
        this.group = group;
        database = group.database;
        backlog = new BacklogReader(database, group.leases);
        alarm = new Alarm(database::now, database.polls::schedule);
        alarm.start(this::pollAwake);
    }

    void wakeBy(long time) {
        alarm.ringBy(time);
    }

    /** Polls for all the stores that have just begun to deliver, and waits for that. */
    void catchUp() {
        database.polls.await(() -> poll(group.storesThat(store -> store.handover.isCatchingUp())));
    }

    /**
     * A node that had no timeout or window, and may still be running, leaves sets that would wait for ever. This gives a page of
     * them a time, and says whether there are more.
     */
    boolean timeUntimedSets() {
        List<JdbcStore> timed = group.storesThat(store -> store.openSets() > 0 && store.owner.isTimed());
        return !expire(timed, OpenSet.NEVER, OpenSet.NEVER, MAX_DUE).isEmpty();
    }

    private long pollAwake() {
        long now = database.now();
        poll(group.storesThat(store -> store.wakes(now)));
        return group.stores.stream().mapToLong(JdbcStore::wakeAt).min().orElse(OpenSet.NEVER);
    }

    private void poll(List<JdbcStore> awake) {
        if (!awake.isEmpty()) {
            long horizon = database.now() + INTERVAL;
            backlog.read(awake.stream().map(store -> store.handover).toList(), horizon);
            expire(awake, Long.MIN_VALUE, horizon, PAGE).forEach(store -> store.wakeBy(0));
        }
    }

    /** Runs the rule on the keys that wake between two times, unless they do so later, and returns the stores that have more. */
    private List<JdbcStore> expire(List<JdbcStore> stores, long from, long to, int page) {
        if (stores.isEmpty()) {
            return stores;
        }
        List<Scope> scopes = stores.stream().map(store -> store.sets.scope).toList();
        Function<Scope, List<KeyTable.DueKey>> found =
                database.polls.call(repository -> repository.keys.findDue(scopes, from, to, page));
        long now = database.now();
        List<Request> due = new ArrayList<>();
        List<JdbcStore> withMore = new ArrayList<>();
        for (JdbcStore store : stores) {
            List<KeyTable.DueKey> keys = found.apply(store.sets.scope);
            long dueBy = Math.max(from, Math.min(now, store.readUntil()));
            int before = due.size();
            for (KeyTable.DueKey key : keys) {
                if (key.wakeAt() > dueBy) {
                    store.wakeBy(key.wakeAt() > now ? key.wakeAt() : now + RECHECK);
                } else {
                    due.add(store.sets.changeOf(key.id(), store.owner.expiry(), store.owner.background()));
                }
            }
            if (due.size() - before == page) {
                withMore.add(store);
            }
            // Another Camel context may have a collector of this name, which must not take the same keys.
            keys.clear();
            if (due.size() >= MAX_DUE) {
                group.committer.submit(List.copyOf(due));
                due.clear();
            }
        }
        group.committer.submit(due);
        return withMore;
    }
}
