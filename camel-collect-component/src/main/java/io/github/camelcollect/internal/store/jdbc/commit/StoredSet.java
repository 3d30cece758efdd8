package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.engine.rule.Timeline;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.EntryWrites;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An open set in the database, as a rule sees it. It reads only the entries that the rule asks for, and keeps them as
 * the bytes that were stored, so a set is the same whether it was read back or never left this node.
 *
 * <p>To close a set or to move its queue up, a rule needs only each entry's wire, status and time. So it is given
 * outlines: entries without a message, whose value is their {@link EntryRow}. When the thousandth message of 1 MB completes a
 * batch, the commit reads at most the heads of the other rows, writes a manifest that names their slots, and leaves the
 * gigabyte where it is.
 */
final class StoredSet extends KeyState {
    private static final byte[] NO_CONTENT = {};
    private static final int ROW_OVERHEAD = 100;
    private static final int PAGE = 2000;

    /** Events are in slots from here on, so that a node without {@code eventTime} can add to their set. */
    private static final long FIRST_EVENT = 1 << 30;

    /** Some of the set's rows by slot; all of them if {@link #knowsAll}. */
    private Map<Long, EntryRow> known = new HashMap<>();

    private boolean knowsAll = true;
    private long knownBytes;

    private final QueuedRows queue = new QueuedRows();
    private boolean closing;
    private @Nullable Timeline timeline;
    private @Nullable Commit commit;
    private @Nullable ChangeAttempt change;

    StoredSet(KeyedSets owner, UUID rowId, String key) {
        super(owner, rowId, key);
    }

    static StoredSet of(KeyedSets owner, KeyRow row) {
        StoredSet set = new StoredSet(owner, row.id(), keyOf(row));
        set.restore(row).forEach(set::learn);
        set.knowsAll = !set.isInTable;
        return set;
    }

    /** The row behind an outline; null for any other entry. */
    static @Nullable EntryRow rowOf(@Nullable Entry entry) {
        return entry != null && entry.value() instanceof EntryRow row ? row : null;
    }

    static List<EntryRow> rowsOf(List<Entry> outlines) {
        return outlines.stream()
                .map(outline -> Objects.requireNonNull(rowOf(outline)))
                .toList();
    }

    /** Makes the messages that were inline writes of this transaction. {@link #save} takes them back if they are still few. */
    void unpack(EntryWrites writes) {
        queue.beginCommit();
        if (!isInTable) {
            known.values().forEach(writes::insert);
        }
    }

    /** Sets the commit through which the set reads, and the change through which it writes. */
    void attach(@Nullable Commit reading, @Nullable ChangeAttempt writing) {
        commit = reading;
        change = writing;
        timeline = null;
        closing = false;
    }

    /** Roughly how much of the heap this takes. */
    long weight() {
        return 5L * ROW_OVERHEAD
                + 2L * key.toString().length()
                + (changeValue == null ? 0 : 2L * changeValue.length())
                + knownBytes
                + queue.weight();
    }

    /** Keeps only what closing the set needs, which spares that commit a read. Any later read must see the entries. */
    void forgetContents() {
        queue.forget();
        if (isInTable) {
            ReadBudget none = new ReadBudget(0);
            List.copyOf(known.values()).forEach(row -> learn(none.keep(row)));
        }
    }

    /** Lets go of the entries, which any later read must see. */
    void forgetEntries() {
        known = new HashMap<>();
        knownBytes = 0;
        knowsAll = !isInTable;
    }

    boolean knowsAll() {
        return knowsAll;
    }

    /** Takes all the rows that the database has of this set. Those that this transaction has written are newer. */
    void learnAll(List<EntryRow> rows) {
        rows.stream().filter(row -> !known.containsKey(row.slot())).forEach(this::learn);
        knowsAll = true;
    }

    @Override
    public Object identity() {
        return setId;
    }

    @Override
    protected @Nullable Place placeOf(String distinctValue) {
        EntryRow row = rowAt(slotFor(distinctValue));
        return row == null ? null : new Place((int) row.arrivedAt(), (int) (row.arrivedAt() >>> Integer.SIZE));
    }

