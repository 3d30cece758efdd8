package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.OriginRow;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.KeyTable;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Deletes the origins that are no longer needed: positions that their source has confirmed, and ids that have had their time. */
public final class Forgetter {
    /** How long confirmations are gathered, in microseconds. */
    private static final long GATHERING = 50_000;

    private static final int PAGE = 2000;

    /** Nothing more will come of a log that is confirmed up to here, so its row goes too. */
    private static final long END = Long.MAX_VALUE;

    private final Database database;
    private final SetCache cache;

    /** By log. Each stays until all below it has been deleted. */
    private final Map<UUID, Confirmation> pending = new ConcurrentHashMap<>();

    private final AtomicBoolean isDue = new AtomicBoolean();

    private record Confirmation(long below, long at) {}

    Forgetter(Database database, SetCache cache) {
        this.database = database;
        this.cache = cache;
    }

    /** Returns at once, as it is called on the thread that polls the source. */
    void confirmed(UUID log, long below) {
        pending.put(log, new Confirmation(below, database.now()));
        forgetSoon(GATHERING);
    }

    /** A file may be put back before its positions have been deleted, and must not find them. */
    void forgetAheadOf(List<? extends Request> requests) {
        for (Request request : requests) {
            while (request.identity != null && isPending(request.identity)) {
                database.commits.await(this::forgetPage);
            }
        }
    }

    public void forgetAll() {
        for (UUID log : Set.copyOf(pending.keySet())) {
            for (Confirmation first = pending.get(log); first != null && first.equals(pending.get(log)); ) {
                database.commits.await(this::forgetPage);
            }
        }
    }

    /** Starts on the ids and logs that have had their time, and on confirmations that could not be written before. */
    public void sweep() {
        database.transfers.execute(() -> {
            long now = database.now();
            List<OriginRow> ids = database.transfers.call(repository -> {
                List<OriginRow> expired = repository
                        .origins
                        .findBelow(Map.of(OriginRow.NO_LOG, now), PAGE)
                        .apply(OriginRow.NO_LOG);
                expired.forEach(repository.origins::delete);
                return expired;
            });
            List<KeyTable.DueKey> logs = database.transfers.call(repository -> repository
                    .keys
                    .findDue(List.of(SourceLog.SCOPE), 0, now, PAGE)
                    .apply(SourceLog.SCOPE));
            logs.forEach(log -> pending.putIfAbsent(log.id(), new Confirmation(END, now)));
            forgetSoon(0);
            if (ids.size() == PAGE) {
                sweep();
            }
        });
    }

    private boolean isPending(Identity message) {
        Confirmation confirmation = message.log() == null ? null : pending.get(message.log());
        return confirmation != null && confirmation.below() > message.place();
    }

    private void forgetSoon(long delay) {
        if (!pending.isEmpty() && !isDue.getAndSet(true)) {
            var unused = database.commits.schedule(
                    () -> {
                        isDue.set(false);
                        forgetPage();
                        forgetSoon(0);
                    },
                    delay);
        }
    }

    /** One transaction between two of the senders' commits, so that a large file keeps none of them waiting. */
    private void forgetPage() {
        Map<UUID, Confirmation> taken = pending.entrySet().stream()
                .limit(PAGE / 20)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        if (taken.isEmpty()) {
            return;
        }
        Map<UUID, KeyRow> saved = new HashMap<>();
        Set<UUID> done = database.commits.call(repository -> forget(repository, taken, saved));
        cache.logs.keySet().removeAll(taken.keySet());
        cache.keepSources(saved.values(), List.of());
        done.forEach(log -> pending.remove(log, taken.get(log)));
    }

    /** Returns the logs that have nothing left below their confirmation. */
    private Set<UUID> forget(Repository repository, Map<UUID, Confirmation> taken, Map<UUID, KeyRow> saved) {
        Map<UUID, KeyRow> rows = repository.keys.lock(taken.keySet());
        Map<Long, Long> places = new HashMap<>();
        taken.forEach((log, confirmation) -> places.put(SourceLog.numberOf(log), confirmation.below()));
        int share = PAGE / taken.size();
        Function<Long, List<OriginRow>> found = repository.origins.findBelow(places, share);
        Set<UUID> done = new HashSet<>();
        saved.clear();
        taken.forEach((id, confirmation) -> {
            List<OriginRow> origins = found.apply(SourceLog.numberOf(id));
            origins.forEach(repository.origins::delete);
            origins.forEach(origin -> cache.origins.remove(origin.id()));
            if (origins.size() < share) {
                done.add(id);
            }
            KeyRow row = rows.get(id);
            if (row != null && confirmation.below() != END) {
                SourceLog log = new SourceLog(id, row);
                log.confirm(confirmation.below(), confirmation.at());
                saved.put(id, log.save(repository, database.now()));
            } else if (row != null && done.contains(id)) {
                repository.keys.delete(id, row.version());
            }
        });
        return done;
    }
}
