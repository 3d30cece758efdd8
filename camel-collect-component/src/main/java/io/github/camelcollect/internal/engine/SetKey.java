package io.github.camelcollect.internal.engine;

import org.jspecify.annotations.Nullable;

/** What tells one set of a collector from another. */
public sealed interface SetKey permits TextKey, RunKey {

    /** The key as users see it; null for the one set of a collector that does not correlate. */
    @Nullable
    String text();

    /** Names the set in a message. */
    String describe();
}