    /** The note is a row without content, which has the place where other rows have their time. */
    @Override
    protected void notePlace(String distinctValue, Place place) {
        long slot = slotFor(distinctValue);
        long packed = (long) place.bytes() << Integer.SIZE | place.position();
        insert(new EntryRow(setId, slot, packed, NO_CONTENT), known.containsKey(slot));
    }

    /** 62 bits of a hash, below every slot that holds a message. */
    private long slotFor(String distinctValue) {
        return EntryRow.SPARE - 1 - (owner.rowIdOf(distinctValue).getMostSignificantBits() >>> 2);
    }

    /** A set that is too large for this is also too large to be sent, and is parked with all its messages. */
    @Override
    protected boolean carry(List<Entry> outlines, boolean holdsSources) {
        List<EntryRow> rows = rowsOf(outlines);
        if (SetSize.of(rows).heap() > owner.context.maxHeap().getAsLong()) {
            return false;
        }
        for (int i = 0; i < rows.size(); i++) {
            int position = outlines.get(i).index();
            EntryRow row = rows.get(i);
            insert(
                    new EntryRow(
                            setId,
                            slotOf(position),
                            row.arrivedAt(),
                            repository().entries.contentOf(row)),
                    false);
            if (hasWires()) {
                wires.at(position).filled = true;
            }
        }
        return true;
    }

    @Override
    protected Timeline timeline(Supplier<Timeline> empty) {
        if (timeline == null) {
            // Rows that leave in this transaction are still in the table, so it must not be read again.
            learnAll(rows(commit().budget));
            Timeline outlines = empty.get();
            known.values().stream()
                    .filter(row -> !row.isTally())
                    .sorted(Comparator.comparingLong(EntryRow::slot))
                    .forEach(row -> outlines.add(outline(row, 0), Journal.NONE));
            timeline = outlines;
        }
        return timeline;
    }

    @Override
    protected void putEvent(Entry event, long number, Supplier<Timeline> empty) {
        store(event, FIRST_EVENT + number, false);
        timeline = null;
    }

    /** A window that has all the rows takes them where they are. Any other gets an id of its own. */
    @Override
    protected void takeEvents(List<Entry> events, int leaving) {
        if (filled == 0) {
            clear();
            for (int i = 0; i < events.size(); i++) {
                events.get(i).place(i, events.get(i).timestamp());
            }
            return;
        }
        UUID windowId = Ids.next();
        change().leave(windowId, false);
        for (int i = 0; i < events.size(); i++) {
            EntryRow row = Objects.requireNonNull(rowOf(events.get(i)));
            if (i < leaving) {
                known.remove(row.slot());
                knownBytes -= ROW_OVERHEAD + row.content().length;
                row = change().write(events.get(i), windowId, i);
            } else {
                row = new EntryRow(
                        windowId, i, row.arrivedAt(), repository().entries.contentOf(row));
                repository().entries.writes().insert(row);
            }
            events.set(i, outline(row, i));
        }
    }

    @Override
    protected void admit() {
        change().admit();
    }

    @Override
    protected @Nullable Entry get(int position) {
        return entryOf(has(position) ? rowAt(slotOf(position)) : null, position);
    }

    @Override
    protected boolean has(int position) {
        if (hasWires()) {
            return wires.at(position).filled;
        }
        return known.containsKey((long) position) || (position < extent && rowAt(position) != null);
    }

    @Override
    protected IntPredicate positions() {
        Set<Long> stored = knowsAll ? Set.of() : Set.copyOf(repository().entries.findSlots(setId));
        return position -> known.containsKey((long) position) || stored.contains((long) position);
    }

    @Override
    protected void put(Entry entry) {
        store(entry, slotOf(entry.index()), has(entry.index()));
        if (hasWires()) {
            wires.at(entry.index()).filled = true;
        }
    }

    @Override
    protected void tally(int position) {
        insert(new EntryRow(setId, position, 0, NO_CONTENT), has(position));
    }

    @Override
    protected @Nullable Entry spare() {
        return entryOf(hasSpare ? rowAt(EntryRow.SPARE) : null, 0);
    }

    @Override
    protected void spare(Entry entry) {
        store(entry, EntryRow.SPARE, hasSpare);
        hasSpare = true;
    }

