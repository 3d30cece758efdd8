package io.github.camelcollect.store.jdbc;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.engine.ClosedSet;
import io.github.camelcollect.engine.Effects;
import io.github.camelcollect.engine.Keys;
import io.github.camelcollect.engine.OpenSet;
import io.github.camelcollect.engine.Receipt;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The closed sets of one collector, until they are delivered. A node claims a set for a lease, which it renews while it
 * lives. Each claim has a token of its own, so a node that lost its lease can change the set no more.
 */
final class Outbox {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final int PAGE = 200;
    private static final long FIRST_PAUSE = 500_000;
    private static final long LONGEST_PAUSE = 60_000_000;
    private static final long GATHERING = 20_000;
    private static final int LONGEST_ERROR = 1000;
    private static final String IF_CLAIMED = " WHERE id = ? AND claim = ?";
    private static final String RENEW = "UPDATE collect_closed SET available_at = ?" + IF_CLAIMED;

    private final Database database;
    private final Shelf shelf;
    private final Consumer<String> warnings;
    private final long lease;
    private final int maxRedeliveries;
    private final LongConsumer alarm;
    /** Until their outcome is written. */
    private final Map<UUID, Claim> held = new ConcurrentHashMap<>();

    private final Queue<Claim> settled = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean flushIsDue = new AtomicBoolean();
    private volatile boolean delivering;
    /** Whether the sets that waited for this start are in line. Until then, new ones join them in the database. */
    private volatile boolean caughtUp;

    private int flushAttempts;

    Outbox(Database database, Shelf shelf, JdbcStore.Settings settings, LongConsumer alarm) {
        this.database = database;
        this.shelf = shelf;
        warnings = settings.failures();
        lease = settings.lease();
        maxRedeliveries = settings.maxRedeliveries();
        this.alarm = alarm;
    }

    /** Claims from before a stop are given back first, or they would overtake those that were given back during it. */
    void startDelivering() {
        if (!delivering) {
            giveBackUntried();
            caughtUp = false;
            delivering = true;
        }
    }

    /** From now on, sets that close or have not entered the route are left for any node that is delivering. */
    void stopDelivering() {
        delivering = false;
    }

    void giveBackUntried() {
        held.values().forEach(Claim::giveBack);
    }

    boolean isDelivering() {
        return delivering;
    }

    /** Whether this node should take on more sets than those that its senders complete. */
    boolean wantsMore() {
        return delivering && held.size() - settled.size() < PAGE;
    }

