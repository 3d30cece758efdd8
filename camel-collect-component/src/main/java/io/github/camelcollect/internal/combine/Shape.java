package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One way to combine a set. An instance holds only its options, so any number of threads may use it. */
public interface Shape {

    /**
     * Reads a value into the form that this shape needs, when its message arrives, so that bad data fails its own send
     * and not a whole set. Admitting a value twice changes nothing.
     *
     * @throws io.github.camelcollect.CollectException if the value is broken, or does not fit this shape
     */
    default @Nullable Object admit(@Nullable Object value) {
        return value;
    }

    /** Refuses the admitted value of a good message, if it is sure to fail its whole set once that is combined. */
    default void check(@Nullable String wire, @Nullable Object admitted) {}

    /** Prepares bytes for {@link #admit}, given the charset that their message declares, or else UTF-8. */
    default @Nullable Object decode(@Nullable Object value, Charset declared) {
        return value;
    }

    /**
     * Builds the result, from plain lists and maps.
     *
     * @throws io.github.camelcollect.CombineException if the values do not fit this shape
     */
    @Nullable
    Object combine(Input input);

    /**
     * Starts a result that is built as the items come; null if this shape needs them all at once.
     *
     * @param output takes the bytes of a result that may not fit in memory
     */
    default @Nullable Accumulator accumulate(Consumer<byte[]> output) {
        return null;
    }

    /** Makes the result of what an accumulator gave. */
    default @Nullable Object finish(@Nullable Object accumulated) {
        return accumulated;
    }

    /** What goes between and around the values, and so counts towards {@code maxBytes}. */
    default Joiner joiner() {
        return Joiner.NONE;
    }

    /**
     * What a shape works on.
     *
     * @param items the entries to combine, in order, each with an admitted value
     * @param set the whole set, with the entries that are no items
     * @param id the set's id
     * @param warnings takes what a user should know of the result; never a value itself
     * @param discards takes each item whose value has no place in the result
     */
    record Input(
            List<Entry> items,
            ClosedSet set,
            Supplier<String> id,
            Consumer<String> warnings,
            BiConsumer<Entry, DiscardReason> discards) {}

    /** A shape's result so far, for {@code keep=none}. It takes the items of one set, in order. */
    interface Accumulator {
        /**
         * Takes an item, or throws and changes nothing if it does not fit.
         *
         * @return the rest of the work, which cannot be taken back, to be run once that is certain
         */
        Runnable add(Entry item, Journal journal);

        /** Takes the items of another of its kind, for a shape to which their order does not matter. */
        default void addAll(Accumulator other) {
            throw new IllegalStateException("This shape needs its items in order.");
        }

        /** What it keeps on the heap. */
        default @Nullable Object held() {
            return null;
        }

        /** The result; {@code written} gives whatever has gone to the output. */
        @Nullable
        Object finish(Supplier<Object> written);
    }
}
