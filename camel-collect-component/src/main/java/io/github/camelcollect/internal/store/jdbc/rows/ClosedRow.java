package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code collect_closed}, without its manifest.
 *
 * @param availableAt when any node may lease the set: at the end of a lease or a pause; null if it is parked
 * @param token that of its lease, without which a node cannot end that lease; 0 under none
 * @param error why the last failed attempt failed
 */
public record ClosedRow(
        UUID id,
        long closedAt,
        @Nullable Long availableAt,
        long token,
        int attempts,
        @Nullable String error) {
    /** The token of a set that has left in its route's transaction. It is never delivered again, and any node may delete it. */
    public static final long DELIVERED = -1;

    public static ClosedRow available(UUID id, long now) {
        return new ClosedRow(id, now, now, 0, 0, null);
    }

    public static ClosedRow parked(UUID id, long now, String why) {
        return new ClosedRow(id, now, null, 0, 0, why);
    }

    /** This set under a new lease, which counts as an attempt. */
    public ClosedRow leasedUntil(long until, long newToken) {
        return new ClosedRow(id, closedAt, until, newToken, attempts + 1, error);
    }

    public ClosedRow renewedUntil(long until) {
        return new ClosedRow(id, closedAt, until, token, attempts, error);
    }

    /** This set under no lease. Without a time it is parked. */
    public ClosedRow released(@Nullable Long time, int attemptsMade, @Nullable String why) {
        return new ClosedRow(id, closedAt, time, 0, attemptsMade, why);
    }
}
