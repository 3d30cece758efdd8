package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Receipt;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.store.jdbc.sql.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** This node's hold on one closed set. */
final class Claim implements Receipt {
    private static final int MAX_ERROR_LENGTH = 1000;

    /** As it was claimed. */
    final ClosedRow row;

    final SetKey key;
    final Deliveries owner;

    /** Roughly how much there is to delete. */
    final long storedBytes;

    /** The end of the lease; 0 once another node has the set. */
    volatile long until;

    /** What the row is to become; null to delete it. */
    volatile @Nullable ClosedRow outcome;

    /** What else is to be written with the outcome. */
    volatile Consumer<Repository> alsoWrite = repository -> {};

    private final Leases leases;

    private Stage stage = Stage.WAITING;
    private long heap;

    private enum Stage {
        WAITING,
        IN_ROUTE,
        ENDED
    }

    Claim(ClosedRow row, SetKey key, long storedBytes, Deliveries owner, Leases leases) {
        this.row = row;
        this.key = key;
        this.storedBytes = storedBytes;
        this.owner = owner;
        this.leases = leases;
        until = Objects.requireNonNull(row.availableAt());
    }

    @Override
    public String id() {
        return row.id().toString();
    }

    @Override
    public boolean isRedelivered() {
        return row.attempts() > 1 || row.error() != null;
    }

    @Override
    public boolean isStillHeld() {
        return owner.isDelivering() && leases.isSafe(this) && advance(Stage.WAITING, Stage.IN_ROUTE);
    }

    @Override
    public void noteFailure(String why, boolean mayPassLater) {
        if (mayPassLater) {
            owner.noteFailedDelivery(this, LogText.printable(why, MAX_ERROR_LENGTH));
        }
        fail(why, mayPassLater ? owner.policy.maxRedeliveries() : 0);
    }

    /** In a batch, a message's slot is its index. */
    @Override
    public void keepOnly(ClosedSet batch, List<Entry> left) {
        byte[] manifest = Manifest.write(batch.part(left), entry -> (long) entry.index());
        Set<Entry> kept = new HashSet<>(left);
        int[] through = batch.entries().stream()
                .filter(entry -> !kept.contains(entry))
                .mapToInt(Entry::index)
                .toArray();
        alsoWrite = repository -> {
            repository.updateManifest(row.id(), manifest);
            IntStream.of(through).forEach(slot -> repository.entries().delete(row.id(), slot));
        };
    }

    @Override
    public synchronized long heapBytes() {
        return heap;
    }

    @Override
    public void finish() {
        if (outcome == null) {
            owner.noteDelivery();
        }
        if (advance(Stage.WAITING, Stage.ENDED) || advance(Stage.IN_ROUTE, Stage.ENDED)) {
            end();
        }
    }

    /** In one step, or a restart would find this neither waiting nor ended, and deliver the sets behind it first. */
    @Override
    public synchronized void giveBack() {
        if (advance(Stage.WAITING, Stage.ENDED)) {
            // It keeps its place among the sets that wait.
            outcome = row.released(row.closedAt(), row.attempts() - 1, row.error());
            end();
        }
    }

    /** Ends the claim without the set having entered the route. */
    void refuse(String why, int maxRedeliveries) {
        fail(why, maxRedeliveries);
        finish();
    }

    /** Notes how much of the heap the set takes, until the claim ends. */
    synchronized void weigh(long bytes) {
        long taken = stage == Stage.ENDED ? 0 : bytes;
        leases.heap.addAndGet(taken - heap);
        owner.heap.addAndGet(taken - heap);
        heap = taken;
    }

    void warn(String why, boolean comesAgain) {
        owner.warn(key.describe() + " (id " + id() + ") "
                + (comesAgain ? "will be delivered again: " : "is parked until it is replayed: ") + why);
    }

    private void fail(String cause, int maxRedeliveries) {
        String why = LogText.printable(cause, MAX_ERROR_LENGTH);
        boolean again = row.attempts() <= maxRedeliveries;
        outcome = row.released(
                again ? leases.now() + DeliveryPolicy.pauseAfter(row.attempts()) : null, row.attempts(), why);
        warn(why, again);
    }

    private synchronized boolean advance(Stage from, Stage to) {
        boolean allowed = stage == from;
        stage = allowed ? to : stage;
        return allowed;
    }

    private void end() {
        weigh(0);
        owner.undelivered.decrementAndGet();
        leases.end(this);
    }
}
