package io.github.camelcollect.internal.engine.holding;

import org.jspecify.annotations.Nullable;

/**
 * Where a message came from, by which a database knows it if it comes again.
 *
 * @param position its record or file; null if it goes by an id, which is then a part of the name
 * @param keepFor how long an id is kept, in microseconds
 * @param name what sets it apart from the messages of other ids or wires
 * @param place which of the messages of its record it is; null if only its value can tell
 * @param counts the sends that this reading of its record has made so far; null if its name alone says which message it is
 */
public record Origin(
        ReplayLog.@Nullable Position position,
        long keepFor,
        String name,
        @Nullable Place place,
        @Nullable SendCounts counts) {
    /** The step that sends a message, and its index in a split of the record's own content if it is of one. */
    public record Place(int step, int index) {
        public static final int WHOLE = -1;
    }
}
