package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A shape's result so far, for {@code keep=none}. It takes the items of one set, in order. */
public interface Accumulator {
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
