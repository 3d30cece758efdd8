package io.github.camelcollect.internal.engine;

import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An entry on its way into a set, with what the mode needs to know of its message. */
public interface Arrival {
    int UNKNOWN = -1;

    /** The position of a part that has no index, which goes behind those that have come. */
    int NEXT = -2;

    /**
     * What the options that end a set have read of a message.
     *
     * @param bytes the size of the value, where {@code maxBytes} is set
     * @param changeValue the text of {@code changeOn}
     * @param completes the {@code completionPredicate}, shown the set as it would be with this entry
     * @param distinctValue the text of {@code distinctBy}
     * @param terms null unless an option of the collector is read from its messages
     */
    record Conditions(
            long bytes,
            @Nullable String changeValue,
            @Nullable Predicate<Preview> completes,
            @Nullable String distinctValue,
            @Nullable PerMessageLimits terms) {
        static final Conditions NONE = new Conditions(0, null, null, null, null);
    }

    /** An arrival of which more is known than its entry holds. */
    record Described(Entry entry, int position, int count, Conditions conditions) implements Arrival {}

    /** The message of a send with {@code sticky=true}, which keeps its slot for the sets after this one. */
    record Sticky(Entry entry, int position, Conditions conditions) implements Arrival {}

    /** An open set as a predicate sees it. The size is free; the contents cost a pass over the set. */
    record Preview(SetKey key, int size, Supplier<ClosedSet> contents) {}

    static Arrival of(Entry entry, int position) {
        return entry.place(position, 0);
    }

    static Arrival ofPart(Entry entry, int index, int count) {
        return new Described(entry, index, count, Conditions.NONE);
    }

    static Arrival of(
            Entry entry,
            int position,
            int count,
            long bytes,
            @Nullable String changeValue,
            @Nullable Predicate<Preview> completes) {
        return new Described(entry, position, count, new Conditions(bytes, changeValue, completes, null, null));
    }

    Entry entry();

    /** The wire's id, the part's index from 0, or {@link #NEXT}. Batches ignore it. */
    int position();

    /** How many parts there are, or {@link #UNKNOWN}. */
    default int count() {
        return UNKNOWN;
    }

    default Conditions conditions() {
        return Conditions.NONE;
    }
}
