package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One attempt at applying a group of requests in one transaction. */
final class Commit {

    private static final int SMALL_SET = 32;

    final Repository repository;
    final Repeats repeats;
    final ReadBudget budget = new ReadBudget(SetSize.PAGE_BYTES);

    /** How much has moved up from queues. */
    long movedBytes;

    private final Map<UUID, StoredSet> sets = new HashMap<>();
    private final Map<UUID, CollectException> damaged = new HashMap<>();
    private final Map<KeyedSets, Totals> totals = new HashMap<>();

    /** The keys that had no row and get none, whose absence no statement checks. */
    final List<UUID> unchecked = new ArrayList<>();

    /** What this commit does to all the sets of one collector. */
    private static final class Totals {
        int opened;
        int openedByEarlier;
        long wakeAt = OpenSet.NEVER;
    }

    Commit(Repository repository) {
        this.repository = repository;
        repeats = new Repeats(repository);
    }

    /** The sets that an earlier commit opens count towards {@code maxOpenSets} before it has been written. */
    Commit after(Commit earlier) {
        earlier.totals.forEach((owner, theirs) -> totalsOf(owner).openedByEarlier = Math.max(0, theirs.opened));
        return this;
    }

    /** Takes the sets as this node last saw them. A key that it does not remember is taken to have no row. */
    Commit recall(List<Request> requests, SetCache cache) {
        repeats.recall(requests, cache);
        for (ChangeRequest change : ChangeRequest.among(requests)) {

            sets.computeIfAbsent(change.rowId, id -> {
                StoredSet set = cache.take(id);
                if (set != null && set.owner.equals(change.owner)) {
                    return set;
                }
                return change.key == null ? null : new StoredSet(change.owner, id, change.key);
            });
        }
        return this;
    }

    /** Locks the rows, and takes from them the sets that were recalled wrongly. Says whether all were right. */
    boolean lock(List<Request> requests) {
        List<ChangeRequest> changes = ChangeRequest.among(requests);
        Set<UUID> logs = Repeats.logsOf(requests);
        Map<UUID, KeyRow> rows =
                repository.keys.lock(Stream.concat(changes.stream().map(change -> change.rowId), logs.stream())
                        .toList());
        repeats.take(logs, rows);
        boolean allRight = true;
        for (ChangeRequest change : changes) {
            UUID id = change.rowId;
            StoredSet recalled = sets.get(id);
            KeyRow row = rows.get(id);
            if (row == null && recalled != null && recalled.version != 0) {
                allRight = false;
                sets.put(id, new StoredSet(change.owner, id, recalled.key.toString()));
            } else if (row != null && (recalled == null || recalled.version != row.version())) {
                allRight = false;
                try {
                    sets.put(id, StoredSet.of(change.owner, row));
                } catch (RuntimeException e) {
                    sets.remove(id);
                    damaged.put(id, new StoreException("the row " + id + " of collect_key is damaged", e));
                }
            }
        }
        return allRight;
    }

    /** Whether this has locked all that the request needs. */
    boolean holds(Request request) {
        return request instanceof ChangeRequest change && sets.containsKey(change.rowId) && repeats.hasLogOf(request);
    }

    /** Runs the rules and gathers the writes. */
    Commit apply(List<Request> group, LongSupplier clock) {

        long now = 0;
        // A message whose source is rolled back comes again, and those behind it must not get ahead of it.
        Map<ReplayLog, RuntimeException> rolledBack = new HashMap<>();
        sets.values().forEach(set -> set.unpack(repository.entries.writes()));
        for (Request request : group) {
            if (request instanceof Adoption adoption) {
                adoption.addTo(repository, repeats);
            } else if (request instanceof ChangeRequest change) {
                change.forgetAttempt(damaged.get(change.rowId));
                ReplayLog source = change.change instanceof Store.LateChange late
                        ? late.source().position().log()
                        : null;
                StoredSet set = sets.get(change.rowId);
                if (rolledBack.containsKey(source)) {
                    change.forgetAttempt(rolledBack.get(source));
                } else if (set != null) {
                    now = clock.getAsLong();
                    new ChangeAttempt(this, change, set).run(now);
                }
                if (source != null && change.failure != null) {
                    rolledBack.putIfAbsent(source, change.failure);
                }
            }
        }
        repeats.save(clock.getAsLong());
        StoredSet[] inRowOrder = sets.values().toArray(StoredSet[]::new);
        Arrays.sort(inRowOrder, (one, other) -> Ids.ROW_ORDER.compare(one.rowId, other.rowId));
        for (StoredSet set : inRowOrder) {
            if (!set.save(repository, now)) {
                unchecked.add(set.rowId);
            }
            Totals all = totalsOf(set.owner);
            all.wakeAt = Math.min(all.wakeAt, set.wakeAt);
        }
        return this;
    }

    /** The next commit may start from the sets before they are written. If they never are, it finds their versions wrong. */
    Commit cacheIn(SetCache cache) {
        repeats.cacheIn(cache);
        sets.values().forEach(cache::keep);
        return this;
    }

    void committed() {
        totals.forEach((owner, all) -> {
            owner.countOpened(all.opened);
            owner.context.wake().accept(all.wakeAt);
        });
    }

    /** Adds to how many sets of a collector this commit opens, and returns how many are open that are not yet committed. */
    int countOpened(KeyedSets owner, int more) {
        Totals all = totalsOf(owner);
        all.opened += more;
        return all.opened + all.openedByEarlier;
    }

    private Totals totalsOf(KeyedSets owner) {
        return totals.computeIfAbsent(owner, unused -> new Totals());
    }

    /** When one set must read its entries, others of the group are likely to. One query then does for all small ones. */
    void readSmallSets() {
        List<StoredSet> small = sets.values().stream()
                .filter(set -> !set.knowsAll() && set.filled <= SMALL_SET)
                .toList();
        int rows = 1 + small.stream().mapToInt(set -> set.filled).sum();
        Map<UUID, List<EntryRow>> found =
                repository.entries.findAll(small.stream().map(set -> set.setId).toList(), budget.shareOf(rows)).stream()
                        .map(budget::keep)
                        .collect(Collectors.groupingBy(EntryRow::setId));
        small.forEach(set -> set.learnAll(found.getOrDefault(set.setId, List.of())));
    }
}
