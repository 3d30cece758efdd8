package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the sets of a key behind one that is being retried. They wait in the database, so they take no memory and hold up no other key.
 *
 * <p>Say set 1 fails, and may come again at 10:00:01. Set 2 is given back until just after that time. Both are then leased and lined
 * up in order, and set 2 goes on if set 1 got through or was parked. Keys that have had no failure cost nothing.
 */
final class KeyOrder {
    /** How soon a set looks again if the one ahead of it is about to be tried. */
    private static final long SOON = 200_000;

    private final String collector;
    private final LeaseWriter leases;
    private final Database database;
    private final Map<SetKey, Line> lines = new ConcurrentHashMap<>();

    /** @param first the oldest set of the key that is known to wait in the database; null if none does */
    private record Line(@Nullable ClosedRow first, long notedAt) {}

    KeyOrder(String collector, LeaseWriter leases, Database database) {
        this.collector = collector;
        this.leases = leases;
        this.database = database;
    }

    /** A set has gone back to the database. If it has failed, that begins a line. */
    void released(SetKey key, ClosedRow set) {
        if (set.availableAt() != null && (set.error() != null || lines.containsKey(key))) {
            lines.merge(
                    key,
                    new Line(set, database.now()),
                    (line, latest) -> line.first() != null && line.first().closedAt() < set.closedAt()
                            ? new Line(line.first(), latest.notedAt())
                            : latest);
        }
    }

    void forgetQuietKeys() {
        long since = database.now() - 2 * RedeliveryPolicy.LONGEST_PAUSE;
        lines.values().removeIf(line -> line.notedAt() < since);
    }

    /** The time until which this set must wait for an earlier one, or 0 if it need not. */
    long turnOf(Lease lease) {
        Line line = lines.get(lease.key);
        if (line == null) {
            return 0;
        }
        long closedAt = lease.row.closedAt();
        ClosedRow first = line.first();
        if (first != null
                && first.closedAt() <= closedAt
                && (first.closedAt() == closedAt || pauseEndOf(first) <= database.now())) {
            first = readFirst(lease.key, line);
        }
        if (first == null || first.closedAt() >= closedAt) {
            first = leases.takenOrHeld()
                    .filter(other -> other.owner.equals(lease.owner)
                            && other.key.equals(lease.key)
                            && other.isWaiting()
                            && other.row.closedAt() < closedAt)
                    .map(other -> other.row)
                    .findAny()
                    .orElse(null);
        }
        // The sets become available in the order in which they closed.
        return first == null
                ? 0
                : Math.max(pauseEndOf(first), database.now() + SOON) + (closedAt - first.closedAt()) / 10_000;
    }

    /** A set that is with this node holds up no other once it is in the route, where it may stay until a later collector is done with it. */
    private @Nullable ClosedRow readFirst(SetKey key, Line known) {
        leases.writeOutcomes();
        ClosedRow first = database.leases
                .call(
                        repository -> repository
                                .closed
                                .findHeldUp(collector, Manifest.startOf(key.toString()), Handover.MAX_UNDELIVERED + 1)
                                .stream()
                                .filter(row -> !leases.holds(row.id()))
                                .findFirst())
                .orElse(null);
        lines.replace(key, known, new Line(first, database.now()));
        return first;
    }

    private static long pauseEndOf(ClosedRow set) {
        return set.token() == 0 ? Objects.requireNonNull(set.availableAt()) : 0;
    }
}