    /** A {@link Turn.Closer} that claims the set in the commit that closes it. */
    Consumer<Effects> close(UUID id, ClosedSet set, byte[] manifest, boolean readable, Writes writes) {
        long now = database.now();
        if (!delivering || !caughtUp || !readable) {
            writes.add(Writes.Sql.INSERT_CLOSED, id, shelf.collector(), now, now, 0L, 0, Session.Absent.TEXT, manifest);
            return effects -> {
                set.release();
                alarm.accept(now);
            };
        }
        Claim claim = new Claim(id, now, 1, false, now + lease);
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
            held.put(id, claim);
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
                writeSettled(session);
            }
            long next = claimAvailable(session, effects);
            caughtUp = delivering;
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
        candidates.removeIf(candidate -> held.containsKey(candidate.id()));
        candidates.sort(Comparator.comparingLong(Candidate::closedAt));
        long next = OpenSet.NEVER;
        for (Candidate found : candidates) {
            long now = database.now();
            next = Math.min(next, found.availableAt());
            if (found.availableAt() <= now && delivering) {
                boolean redelivered = found.attempts() > 0 || found.failedBefore();
                Claim claim = new Claim(found.id(), found.closedAt(), found.attempts() + 1, redelivered, now + lease);
                take(session, claim, found.token(), now, effects);
            }
        }
        return next;
    }

    private void take(Session session, Claim claim, long formerToken, long now, Effects effects) throws SQLException {
        String sql = "UPDATE collect_closed SET claim = ?, attempts = ?, available_at = ?" + IF_CLAIMED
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
        held.put(claim.id, claim);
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

    /** Extends the leases that are a quarter gone. */
    void renew() {
        long until = database.now() + lease;
        List<Claim> ageing = held.values().stream()
                .filter(claim -> claim.until < until - lease / 4)
                .sorted(Comparator.comparing(claim -> claim.id))
                .toList();
        if (!ageing.isEmpty()) {
            renew(ageing, until);
        }
    }

    private void renew(List<Claim> claims, long until) {
        int[] changed = database.call(session ->
                session.updateEach(RENEW, rowsOf(claims, claim -> new Object[] {until, claim.id, claim.token})));
        for (int i = 0; i < changed.length; i++) {
            claims.get(i).until = changed[i] == 0 ? 0 : until;
        }
    }

    /** Writes the outcomes of deliveries. They are gathered for a moment, so that no sender waits for one. */
    void flush() {
        flushIsDue.set(false);
        if (!settled.isEmpty()) {
            database.call(this::writeSettled);
        }
    }

    private boolean writeSettled(Session session) throws SQLException {
        List<Claim> claims = List.copyOf(settled);
        if (claims.isEmpty()) {
            return false;
        }
        // Deleting a very large set may be what took too long the last time.
        session.setPatience(Math.min(++flushAttempts, 30));
        try {
            write(session, claims);
            session.commit();
        } finally {
            session.setPatience(1);
        }
        flushAttempts = 0;
        for (Claim claim : claims) {
            settled.remove();
            held.remove(claim.id, claim);
            alarm.accept(Objects.requireNonNullElse(claim.againAt, OpenSet.NEVER));
        }
        return true;
    }

    private static void write(Session session, List<Claim> claims) throws SQLException {
        session.begin();
        Map<Boolean, List<Claim>> byGone = claims.stream()
                .sorted(Comparator.comparing(claim -> claim.id))
                .collect(Collectors.partitioningBy(claim -> claim.why == null && claim.againAt == null));
        List<Claim> gone = byGone.getOrDefault(true, List.of());
        int[] deleted = session.updateEach(
                "DELETE FROM collect_closed" + IF_CLAIMED, rowsOf(gone, claim -> new Object[] {claim.id, claim.token}));
        List<Claim> ours = IntStream.range(0, deleted.length)
                .filter(i -> deleted[i] != 0)
                .mapToObj(gone::get)
                .toList();
        session.updateEach(Writes.Sql.DELETE_SET.text, rowsOf(ours, claim -> new Object[] {claim.id}));
        session.updateEach(
                "UPDATE collect_closed SET claim = ?, available_at = ?, attempts = ?, last_error = COALESCE(?, last_error)"
                        + IF_CLAIMED,
                rowsOf(byGone.getOrDefault(false, List.of()), claim -> new Object[] {
                    Ids.token(),
                    Session.Absent.NUMBER.or(claim.againAt),
                    claim.attempt,
                    Session.Absent.TEXT.or(claim.why),
                    claim.id,
                    claim.token
                }));
    }

    private static List<@Nullable Object[]> rowsOf(List<Claim> claims, Function<Claim, @Nullable Object[]> parameters) {
        return claims.stream().map(parameters).toList();
    }

    private final class Claim implements Receipt {
        final UUID id;
        final long closedAt;
        final long token = Ids.token();
        int attempt;
        final boolean redelivered;
        volatile long until;
        /** Set by whichever comes first: the route taking the set, or its being given back. */
        private final AtomicBoolean spent = new AtomicBoolean();

        // The outcome. With neither a time nor a reason the set was delivered; with only a reason it is parked.
        @Nullable
        Long againAt;

        @Nullable
        String why;

        Claim(UUID id, long closedAt, int attempt, boolean redelivered, long until) {
            this.id = id;
            this.closedAt = closedAt;
            this.attempt = attempt;
            this.redelivered = redelivered;
            this.until = until;
        }

        @Override
        public String id() {
            return id.toString();
        }

        @Override
        public boolean isRedelivered() {
            return redelivered;
        }

        @Override
        public boolean isStillHeld() {
            if (!delivering || spent.get()) {
                return false;
            }
            try {
                if (until < database.now() + lease / 4) {
                    renew(List.of(this), database.now() + lease);
                }
            } catch (CollectException e) {
                LOG.debug("The lease on set {} could not be renewed", id, e);
            }
            return until > database.now() && spent.compareAndSet(false, true);
        }

        @Override
        public void noteFailure(String cause, boolean mayPassLater) {
            why = Keys.printable(cause, LONGEST_ERROR);
            if (mayPassLater && attempt <= maxRedeliveries) {
                againAt = database.now() + Math.min(FIRST_PAUSE << Math.min(attempt - 1, 16), LONGEST_PAUSE);
                warnings.accept("the set " + id + " will be delivered again: " + why);
            } else {
                warnings.accept("the set " + id + " is parked until it is replayed: " + why);
            }
        }

        @Override
        public void giveBack() {
            if (spent.compareAndSet(false, true)) {
                // It keeps its place among the sets that wait.
                againAt = closedAt;
                attempt--;
                finish();
            }
        }

        @Override
        public void finish() {
            spent.set(true);
            settled.add(this);
            if (flushIsDue.compareAndSet(false, true)) {
                var unused = database.later(Outbox.this::flush, GATHERING);
            }
        }
    }
}
