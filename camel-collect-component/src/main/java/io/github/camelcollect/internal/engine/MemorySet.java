package io.github.camelcollect.internal.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An open set on the heap. The common case, a few entries in nearby positions, costs one small array. */
public class MemorySet extends OpenSet {
    private static final Entry[] NO_ENTRIES = {};
    /** How far past the entries so far a position may lie and still grow the array. */
    private static final int SLACK = 64;

    private @Nullable Entry[] near = NO_ENTRIES;
    /** How many entries have been put. The array grows with this, and so not with how far apart they lie. */
    private int puts;

    private @Nullable Entry spare;
    private @Nullable Rare rare;

    private static final class Rare {
        final Map<Integer, Entry> far = new HashMap<>();
        final Map<Integer, Deque<Entry>> queues = new HashMap<>();
        /** Tallied positions as runs, from the first to one past the last. Parts in order make a single run. */
        final NavigableMap<Integer, Integer> tallied = new TreeMap<>();
    }

    public MemorySet(SetKey key) {
        super(key);
    }

    @Override
    protected void admit() {}

    @Override
    protected final @Nullable Entry get(int position) {
        Entry entry = position < near.length ? near[position] : null;
        return entry != null || rare == null ? entry : rare.far.get(position);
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
        if (position >= near.length) {
            rare().far.put(position, entry);
            return;
        }
        near[position] = entry;
        if (rare != null) {
            rare.far.remove(position);
        }
    }

    @Override
    protected final void tally(int position) {
        if (position < near.length) {
            near[position] = null;
        }
        rare().far.remove(position);
        if (!isTallied(position)) {
            NavigableMap<Integer, Integer> runs = rare().tallied;
            Map.Entry<Integer, Integer> before = runs.floorEntry(position);
            Integer endOfNext = runs.remove(position + 1);
            int start = before != null && before.getValue() == position ? before.getKey() : position;
            runs.put(start, endOfNext == null ? position + 1 : endOfNext);
        }
    }

    private boolean isTallied(int position) {
        Map.Entry<Integer, Integer> run = rare == null ? null : rare.tallied.floorEntry(position);
        return run != null && position < run.getValue();
    }

    @Override
    protected final @Nullable Entry spare() {
        return spare;
    }

    @Override
    protected final void spare(Entry entry) {
        spare = entry;
    }

    @Override
    protected final void enqueue(Entry entry) {
        rare().queues
                .computeIfAbsent(entry.index(), unused -> new ArrayDeque<>())
                .add(entry);
    }

    @Override
    protected final List<Entry> dequeueRound() {
        List<Entry> round = new ArrayList<>();
        rare().queues.values().removeIf(queue -> round.add(queue.remove()) && queue.isEmpty());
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

    @Override
    protected final void clear() {
        near = NO_ENTRIES;
        puts = 0;
        spare = null;
        if (rare != null) {
            rare.far.clear();
            rare.tallied.clear();
        }
    }

    private Rare rare() {
        if (rare == null) {
            rare = new Rare();
        }
        return rare;
    }
}
