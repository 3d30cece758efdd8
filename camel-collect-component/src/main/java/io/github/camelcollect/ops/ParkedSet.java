package io.github.camelcollect.ops;

import io.github.camelcollect.internal.store.jdbc.Backlog;
import java.util.Objects;

/**
 * A stored set that is delivered no more until it is replayed.
 *
 * @param id what its route saw as the set's id
 * @param closedAt when it was complete, in ISO 8601
 * @param error why its last attempt failed
 */
public record ParkedSet(
        String id, String key, int size, String completedBy, String closedAt, int attempts, String error) {

    static ParkedSet of(Backlog.Parked set) {
        return new ParkedSet(
                set.id(),
                Objects.requireNonNullElse(set.key(), ""),
                set.size(),
                set.completedBy(),
                set.closedAt().toString(),
                set.attempts(),
                set.error());
    }
}
