package io.github.camelcollect.internal.engine;

import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An entry on its way into a set, with what the mode needs to know of its message.
 *
 * @param position the wire's id, the part's index from 0, or {@link #NEXT}; batches ignore it
 * @param count how many parts there are, or {@link #UNKNOWN}
 * @param bytes the size of the value, where {@code maxBytes} is set
 * @param changeValue the text of {@code changeOn}
 * @param completes the {@code completionPredicate}, shown the set as it would be with this entry
 * @param distinctValue the text of {@code distinctBy}
 * @param terms null unless an option of the collector is read from its messages
 */
public record Arrival(
        Entry entry,
        int position,
        int count,
        long bytes,
        @Nullable String changeValue,
        @Nullable Predicate<Preview> completes,
        @Nullable String distinctValue,
        @Nullable Terms terms) {
    public static final int UNKNOWN = -1;

    /** The position of a part that has no index, which goes behind those that have come. */
    public static final int NEXT = -2;

    public Arrival(
            Entry entry,
            int position,
            int count,
            long bytes,
            @Nullable String changeValue,
            @Nullable Predicate<Preview> completes) {
        this(entry, position, count, bytes, changeValue, completes, null, null);
    }



    int positionIn(OpenSet set) {
        return position == NEXT ? set.extent : position;
    }

    /** An open set as a predicate sees it. The size is free; the contents cost a pass over the set. */
    public record Preview(SetKey key, int size, Supplier<ClosedSet> contents) {}

    public static Arrival of(Entry entry, int position) {
        return new Arrival(entry, position, UNKNOWN, 0, null, null);
    }

    public static Arrival ofPart(Entry entry, int index, int count) {
        return new Arrival(entry, index, count, 0, null, null);
    }

    public Arrival with(Entry other) {
        return new Arrival(other, position, count, bytes, changeValue, completes, distinctValue, terms);
    }
}
