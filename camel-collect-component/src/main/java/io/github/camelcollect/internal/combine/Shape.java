package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
     * @throws io.github.camelcollect.CollectException if the value is broken
     */
    default @Nullable Object admit(@Nullable Object value) {
        return value;
    }

    /** Prepares a value for {@link #admit}, where its message declares a charset other than UTF-8. */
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

    /** How many bytes go around the values. */
    default int frameBytes() {
        return 0;
    }

    /** How many bytes go between two values. */
    default int joinerBytes() {
        return 0;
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
            BiConsumer<Entry, DiscardReason> discards) {
        /** Discards an item that does not fit the shape, which needs {@code what} it is not. */
        void leaveOut(Entry item, String shape, String what) {
            warnings.accept("combine=" + shape + " left out " + item.describe() + ", which is "
                    + Values.typeOf(item.value()) + " and not " + what + ".");
            discards.accept(item, DiscardReason.LEFT_OUT);
        }

        /**
         * The items as lists that are set against each other. A wire that delivered, but had nothing at its source, is
         * among them as an empty list.
         */
        List<Entry> lists() {
            if (!set.mode().hasWires() || items.size() == set.entries().size()) {
                return items;
            }
            Set<Entry> kept = new HashSet<>(items);
            return set.entries().stream()
                    .filter(entry -> kept.contains(entry) || (entry.status() == Status.OK && entry.source() != null))
                    .toList();
        }
    }
}
