package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.store.jdbc.sql.EntryRow;
import io.github.camelcollect.internal.store.jdbc.sql.Ids;
import io.github.camelcollect.internal.store.jdbc.sql.KeyRow;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** One attempt at applying a group of requests in one transaction. */
final class Commit {
    private static final int READ_BYTES = 2 << 20;
    private static final int SMALL_SET = 32;

    final Repository repository;
    final ReadBudget budget = new ReadBudget(READ_BYTES);

    /** How much has moved up from queues. */
    long movedBytes;

    private final Map<UUID, StoredSet> sets = new TreeMap<>(Ids.ROW_ORDER);
    private final Map<UUID, CollectException> damaged = new HashMap<>();
    private final Map<KeyedSets, Integer> opened = new HashMap<>();

    /** Takes the sets as this node last saw them. A key that it does not remember is taken to have no row. */
    Commit(Repository repository, List<KeyChange> changes, SetCache cache) {
        this.repository = repository;
        for (KeyChange change : changes) {

            sets.computeIfAbsent(change.rowId, id -> {
                StoredSet set = cache.take(id);
                if (set != null && set.owner.equals(change.owner)) {
                    return set;
                }
                return change.key == null ? null : new StoredSet(change.owner, id, change.key);
            });
        }
    }

    /** Locks the rows, and takes from them the sets that were recalled wrongly. Says whether all were right. */
    boolean lock(List<KeyChange> changes) {
        Map<UUID, KeyRow> rows =
                repository
                        .lockKeys(changes.stream()
                                .map(change -> change.rowId)
                                .distinct()
                                .toList())
                        .stream()
                        .collect(Collectors.toMap(KeyRow::id, row -> row));
        boolean allRight = true;
        for (KeyChange change : changes) {
            StoredSet recalled = sets.get(change.rowId);
            KeyRow row = rows.get(change.rowId);
            if ((recalled == null ? 0 : recalled.version) != (row == null ? 0 : row.version())) {
                allRight = false;
                sets.remove(change.rowId);
                try {
                    sets.put(
                            change.rowId,
                            row != null
                                    ? StoredSet.of(change.owner, row)
                                    : new StoredSet(
                                            change.owner,
                                            change.rowId,
                                            Objects.requireNonNull(recalled).key.toString()));
                } catch (RuntimeException e) {
                    damaged.put(
                            change.rowId,
                            new CollectException("the row " + change.rowId + " of collect_key is damaged", e));
                }
            }
        }
        return allRight;
    }

    boolean holds(UUID rowId) {
        return sets.containsKey(rowId);
    }

    /** Runs the rules and gathers the writes. Says whether each set's row gets a statement, which checks its version. */
    boolean apply(List<Request> group, LongSupplier clock) {
        long now = 0;
        for (Request request : group) {
            request.forgetAttempt();
            request.failure = request instanceof KeyChange change ? damaged.get(change.rowId) : null;
            StoredSet set = request instanceof KeyChange change ? sets.get(change.rowId) : null;
            if (request instanceof Adoption adoption) {
                adoption.addTo(repository);
            } else if (set != null) {
                now = clock.getAsLong();
                new AppliedChange(this, (KeyChange) request, set).run(now);
            }
        }
        boolean allChecked = true;
        for (StoredSet set : sets.values()) {
            allChecked &= set.save(repository, now);
        }
        return allChecked;
    }

    void committed(SetCache cache) {
        opened.forEach(KeyedSets::countOpened);
        for (StoredSet set : sets.values()) {
            cache.keep(set);
            set.owner.context.wake().accept(set.wakeAt);
        }
    }

    /** Adds to how many sets of a collector this commit opens, and returns that number. */
    int countOpened(KeyedSets owner, int more) {
        return opened.merge(owner, more, Integer::sum);
    }

    /** When one set must read its entries, others of the group are likely to. One query then does for all small ones. */
    void readSmallSets() {
        List<StoredSet> small = sets.values().stream()
                .filter(set -> !set.knowsAll() && set.filled <= SMALL_SET)
                .toList();
        int rows = 1 + small.stream().mapToInt(set -> set.filled).sum();
        Map<UUID, List<EntryRow>> found =
                repository.findEntries(small.stream().map(set -> set.setId).toList(), budget.shareOf(rows)).stream()
                        .map(budget::keep)
                        .collect(Collectors.groupingBy(EntryRow::setId));
        small.forEach(set -> set.learnAll(found.getOrDefault(set.setId, List.of())));
    }
}
