package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.UUID;

/**
 * A row of {@code collect_origin}: messages that have been counted.
 *
 * @param place the highest of their offsets in their log; with {@link #NO_LOG}, the time at which the row is forgotten
 * @param marks a character for each message, which says what became of it
 */
public record OriginRow(UUID id, long log, long place, String marks) {
    public static final long NO_LOG = 0;
}
