package io.github.camelcollect.internal.store.jdbc.sql;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code collect_closed}, without its manifest.
 *
 * @param availableAt when any node may claim the set: at the end of a lease or a pause; null if it is parked
 * @param claim the token of the last claim, without which a node cannot end that claim
 * @param error why the last failed attempt failed
 */
public record ClosedRow(
        UUID id,
        long closedAt,
        @Nullable Long availableAt,
        long claim,
        int attempts,
        @Nullable String error) {
    public static ClosedRow unclaimed(UUID id, long now) {
        return new ClosedRow(id, now, now, 0, 0, null);
    }

    public static ClosedRow parked(UUID id, long now, String why) {
        return new ClosedRow(id, now, null, 0, 0, why);
    }

    /** This set under a new claim, which counts as an attempt. */
    public ClosedRow claimedUntil(long until) {
        return new ClosedRow(id, closedAt, until, Ids.token(), attempts + 1, error);
    }

    public ClosedRow renewedUntil(long until) {
        return new ClosedRow(id, closedAt, until, claim, attempts, error);
    }

    /** This set under no claim. Without a time it is parked. */
    public ClosedRow released(@Nullable Long time, int attemptsMade, @Nullable String why) {
        return new ClosedRow(id, closedAt, time, Ids.token(), attemptsMade, why);
    }
}
