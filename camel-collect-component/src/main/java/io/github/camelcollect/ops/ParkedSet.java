package io.github.camelcollect.ops;

/**
 * A stored set that is delivered no more until it is replayed.
 *
 * @param id what its route saw as the set's id
 * @param closedAt when it was complete, in ISO 8601
 * @param error why its last attempt failed
 */
public record ParkedSet(
        String id, String key, int size, String completedBy, String closedAt, int attempts, String error) {}
