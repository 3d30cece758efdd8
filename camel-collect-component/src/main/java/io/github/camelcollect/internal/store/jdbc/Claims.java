package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.Receipt;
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
 * The closed sets that this node holds, each for a lease, which it renews while it lives. Each claim has a token of its
 * own, so a node that lost its lease can change the set no more.
 */
final class Claims {
    static final String IF_CLAIMED = " WHERE id = ? AND claim = ?";

    private static final Logger LOG = LoggerFactory.getLogger(Claims.class);
    private static final long FIRST_PAUSE = 500_000;
    private static final long LONGEST_PAUSE = 60_000_000;
    private static final long GATHERING = 20_000;
    private static final int MAX_ERROR_LENGTH = 1000;
    private static final String RENEW = "UPDATE collect_closed SET available_at = ?" + IF_CLAIMED;

    /** While this is off, no set enters the route. */
    volatile boolean delivering;

    private final Database database;
    private final Consumer<String> warnings;
    private final long lease;
    private final int maxRedeliveries;
    private final LongConsumer alarm;
    /** Until their outcome is written. */
    private final Map<UUID, Claim> held = new ConcurrentHashMap<>();

    private final Queue<Claim> settled = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean flushIsDue = new AtomicBoolean();
    private int flushAttempts;

    Claims(Database database, JdbcStore.Settings settings, LongConsumer alarm) {
        this.database = database;
        warnings = settings.failures();
        lease = settings.lease();
        maxRedeliveries = settings.maxRedeliveries();
        this.alarm = alarm;
    }

    /** A claim that starts now, and is to be {@link #hold held} once the database has it. */
    Claim draft(UUID id, long closedAt, int attempt, boolean redelivered) {
        return new Claim(id, closedAt, attempt, redelivered);
    }

    void hold(Claim claim) {
        held.put(claim.id, claim);
    }

    boolean holds(UUID id) {
        return held.containsKey(id);
    }

    int undelivered() {
        return held.size() - settled.size();
    }

    void giveBackUntried() {
        held.values().forEach(Claim::giveBack);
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

    boolean writeSettled(Session session) throws SQLException {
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

    final class Claim implements Receipt {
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

        private Claim(UUID id, long closedAt, int attempt, boolean redelivered) {
            this.id = id;
            this.closedAt = closedAt;
            this.attempt = attempt;
            this.redelivered = redelivered;
            until = database.now() + lease;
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
            why = LogText.printable(cause, MAX_ERROR_LENGTH);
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
                var unused = database.later(Claims.this::flush, GATHERING);
            }
        }
    }
}
