package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.engine.ClosedSet;

/** The variable {@code collect}, as a collector further on sees it in a message that it is about to hold. */
public interface EarlierSet extends CollectedSet {
    ClosedSet contents();

    /** An estimate of the heap that this keeps alive, earlier sets included. */
    long bytes();

    boolean holdsResources();

    /** Whether this set would be in a later one of the same collector, as with a running total, and that in the next. */
    boolean goesRound(String nextCollector);
}
