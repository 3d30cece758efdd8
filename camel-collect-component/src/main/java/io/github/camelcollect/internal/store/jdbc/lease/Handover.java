package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.sql.ClosedTable;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands the closed sets of one collector to its route, each under a {@link Lease}.
 *
 * <p>A set is leased in the commit that closes it, or else later by the {@link BacklogReader}. The collector is told at once, in
 * the order of the commits, and keeps each key's sets in that order. It is given only an outline, so a large set delays no
 * commit. Say two senders complete sets of one key, the first of 50 MB. The committing thread lines both up and goes on. The
 * first sender then reads its set back and takes it through the route, while the second set waits in line, unread.
 */
public final class Handover {
    /** How many sets a node takes on besides those that its senders complete. */
    static final int MAX_UNDELIVERED = 200;

    final String collector;
    final RedeliveryPolicy policy;
    final LeaseWriter leases;
    final SetLoader loader;
    final Listener listener;
    final KeyOrder order;

    private final MemoryBudget budget;
    private final AtomicInteger undelivered = new AtomicInteger();
    private final AtomicLong undeliveredBytes = new AtomicLong();
    private final AtomicReference<@Nullable FailedDelivery> lastFailure = new AtomicReference<>();
    private final AtomicLong parked = new AtomicLong();
    private volatile Stage stage = Stage.STOPPED;

    /** Whether sets were left in the database for want of room, so that each delivery is a reason to look again. */
    private volatile boolean leftSome;

    private enum Stage {
        STOPPED,
        /** The sets that waited for this start are not yet in line, so new ones join them in the database. */
        CATCHING_UP,
        RUNNING
    }

    /**
     * What the handover needs of its store.
     *
     * @param wake told of each time at which a set will be available
     * @param background takes the sets that no sender has completed
     */
    public record Listener(
            LongConsumer wake, Effects background, Consumer<String> warnings, BooleanSupplier hasOtherNodes) {}

    private record FailedDelivery(UUID set, String why, long at) {}

    public Handover(
            String collector,
            RedeliveryPolicy policy,
            LeaseWriter leases,
            SetLoader loader,
            MemoryBudget budget,
            Listener listener) {
        this.collector = collector;
        this.policy = policy;
        this.leases = leases;
        this.loader = loader;
        this.budget = budget;
        this.listener = listener;
        order = new KeyOrder(collector, leases, loader.database());
    }

    /** Leases from before a stop are given back first, or their sets would overtake those that were given back during it. */
    public void start() {
        if (stage == Stage.STOPPED) {
            leases.giveBackUntried(this);
            stage = Stage.CATCHING_UP;
        }
    }

    /** From now on, sets that close or have not entered the route are left for any node that is delivering. */
    public synchronized void stop() {
        stage = Stage.STOPPED;
    }

    public boolean isDelivering() {
        return stage != Stage.STOPPED;
    }

    public boolean isCatchingUp() {
        return stage == Stage.CATCHING_UP;
    }

    synchronized void caughtUp() {
        stage = isCatchingUp() ? Stage.RUNNING : stage;
    }

    /** Whether this node should take on more sets than its senders complete. If not, it is woken when it should. */
    public boolean wantsMore() {
        leftSome = undelivered.get() >= MAX_UNDELIVERED;
        return !leftSome && isDelivering();
    }

    /** Stores a closed set whose entries have been written, and returns what to do once that has been committed. */
    public Consumer<Effects> close(Repository repository, UUID id, StoredContent content, boolean bySender) {
        ClosedRow row = ClosedRow.available(id, leases.now());
        if (stage != Stage.RUNNING) {
            repository.closed.insert(collector, row, content.manifest());
            return effects -> {
                Optional.ofNullable(content.inMemory()).ifPresent(ClosedSet::release);
                listener.wake().accept(0);
            };
        }
        Lease lease = new Lease(this, row, content);
        repository.closed.insert(collector, lease.row, content.manifest());
        return effects -> pass(lease, content, effects, hasRoom(0, lease.estimate, bySender));
    }

    public void park(Repository repository, UUID id, byte[] manifest, String why) {
        repository.closed.insert(collector, ClosedRow.parked(id, leases.now(), why), manifest);
    }

