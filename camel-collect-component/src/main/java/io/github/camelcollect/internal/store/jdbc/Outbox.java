package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.store.jdbc.Claims.Claim;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The closed sets of one collector, which wait in the database until a node claims and delivers them. */
final class Outbox {
    private static final int PAGE = 200;

    final Claims claims;

    private final Database database;
    private final Shelf shelf;
    private final int maxRedeliveries;
    private final LongConsumer alarm;
    /** Whether the sets that waited for this start are in line. Until then, new ones join them in the database. */
    private volatile boolean caughtUp;

    Outbox(Database database, Shelf shelf, JdbcStore.Settings settings, LongConsumer alarm) {
        this.database = database;
        this.shelf = shelf;
        maxRedeliveries = settings.maxRedeliveries();
        this.alarm = alarm;
        claims = new Claims(database, settings, alarm);
    }

    /** Claims from before a stop are given back first, or they would overtake those that were given back during it. */
    void startDelivering() {
        if (!claims.delivering) {
            claims.giveBackUntried();
            caughtUp = false;
            claims.delivering = true;
        }
    }

    /** From now on, sets that close or have not entered the route are left for any node that is delivering. */
    void stopDelivering() {
        claims.delivering = false;
    }

    boolean isDelivering() {
        return claims.delivering;
    }

    /** Whether this node should take on more sets than those that its senders complete. */
    boolean wantsMore() {
        return claims.delivering && claims.undelivered() < PAGE;
    }

    /** A {@link Turn.Closer} that claims the set in the commit that closes it. */
    Consumer<Effects> close(UUID id, ClosedSet set, byte[] manifest, boolean readable, Writes writes) {
        long now = database.now();
        if (!claims.delivering || !caughtUp || !readable) {
            writes.add(Writes.Sql.INSERT_CLOSED, id, shelf.collector(), now, now, 0L, 0, Session.Absent.TEXT, manifest);
            return effects -> {
                set.release();
                alarm.accept(now);
            };
        }
        Claim claim = claims.draft(id, now, 1, false);
        writes.add(
                Writes.Sql.INSERT_CLOSED,
                id,
                shelf.collector(),
                now,
                claim.until,
                claim.token,
                1,
                Session.Absent.TEXT,
                manifest);
        return effects -> {
            claims.hold(claim);
            effects.claimed(set, claim);
        };
    }

    /** A {@link Turn.Closer} that parks the set. */
    Turn.Closer parker(String why) {
        return (id, set, manifest, readable, writes) -> {
            writes.add(
                    Writes.Sql.INSERT_CLOSED,
                    id,
                    shelf.collector(),
                    database.now(),
                    Session.Absent.NUMBER,
                    0L,
                    0,
                    why,
                    manifest);
            return effects -> {};
        };
    }

    /** Claims a page of the sets that no live node has, and returns when there will be more. */
    long claimAvailable(Effects effects) {
        // In one call, so that no set closes and takes its place in line between these.
        return database.call(session -> {
            if (!caughtUp) {
                claims.writeSettled(session);
            }
            long next = claimAvailable(session, effects);
            caughtUp = claims.delivering;
            return next;
        });
    }

    private long claimAvailable(Session session, Effects effects) throws SQLException {
        record Candidate(UUID id, long closedAt, long availableAt, long token, int attempts, boolean failedBefore) {}
        List<Candidate> candidates = session.query(
                "SELECT id, closed_at, available_at, claim, attempts, last_error FROM collect_closed"
                        + " WHERE collector = ? AND available_at >= 0 ORDER BY collector, available_at LIMIT " + PAGE,
                row -> new Candidate(
                        row.getObject(1, UUID.class),
                        row.getLong(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getInt(5),
                        row.getString(6) != null),
                shelf.collector());
        candidates.removeIf(candidate -> claims.holds(candidate.id()));
        candidates.sort(Comparator.comparingLong(Candidate::closedAt));
        long next = OpenSet.NEVER;
        for (Candidate found : candidates) {
            long now = database.now();
            next = Math.min(next, found.availableAt());
            if (found.availableAt() <= now && claims.delivering) {
                boolean redelivered = found.attempts() > 0 || found.failedBefore();
                Claim claim = claims.draft(found.id(), found.closedAt(), found.attempts() + 1, redelivered);
                take(session, claim, found.token(), now, effects);
            }
        }
        return next;
    }

    private void take(Session session, Claim claim, long formerToken, long now, Effects effects) throws SQLException {
        String sql = "UPDATE collect_closed SET claim = ?, attempts = ?, available_at = ?" + Claims.IF_CLAIMED
                + " AND available_at <= ?";
        if (session.update(sql, claim.token, claim.attempt, claim.until, claim.id, formerToken, now) == 0) {
            return;
        }
        List<byte[]> manifest =
                session.query("SELECT manifest FROM collect_closed WHERE id = ?", row -> row.getBytes(1), claim.id);
        if (manifest.isEmpty()) {
            return;
        }
        List<EntryRow> rows = EntryRow.allOf(session, claim.id);
        claims.hold(claim);
        ClosedSet set = null;
        if (claim.attempt - 1 > maxRedeliveries) {
            claim.attempt--;
            claim.noteFailure("the node that was delivering it stopped answering", false);
        } else {
            try {
                set = Manifest.read(manifest.get(0), rows, shelf);
            } catch (RuntimeException e) {
                // Another node may have the class that this one lacks.
                claim.noteFailure("it cannot be restored: " + e.getMessage(), true);
            }
        }
        if (set == null) {
            claim.finish();
        } else {
            effects.claimed(set, claim);
        }
    }
}