    @Override
    protected void enqueue(Entry entry) {
        WireSlots.WireSlot wire = wires.at(entry.index());
        queue.added(change().write(entry, queueId, wire.queueSlot(wire.tail++)));
    }

    @Override
    protected List<Entry> dequeueRound() {
        List<Entry> round = new ArrayList<>();
        for (WireSlots.WireSlot wire : wires.all()) {
            if (wire.head < wire.tail) {
                round.add(outline(queue.take(commit(), queueId, wire.queueSlot(wire.head++)), wire.position));
            }
        }
        return round;
    }

    /** For a {@code completionPredicate}, which sees the messages themselves. */
    @Override
    protected List<Entry> entries() {
        long most = owner.context.maxHeap().getAsLong();
        List<EntryRow> rows = rows(new ReadBudget(most));
        if (SetSize.of(rows).heap() > most) {
            throw new StoreException(key.describe() + " is too large for completionPredicate to read on this node."
                    + " Complete or reset it, and have the predicate read only the newest message or the size.");
        }
        return entriesOf(rows);
    }

    @Override
    protected List<Entry> entriesToClose() {
        change().beforeClose();
        closing = true;
        return entriesOf(rows(commit().budget));
    }

    @Override
    protected void clear() {
        change().leave(setId, isInTable);
        isInTable = false;
        setId = Ids.next();
        wires.all().forEach(wire -> wire.filled = false);
        hasSpare = false;
        timeline = null;
        closing = false;
        forgetEntries();
        knowsAll = true;
    }

    private List<Entry> entriesOf(List<EntryRow> rows) {
        List<Entry> entries = new ArrayList<>(rows.size());
        for (EntryRow row : rows) {
            if (row.slot() != EntryRow.SPARE && !row.isTally()) {
                entries.add(Objects.requireNonNull(entryOf(row, positionOf(row.slot()))));
            }
        }
        entries.sort(Comparator.comparingInt(Entry::index));
        return entries;
    }

    private List<EntryRow> rows(ReadBudget budget) {
        if (!knowsAll) {
            commit().readSmallSets();
        }
        List<EntryRow> rows = new ArrayList<>(known.values());
        if (!knowsAll) {
            int maxLength = budget.shareOf(filled + 1);
            EntryRow.forEachMessage(PAGE, from -> repository().entries.findPage(setId, from, PAGE, maxLength), row -> {
                if (!known.containsKey(row.slot())) {
                    rows.add(budget.keep(row));
                }
            });
        }
        return rows;
    }

    private @Nullable Entry entryOf(@Nullable EntryRow row, int position) {
        if (row == null || row.isTally()) {
            return null;
        }
        // An entry that this node cannot restore must not keep its set from filling. Its delivery will tell of it.
        EntryCodec codec = owner.context.codec();
        return closing
                ? outline(row, position)
                : codec.decodeOrOutline(repository().entries.contentOf(row)).place(position, row.arrivedAt());
    }

    private static Entry outline(EntryRow row, int position) {
        return EntryCodec.outline(row.content(), row).place(position, row.arrivedAt());
    }

    private @Nullable EntryRow rowAt(long slot) {
        if (!knowsAll && !known.containsKey(slot)) {
            commit().readSmallSets();
        }
        if (!knowsAll && !known.containsKey(slot)) {
            repository().entries.find(setId, slot, ChangeRequest.LARGE).ifPresent(this::learn);
        }
        return known.get(slot);
    }

    private void store(Entry entry, long slot, boolean replaces) {
        if (replaces) {
            repository().entries.writes().delete(setId, slot);
        }
        learn(change().write(entry, setId, slot));
    }

    private void insert(EntryRow row, boolean replaces) {
        if (replaces) {
            repository().entries.writes().delete(setId, row.slot());
        }
        repository().entries.writes().insert(row);
        learn(row);
    }

    private void learn(EntryRow row) {
        EntryRow before = known.put(row.slot(), row);
        knownBytes += row.content().length + (before == null ? ROW_OVERHEAD : -before.content().length);
    }

    private Repository repository() {
        return commit().repository;
    }

    private Commit commit() {
        return Objects.requireNonNull(commit);
    }

    private ChangeAttempt change() {
        return Objects.requireNonNull(change);
    }
}
