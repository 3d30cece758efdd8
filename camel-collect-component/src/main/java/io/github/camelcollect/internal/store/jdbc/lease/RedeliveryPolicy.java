package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;

/**
 * How long a set is held, and how often it comes again.
 *
 * @param lease in microseconds: how long a silent node keeps the sets that it was delivering
 * @param maxRedeliveries after its route has failed
 * @param maxRecoveries after its node has died, or could not restore it. Time seldom heals those.
 * @param keepsOrder whether a key's sets wait behind one that is being retried
 */
public record RedeliveryPolicy(long lease, int maxRedeliveries, int maxRecoveries, boolean keepsOrder) {
    static final long LONGEST_PAUSE = 60_000_000;

    private static final long FIRST_PAUSE = 500_000;

    static long pauseAfter(int attempts) {
        return Math.min(FIRST_PAUSE << Math.min(attempts - 1, 16), LONGEST_PAUSE);
    }

    /** Whether a set that was never confirmed has had all its attempts. */
    boolean isUsedUp(ClosedRow set) {
        return set.attempts() > (set.error() == null ? maxRecoveries : maxRedeliveries);
    }
}
