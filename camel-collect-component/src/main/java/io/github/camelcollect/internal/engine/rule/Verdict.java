package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is to become of a closed set.
 *
 * @param items the entries to combine, in the set's order
 * @param fault the error to raise instead of running the route's steps; for a skip, the one that left nothing to send
 * @param notice what to warn of: why the set is dropped, or what it goes on without
 */
public record Verdict(
        Kind kind,
        List<Entry> items,
        @Nullable CollectException fault,
        @Nullable String notice) {

    public enum Kind {
        SEND,
        RAISE,
        /** Given up on, with {@code onTimeout=discard}: the set as a whole is discarded. */
        DISCARD,
        /** A required wire was skipped, or nothing came: each message is discarded. */
        SKIP
    }
}
