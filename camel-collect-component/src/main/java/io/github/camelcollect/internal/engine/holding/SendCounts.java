package io.github.camelcollect.internal.engine.holding;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Numbers the sends that one reading of a record or a file makes, so that no two of them are taken for one message. If a file has
 * the rows a, b, a, they are the first a, the first b and the second a, each time that it is read and in whatever order they come.
 */
public final class SendCounts {
    /** Beyond so many, values share their counters. Their numbers then repeat only if the values come in the same order. */
    private static final int MAX_VALUES = 100_000;

    private final Map<Object, BitSet> taken = new HashMap<>(2);
    private final Map<Long, Integer> counts = new HashMap<>(2);

    /** Says whether this is the first send of its kind at an index. */
    public synchronized boolean takeIndex(Object kind, int index) {
        BitSet indexes = taken.computeIfAbsent(kind, unused -> new BitSet());
        boolean free = !indexes.get(index);
        indexes.set(index);
        return free;
    }

    public synchronized void giveBackIndex(Object kind, int index) {
        Objects.requireNonNull(taken.get(kind)).clear(index);
    }

    /** How many sends have had the value with this hash, counting this one. */
    public synchronized int takeNumber(long value) {
        return counts.merge(counterOf(value), 1, Integer::sum);
    }

    /** A number can be used again only if no later one has been taken. */
    public synchronized void giveBackNumber(long value, int number) {
        counts.replace(counterOf(value), number, number - 1);
    }

    private long counterOf(long value) {
        return counts.size() < MAX_VALUES || counts.containsKey(value) ? value : value & 0xFFFF;
    }
}
