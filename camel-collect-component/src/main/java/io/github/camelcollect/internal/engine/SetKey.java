package io.github.camelcollect.internal.engine;

import org.jspecify.annotations.Nullable;

/** What tells one set of a collector from another. */
public sealed interface SetKey permits TextKey, RunKey, RetryKey {

    /** The key as users see it; null for the one set of a collector that does not correlate. */
    @Nullable
    String text();

    /** Names the set in a message. */
    String describe();

    /** The key whose sets this one's keep their order with; null for a run or a split, which has only one set. */
    default @Nullable SetKey line() {
        return null;
    }

    /** Which of 2 to the power of {@code bits} locks guards this key. */
    default int stripe(int bits) {
        return (hashCode() * 0x9E3779B9) >>> (Integer.SIZE - bits);
    }
}
