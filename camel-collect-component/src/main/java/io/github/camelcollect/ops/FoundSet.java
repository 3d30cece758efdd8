package io.github.camelcollect.ops;

import org.jspecify.annotations.Nullable;

/**
 * A set that has been found by its key, and has not yet got through the collector's route.
 *
 * @param status one of the constants
 * @param id what its route sees as the set's id; null while it is open
 * @param attempts how many deliveries have begun since it closed or was replayed
 * @param error why the last failed attempt failed
 */
public record FoundSet(
        String status,
        @Nullable String id,
        int attempts,
        @Nullable String error) {
    /** It waits for more messages. */
    public static final String OPEN = "open";

    /** It is stored and complete, and is in a route or waits for one. */
    public static final String DELIVERING = "delivering";

    /** It has failed, and will be delivered again. */
    public static final String RETRYING = "retrying";

    /** It is delivered no more until it is replayed. */
    public static final String PARKED = "parked";
}
