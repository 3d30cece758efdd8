package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.store.jdbc.sql.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.sql.EntryRow;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import io.github.camelcollect.internal.store.jdbc.sql.SetSize;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the closed sets of one collector from the database to its route.
 *
 * <p>A set is claimed in the commit that closes it, or else by the {@link Claimer}. Its messages are restored after that
 * commit, by the thread that asked for it, so that a large set delays nobody else. Two things bound this:
 *
 * <ul>
 *   <li>Order. Each claim takes its place behind the last of its key at the commit, and is passed on only after that one.
 *   <li>Memory. A set for which there is no room just now is given back, and one that can never fit is parked.
 * </ul>
 */
public final class Deliveries {
    /** How many sets a node takes on besides those that its senders complete. */
    static final int MAX_UNDELIVERED = 200;

    final String collector;
    final DeliveryPolicy policy;
    final AtomicInteger undelivered = new AtomicInteger();

    /** How much of the heap this collector's claimed sets take. */
    final AtomicLong heap = new AtomicLong();

    private final Leases leases;
    private final SetLoader loader;
    private final MemoryBudget budget;
    private final Listener listener;
    private final Map<SetKey, CompletableFuture<Boolean>> lastInLine = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable FailedDelivery> lastFailure = new AtomicReference<>();
    private final AtomicLong parked = new AtomicLong();

    private volatile long closed;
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
     * What the deliveries need of their store.
     *
     * @param wake told of each time at which a set will be available
     */
    public record Listener(LongConsumer wake, Consumer<String> warnings, BooleanSupplier hasOtherNodes) {}

    private record FailedDelivery(Claim claim, String why, long at) {}

    public Deliveries(
            String collector,
            DeliveryPolicy policy,
            Leases leases,
            SetLoader loader,
            MemoryBudget budget,
            Listener listener) {
        this.collector = collector;
        this.policy = policy;
        this.leases = leases;
        this.loader = loader;
        this.budget = budget;
        this.listener = listener;
    }

    /** Claims from before a stop are given back first, or they would overtake those that were given back during it. */
    public void start() {
        if (stage == Stage.STOPPED) {
            giveBackUntried();
            stage = Stage.CATCHING_UP;
        }
    }

    /** From now on, sets that close or have not entered the route are left for any node that is delivering. */
    public synchronized void stop() {
        stage = Stage.STOPPED;
    }

    public void giveBackUntried() {
        leases.giveBackUntried(this);
    }

    public boolean isDelivering() {
        return stage != Stage.STOPPED;
    }

    /** Whether this node should take on more sets than its senders complete. If not, it is woken when it should. */
    public boolean wantsMore() {
        leftSome = undelivered.get() >= MAX_UNDELIVERED;
        return !leftSome && isDelivering();
    }

    /** Stores a set whose entries have been written. {@code rows} may have only the heads of their contents. */
    public Report close(Repository repository, UUID id, SetKey key, byte[] manifest, List<EntryRow> rows) {
        SetSize size = SetSize.of(rows);
        return close(
                repository, id, key, manifest, size.bytes(), () -> {}, claim -> restoring(claim, manifest, size, rows));
    }

    /** Stores a set that is in memory already, and so needs no restoring. */
    public Report close(Repository repository, UUID id, ClosedSet set, byte[] manifest, long bytes) {
        return close(repository, id, set.key(), manifest, bytes, set::release, claim -> inLine(claim, () -> set));
    }

    public void park(Repository repository, UUID id, byte[] manifest, String why) {
        repository.insertClosed(collector, ClosedRow.parked(id, leases.now(), why), manifest);
    }

    /** Why the last delivery failed, if none has succeeded since and its set may still come again. */
    public @Nullable String failure() {
        FailedDelivery last = lastFailure.get();
        return last == null || leases.now() - last.at() > 2 * DeliveryPolicy.LONGEST_PAUSE ? null : last.why();
    }

    /** On all nodes, as of the last count. */
    public long parked() {
        return parked.get();
    }

    /** On all nodes, parked or not, as of the last count. */
    public long closed() {
        return closed;
    }

    /** Called just before the closed sets are counted. Returns what takes the count. */
    public Consumer<Repository.ClosedCounts> counting() {
        FailedDelivery last = lastFailure.get();
        boolean isWritten = last != null && !leases.holds(last.claim().row.id());
        return counts -> {
            parked.set(counts.parked());
            closed = counts.parked() + counts.undelivered();
            if (isWritten && counts.failed() == 0) {
                lastFailure.compareAndSet(last, null);
            }
        };
    }

    public boolean isCatchingUp() {
        return stage == Stage.CATCHING_UP;
    }

