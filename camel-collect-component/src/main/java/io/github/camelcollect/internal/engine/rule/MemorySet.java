package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import io.github.camelcollect.internal.engine.Residue;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open set on the heap. The common case, a few entries in nearby positions, costs one small array. */
public class MemorySet extends OpenSet implements Cloneable {
    private static final Entry[] NO_ENTRIES = {};
    /** How far past the entries so far a position may lie and still grow the array. */
    private static final int SLACK = 64;

    /** Room is made for no more entries than this before they have come. */
    private static final int MAX_EXPECTED = 1024;

    /** An open set with its key and its place in the store, apart from the key's text. */
    private static final int SET_BYTES = 200;

    private @Nullable Entry[] near = NO_ENTRIES;
    /** How many entries have been put and not tallied. The array grows with this, and so not with how far apart they lie. */
    private int puts;

    /** The bytes of the entries in their positions. */
    private long entryBytes;

    private @Nullable Rare rare;

    /** What few sets need. */
    private static final class Rare implements Cloneable {
        Map<Integer, Entry> far = new HashMap<>();
        Map<Integer, Deque<Entry>> queues = new HashMap<>();
        long queuedBytes;

        /** Tallied positions as runs, from the first to one past the last. Parts in order make a single run. */
        NavigableMap<Integer, Integer> tallied = new TreeMap<>();

        Map<String, Place> places = Map.of();
        private @Nullable Residue residue;
        private @Nullable Timeline timeline;
        private @Nullable Entry spare;

        /** The only entry that still has its body, if the others need none. */
        private @Nullable Entry withBody;

        private Retention.@Nullable EarlierBodies earlierBodies;
        private @Nullable Object identity;

        /** The copy shares what may be large, as changes to that are noted in the journal. */
        Rare copy() throws CloneNotSupportedException {
            Rare copy = (Rare) clone();
            copy.far = new HashMap<>(far);
            copy.tallied = new TreeMap<>(tallied);
            copy.queues = new HashMap<>(queues);
            copy.queues.replaceAll((position, queue) -> new ArrayDeque<>(queue));
            return copy;
        }
    }

    public MemorySet(SetKey key) {
        super(key);
    }

    /** What an open set with this key takes besides its messages. A key may be all that a set holds. */
    public static long ownBytes(SetKey key) {
        return key instanceof TextKey text && !text.value().isEmpty()
                ? SET_BYTES + 2L * text.value().length()
                : 0;
    }

    @Override
    public final long heapBytes() {
        long sum = ownBytes(key) + entryBytes;
        if (rare != null) {
            sum += rare.queuedBytes + bytesOf(rare.spare) + (rare.residue == null ? 0 : rare.residue.bytes());
            sum += rare.timeline == null ? 0 : rare.timeline.bytes();
        }
        return sum;
    }

    private static long bytesOf(@Nullable Entry entry) {
        return entry == null ? 0 : entry.bytes();
    }

    /** Has the steps of the changes from here on noted in a journal, or with {@link Journal#NONE} no longer. */
    public final void recordIn(Journal changes) {
        journal = changes;
    }

    public final boolean isRecorded() {
        return journal != Journal.NONE;
    }

