package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code collect_origin}: a message that has been counted.
 *
 * @param place its offset in its log; with {@link #NO_LOG}, the time at which it is forgotten
 * @param discarded why the rule discarded it; null if it went into its set
 */
public record OriginRow(
        UUID id, long log, long place, @Nullable String discarded) {
    public static final long NO_LOG = 0;
}