    synchronized void caughtUp() {
        stage = isCatchingUp() ? Stage.RUNNING : stage;
    }

    boolean isTooLarge(SetSize size) {
        return size.heap() > loader.maxHeap();
    }

    /**
     * Whether a set fits beside those that are claimed and {@code planned}. A backlog leaves half the room to senders, but a
     * set that needs more gets it when its collector has little else under way. Sets in memory, and those of other data
     * sources, take room too, but never the last eighth, so that a full join does not stop all deliveries.
     */
    boolean hasRoom(long planned, long bytes, boolean ofBacklog) {
        long most = budget.limit();
        boolean halved = ofBacklog && heap.get() + planned > most / 16;
        long restored = leases.heap.get() + planned + bytes;
        boolean room = restored <= (halved ? most / 2 : most)
                && (restored <= most / 8 || budget.held() + planned + bytes <= budget.withReserve());
        leftSome = leftSome || !room;
        return room;
    }

    void wakeBy(long time) {
        listener.wake().accept(time);
    }

    void warn(String text) {
        listener.warnings().accept(text);
    }

    void noteFailedDelivery(Claim claim, String why) {
        lastFailure.set(new FailedDelivery(claim, claim.key.describe() + ": " + why, leases.now()));
    }

    void noteDelivery() {
        lastFailure.set(null);
    }

    void noteWritten(@Nullable ClosedRow outcome) {
        Long again = outcome == null ? null : outcome.availableAt();
        if (outcome != null && again == null) {
            parked.incrementAndGet();
        }
        wakeBy(leftSome ? 0 : Objects.requireNonNullElse(again, OpenSet.NEVER));
    }

    /** With {@code keep=failures} a set has a row for each part, and not only for each message that it holds. */
    Claim claim(ClosedRow row, SetKey key, byte[] manifest, long bytes) {
        SetSize stored = new SetSize(Manifest.Heading.of(manifest).size(), bytes);
        return new Claim(row.claimedUntil(leases.now() + policy.lease()), key, stored.heap(), this, leases);
    }

    Report restoring(Claim claim, byte[] manifest, SetSize size, List<EntryRow> rows) {
        return inLine(claim, () -> {
            if (!isTooLarge(size) && !reserve(claim, size.heap())) {
                claim.giveBack();
                return null;
            }
            return restore(claim, () -> loader.load(claim.row.id(), manifest, size, rows, claim::weigh));
        });
    }

    private Report close(
            Repository repository,
            UUID id,
            SetKey key,
            byte[] manifest,
            long bytes,
            Runnable ifLeft,
            Function<Claim, Report> delivery) {
        ClosedRow row = ClosedRow.unclaimed(id, leases.now());
        if (stage != Stage.RUNNING) {
            repository.insertClosed(collector, row, manifest);
            return effects -> {
                ifLeft.run();
                wakeBy(0);
            };
        }
        Claim claim = claim(row, key, manifest, bytes);
        repository.insertClosed(collector, claim.row, manifest);
        return delivery.apply(claim);
    }

    private boolean reserve(Claim claim, long bytes) {
        synchronized (leases) {
            boolean room = hasRoom(0, bytes, leases.isPolling());
            claim.weigh(room ? bytes : 0);
            return room;
        }
    }

    private @Nullable ClosedSet restore(Claim claim, Supplier<ClosedSet> load) {
        try {
            return load.get();
        } catch (SetLoader.TooLargeException | OutOfMemoryError e) {
            claim.refuse(loader.tooLarge(), 0);
        } catch (SetLoader.UnreadableException e) {
            // Another node may have the class that this one lacks.
            claim.refuse(
                    "it cannot be restored: " + e.getMessage(),
                    listener.hasOtherNodes().getAsBoolean() ? policy.maxRecoveries() : 0);
        } catch (CollectException databaseDown) {
            claim.giveBack();
        }
        return null;
    }

    private Report inLine(Claim claim, Supplier<@Nullable ClosedSet> source) {
        return new Report() {
            private final CompletableFuture<Boolean> passedOn = new CompletableFuture<>();
            private @Nullable CompletableFuture<Boolean> ahead;

            @Override
            public void committed() {
                leases.hold(claim);
                ahead = lastInLine.put(claim.key, passedOn);
            }

            @Override
            public void tell(Effects effects) {
                try {
                    ClosedSet set = source.get();
                    if (ahead != null) {
                        ahead.join();
                    }
                    if (set != null) {
                        effects.claimed(set, claim);
                    }
                } catch (RuntimeException | Error unforeseen) {
                    claim.refuse(unforeseen.toString(), policy.maxRecoveries());
                } finally {
                    lastInLine.remove(claim.key, passedOn);
                    passedOn.complete(true);
                }
            }
        };
    }
}