    /** A copy that can take this set's place, if the changes from here on are undone. Call {@link #revive} on it first. */
    public final MemorySet snapshot() {
        try {
            MemorySet copy = (MemorySet) clone();
            copy.rare = rare == null ? null : rare.copy();
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** A snapshot shares its array with the set, and what was only appended to that is in no journal. */
    public final void revive() {
        Arrays.fill(near, Math.min(extent, near.length), near.length, null);
    }

    @Override
    final void expect(long entries) {
        if (puts == 0 && near.length < entries && entries <= MAX_EXPECTED) {
            near = new Entry[(int) entries];
        }
    }

    @Override
    final @Nullable Residue residue() {
        return rare == null ? null : rare.residue;
    }

    @Override
    final Fold fold(Supplier<Fold> folds) {
        return (Fold) residue(folds);
    }

    @Override
    final void letGo(Entry entry) {
        Residue rest = entry.acknowledgement() == null ? null : residue(Residue::new);
        journal.onCommit(() -> {
            if (rest != null) {
                rest.takeOver(entry);
            }
            entry.release();
        });
    }

    @Override
    final void keepLastBody(Entry entry, Supplier<Retention.EarlierBodies> takers) {
        Entry other = rare().withBody;
        boolean later = other == null || entry.index() >= other.index();
        Entry dropped = later ? other : entry;
        rare().withBody = later ? entry : other;
        // One that has been replaced is on its way out, and is no longer this set's to change.
        if (dropped != null && dropped == get(dropped.index()) && dropped.value() != dropped.body()) {
            Retention.EarlierBodies earlier = Objects.requireNonNullElseGet(rare().earlierBodies, takers);
            rare().earlierBodies = earlier;
            journal.onCommit(() -> {
                long before = bytesOf(dropped);
                dropped.replaceBody(earlier.take(dropped));
                entryBytes -= dropped == get(dropped.index()) ? before - bytesOf(dropped) : 0;
            });
        }
    }

    @Override
    public final Object identity() {
        Object identity = Objects.requireNonNullElseGet(rare().identity, Object::new);
        rare().identity = identity;
        return identity;
    }

    @Override
    protected final @Nullable Place placeOf(String distinctValue) {
        return rare == null ? null : rare.places.get(distinctValue);
    }

    @Override
    protected final void notePlace(String distinctValue, Place place) {
        Map<String, Place> places = rare().places.isEmpty() ? new HashMap<>() : rare().places;
        rare().places = places;
        Place earlier = places.put(distinctValue, place);
        journal.onUndo(() -> places.compute(distinctValue, (value, newer) -> earlier));
    }

    @Override
    protected final boolean carry(List<Entry> entries, boolean holdsSources) {
        List<Entry> own =
                entries.stream().map(entry -> entry.share(holdsSources)).toList();
        own.forEach(this::put);
        journal.onUndo(() -> own.forEach(Entry::release));
        return true;
    }

    @Override
    protected final Timeline timeline(Supplier<Timeline> empty) {
        Rare own = rare();
        own.timeline = own.timeline == null ? empty.get() : own.timeline;
        return own.timeline;
    }

    @Override
    protected final void putEvent(Entry event, long number, Supplier<Timeline> empty) {
        timeline(empty).add(event, journal);
    }

    @Override
    protected final void takeEvents(List<Entry> events, int leaving) {
        for (int i = 0; i < events.size(); i++) {
            Entry event = events.get(i);
            Entry own = i < leaving ? event : event.carriedTo(i).share();
            events.set(i, own.place(i, event.timestamp()));
        }
        journal.onUndo(() -> events.stream().skip(leaving).forEach(Entry::release));
        if (filled == 0) {
            clear();
        }
    }

    @Override
    protected void admit() {}

    @Override
    protected final @Nullable Entry get(int position) {
        Entry entry = position < near.length ? near[position] : null;
        return entry != null || rare == null || rare.far.isEmpty() ? entry : rare.far.get(position);
    }

    @Override
    protected final boolean has(int position) {
        return get(position) != null || isTallied(position);
    }

    @Override
    protected final void put(Entry entry) {
        int position = entry.index();
        if (position >= near.length && position <= 2L * puts + SLACK) {
            near = Arrays.copyOf(near, Math.max(4, Math.max(position + 1, 2 * near.length)));
        }
        puts++;
        replace(position, entry);
    }

    private void replace(int position, @Nullable Entry entry) {
        entryBytes += bytesOf(entry) - bytesOf(get(position));
        if (rare != null && !rare.far.isEmpty()) {
            rare.far.remove(position);
        }
        @Nullable Entry[] array = near;
        if (position < array.length) {
            Entry replaced = array[position];
            if (position < extent && isRecorded()) {
                journal.onUndo(() -> array[position] = replaced);
            }
            array[position] = entry;
        } else if (entry != null) {
            rare().far.put(position, entry);
        }
    }

    @Override
    protected final void tally(int position) {
        puts -= get(position) == null ? 0 : 1;
        replace(position, null);
        if (!isTallied(position)) {
            NavigableMap<Integer, Integer> runs = rare().tallied;
            Map.Entry<Integer, Integer> before = runs.floorEntry(position);
            Integer endOfNext = runs.remove(position + 1);
            int start = before != null && before.getValue() == position ? before.getKey() : position;
            runs.put(start, endOfNext == null ? position + 1 : endOfNext);
        }
    }

    private boolean isTallied(int position) {
        Map.Entry<Integer, Integer> run =
                rare == null || rare.tallied.isEmpty() ? null : rare.tallied.floorEntry(position);
        return run != null && position < run.getValue();
    }

    @Override
    protected final @Nullable Entry spare() {
        return rare == null ? null : rare.spare;
    }

    @Override
    protected final void spare(Entry entry) {
        rare().spare = entry;
    }

    @Override
    protected final void enqueue(Entry entry) {
        rare().queues
                .computeIfAbsent(entry.index(), unused -> new ArrayDeque<>())
                .add(entry);
        rare().queuedBytes += bytesOf(entry);
    }

    @Override
    protected final List<Entry> dequeueRound() {
        List<Entry> round = new ArrayList<>();
        rare().queues.values().removeIf(queue -> round.add(queue.remove()) && queue.isEmpty());
        rare().queuedBytes -= round.stream().mapToLong(MemorySet::bytesOf).sum();
        return round;
    }

    @Override
    protected final List<Entry> entries() {
        List<Entry> entries = new ArrayList<>(Math.min(filled, near.length));
        for (Entry entry : near) {
            if (entry != null) {
                entries.add(entry);
            }
        }
        if (rare != null && entries.addAll(rare.far.values())) {
            entries.sort(Comparator.comparingInt(Entry::index));
        }
        return entries;
    }

    /** The set is about to let go of its array, so if the entries fill it they need no other. */
    @Override
    @SuppressWarnings("NullAway") // No position is empty.
    protected final List<Entry> entriesToClose() {
        boolean isFull = filled == near.length && filled == extent;
        return isFull && (rare == null || (rare.far.isEmpty() && rare.tallied.isEmpty()))
                ? Arrays.asList(near)
                : entries();
    }

    @Override
    protected final void clear() {
        near = NO_ENTRIES;
        puts = 0;
        entryBytes = 0;
        Rare earlier = rare;
        rare = null;
        if (earlier != null && !earlier.queues.isEmpty()) {
            rare().queues = earlier.queues;
            rare().queuedBytes = earlier.queuedBytes;
        }
    }

    private Residue residue(Supplier<? extends Residue> first) {
        Rare own = rare();
        own.residue = own.residue == null ? first.get() : own.residue;
        return own.residue;
    }

    private Rare rare() {
        if (rare == null) {
            rare = new Rare();
        }
        return rare;
    }
}
