package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * An open set in the database. It reads only the entries that a rule asks for, and notes what the rule changes in the
 * {@link Turn} that it is lent to. Entries are kept as the bytes that were stored, so a set is the same whether it was
 * read back or never left this node.
 */
final class RowSet extends KeyRow {
    private static final byte[] NO_CONTENT = {};
    private static final int ROW_OVERHEAD = 100;

    /** Some of the set's rows by slot; all of them if {@link #knowsAll}. */
    private Map<Long, EntryRow> known = new HashMap<>();

    private boolean knowsAll = true;
    private long knownBytes;
    private @Nullable Turn turn;

    RowSet(Shelf shelf, UUID rowId, String key) {
        super(shelf, rowId, key);
    }

    static RowSet of(Shelf shelf, Stored stored) {
        RowSet set = new RowSet(shelf, stored.rowId(), stored.key());
        set.restore(stored);
        set.knowsAll = !set.open;
        return set;
    }

    void lendTo(@Nullable Turn borrower) {
        turn = borrower;
    }

    /** Roughly how much of the heap this takes. */
    long weight() {
        return 5L * ROW_OVERHEAD
                + 2L * key.toString().length()
                + (changeValue == null ? 0 : 2L * changeValue.length())
                + knownBytes;
    }

    /** Lets go of the entries, which must all have been committed. */
    void forgetEntries() {
        known = new HashMap<>();
        knownBytes = 0;
        knowsAll = !open;
    }

    @Override
    protected void admit() {
        turn().admit();
    }

    @Override
    protected @Nullable Entry get(int position) {
        EntryRow row = has(position) ? rowAt(slotOf(position)) : null;
        return row == null || row.isTally() ? null : turn().entryOf(row, position);
    }

    @Override
    protected boolean has(int position) {
        if (hasWires()) {
            return lanes.at(position).filled;
        }
        return known.containsKey((long) position) || (position < extent && rowAt(position) != null);
    }

    @Override
    protected IntPredicate positions() {
        Set<Long> stored = knowsAll ? Set.of() : Set.copyOf(turn().readSlots(setId));
        return position -> known.containsKey((long) position) || stored.contains((long) position);
    }

    @Override
    protected void put(Entry entry) {
        store(turn().rowOf(entry, slotOf(entry.index())), has(entry.index()));
        if (hasWires()) {
            lanes.at(entry.index()).filled = true;
        }
    }

    @Override
    protected void tally(int position) {
        store(new EntryRow(position, 0, NO_CONTENT), has(position));
    }

    @Override
    protected @Nullable Entry spare() {
        EntryRow row = hasSpare ? rowAt(EntryRow.SPARE) : null;
        return row == null ? null : turn().entryOf(row, 0);
    }

    @Override
    protected void spare(Entry entry) {
        store(turn().rowOf(entry, EntryRow.SPARE), hasSpare);
        hasSpare = true;
    }

    @Override
    protected void enqueue(Entry entry) {
        Lanes.Lane lane = lanes.at(entry.index());
        turn().writes.addEntry(queueId, turn().rowOf(entry, lane.queueSlot(lane.tail++)));
    }

    @Override
    protected List<Entry> dequeueRound() {
        List<Entry> round = new ArrayList<>();
        for (Lanes.Lane lane : lanes.all()) {
            if (lane.head < lane.tail) {
                long slot = lane.queueSlot(lane.head++);
                round.add(turn().entryOf(Objects.requireNonNull(turn().read(queueId, slot)), lane.position));
                turn().writes.removeEntry(queueId, slot);
            }
        }
        return round;
    }

    @Override
    protected List<Entry> entries() {
        if (!knowsAll) {
            turn().readAll(setId).stream()
                    .filter(row -> !known.containsKey(row.slot()))
                    .forEach(this::learn);
            knowsAll = true;
        }
        List<Entry> entries = new ArrayList<>(known.size());
        for (EntryRow row : known.values()) {
            if (row.slot() != EntryRow.SPARE && !row.isTally()) {
                entries.add(turn().entryOf(row, positionOf(row.slot())));
            }
        }
        entries.sort(Comparator.comparingInt(Entry::index));
        return entries;
    }

    @Override
    protected void clear() {
        turn().leave(setId);
        setId = Ids.next();
        lanes.all().forEach(lane -> lane.filled = false);
        hasSpare = false;
        forgetEntries();
        knowsAll = true;
    }

    private @Nullable EntryRow rowAt(long slot) {
        EntryRow row = known.get(slot);
        if (row == null && !knowsAll) {
            row = turn().read(setId, slot);
            if (row != null) {
                learn(row);
            }
        }
        return row;
    }

    private void store(EntryRow row, boolean replaces) {
        if (replaces) {
            turn().writes.removeEntry(setId, row.slot());
        }
        turn().writes.addEntry(setId, row);
        learn(row);
    }

    private void learn(EntryRow row) {
        EntryRow before = known.put(row.slot(), row);
        knownBytes += row.content().length + (before == null ? ROW_OVERHEAD : -before.content().length);
    }

    private Turn turn() {
        return Objects.requireNonNull(turn);
    }
}