    /** Tells the collector of a lease that has been committed. The collector charges the budget for it. */
    void pass(Lease lease, StoredContent content, Effects effects, boolean hasRoom) {
        leases.hold(lease);
        undelivered.incrementAndGet();
        undeliveredBytes.addAndGet(lease.estimate);
        try {
            if (hasRoom) {
                effects.claimed(loader.outlineOf(content), lease);
            } else {
                lease.giveBack();
            }
        } catch (RuntimeException | Error unforeseen) {
            lease.refuse("it cannot be restored: " + unforeseen, policy.maxRecoveries());
        }
    }

    /**
     * Whether the budget has room for a set, beside the {@code planned} bytes of others that are being leased with it. A backlog
     * leaves half of the budget to senders. A collector with little under way may use the reserve, so that neither a large
     * set nor a full join elsewhere stops its deliveries.
     */
    boolean hasRoom(long planned, long bytes, boolean bySender) {
        long underWay = undeliveredBytes.get() + planned;
        long limit = budget.limit();
        long ceiling =
                underWay == 0 || underWay + bytes <= limit / 8 ? budget.withReserve() : bySender ? limit : limit / 2;
        boolean room = bytes == 0 || budget.held() + planned + bytes <= ceiling;
        leftSome = leftSome || !room;
        return room;
    }

    /** Restored sets may take more than they were expected to. No more are restored while that has used up the reserve. */
    boolean isOverdrawn() {
        return budget.held() > budget.withReserve() && undelivered.get() > 1;
    }

    void end(Lease lease) {
        if (lease.underWay) {
            discount(lease);
        }
        leases.end(lease);
        ClosedRow outcome = lease.outcome;
        if (outcome != null && policy.keepsOrder()) {
            order.released(lease.key, outcome);
        }
    }

    /** A set is through the route but not ended, so nothing will be written that wakes the search for more. */
    void makeWay(Lease lease) {
        discount(lease);
        if (leftSome) {
            listener.wake().accept(0);
        }
    }

    private void discount(Lease lease) {
        undelivered.decrementAndGet();
        undeliveredBytes.addAndGet(-lease.estimate);
    }

    void warn(SetKey key, UUID id, String why, boolean comesAgain) {
        String fate = comesAgain ? "will be delivered again: " : "is parked until it is replayed: ";
        listener.warnings().accept(key.describe() + " (id " + id + ") " + fate + why);
    }

    void noteFailedDelivery(Lease lease, String why) {
        lastFailure.set(new FailedDelivery(lease.row.id(), lease.key.describe() + ": " + why, leases.now()));
    }

    /** Learns of the sets that failed on other nodes, or before this one started. */
    public void seeRetried(List<ClosedTable.HeadedRow> retried) {
        if (policy.keepsOrder()) {
            retried.forEach(
                    set -> order.released(Manifest.Heading.of(set.head()).key(), set.row()));
        }
        order.forgetQuietKeys();
    }

    void noteDelivery() {
        lastFailure.set(null);
    }

    void noteWritten(@Nullable ClosedRow outcome) {
        Long again = outcome == null ? null : outcome.availableAt();
        if (outcome != null && again == null) {
            parked.incrementAndGet();
        }
        listener.wake().accept(leftSome ? 0 : Objects.requireNonNullElse(again, OpenSet.NEVER));
    }

    /** Why the last delivery failed, if none has succeeded since and its set may still come again. */
    public @Nullable String failure() {
        FailedDelivery last = lastFailure.get();
        return last == null || leases.now() - last.at() > 2 * RedeliveryPolicy.LONGEST_PAUSE ? null : last.why();
    }

    /** The parked sets of all nodes, as of the last count. */
    public long parked() {
        return parked.get();
    }

    /**
     * Call this just before counting the closed sets, and give the count to what it returns. A failure is forgotten if it had
     * been written before the count, and the count finds no set that has failed.
     */
    public Consumer<ClosedTable.ClosedCounts> counting() {
        FailedDelivery last = lastFailure.get();
        boolean isWritten = last != null && !leases.holds(last.set());
        return counts -> {
            parked.set(counts.parked());
            if (isWritten && counts.failed() == 0) {
                lastFailure.compareAndSet(last, null);
            }
        };
    }
}
