package io.github.camelcollect.internal.engine;

import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An entry on its way into a set, with what the mode needs to know of its message.
 *
 * @param position the wire's id, or the part's index from 0; batches ignore it
 * @param count how many parts there are, or {@link #UNKNOWN}
 * @param bytes the size of the value, where {@code maxBytes} is set
 * @param changeValue the text of {@code changeOn}
 * @param completes the {@code completionPredicate}, shown the set as it would be with this entry
 */
public record Arrival(
        Entry entry,
        int position,
        int count,
        long bytes,
        @Nullable String changeValue,
        @Nullable Predicate<Preview> completes) {

    public static final int UNKNOWN = -1;

    /** An open set as a predicate sees it. The size is free; the contents cost a pass over the set. */
    public record Preview(SetKey key, int size, Supplier<ClosedSet> contents) {}

    public static Arrival of(Entry entry, int position) {
        return new Arrival(entry, position, UNKNOWN, 0, null, null);
    }
}
