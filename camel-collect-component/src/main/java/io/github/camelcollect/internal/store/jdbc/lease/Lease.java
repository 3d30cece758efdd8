package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.store.jdbc.rows.ClosedRow;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import io.github.camelcollect.internal.store.jdbc.sql.RouteConnection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * This node's right to deliver one closed set. The set's messages stay in the database, or as the bytes that its commit had at
 * hand, until its turn comes.
 *
 * <pre>
 * WAITING  --open-->              IN_ROUTE  --finish-->  ENDED   deleted, or retried or parked after noteFailure
 * WAITING  --giveBack-->          ENDED                          available at once, and the attempt does not count
 * WAITING  --cannot be restored-> ENDED                          retried or parked
 * </pre>
 *
 * The {@link LeaseWriter} renews the lease until it has written that outcome.
 *
 * <p>A route's transaction changes the row's token, if that is still the one it expects. A whole set gets {@link ClosedRow#DELIVERED},
 * and each part that {@code bisect} gets through adds one. Say the token is 70, and the first half commits but the answer is lost. The
 * row then has 71, so the next attempt, which expects 70, cannot write those messages again.
 */
final class Lease implements SetLease {
    private static final int MAX_ERROR_LENGTH = 1000;

    final Handover owner;

    /** The row as this node leased it. */
    final ClosedRow row;

    final SetKey key;

    /** Roughly how much there is to delete. */
    final long storedBytes;

    /** The messages, if they are in the set's own row. Deleting that row then leaves nothing behind. */
    private final @Nullable List<EntryRow> inline;

    /** How much of the heap the set is expected to take. */
    final long estimate;

    /** The end of the lease, or 0 once another node has the set. */
    volatile long until;

    /** What the row is to become, or null to delete it. */
    volatile @Nullable ClosedRow outcome;

    /** What else is to be written with the outcome. */
    private volatile Consumer<Repository> alsoWrite = repository -> {};

    /** Let go once the set has been opened. */
    private volatile @Nullable StoredContent content;

    /** Whether it counts among the sets that this node has taken on and not yet delivered. */
    volatile boolean underWay = true;

    /** How many parts of the set are known to have left in transactions of the route. */
    private final AtomicInteger partsGone = new AtomicInteger();

    private volatile boolean mayHaveLeftInRoute;
    private volatile long heap;
    private volatile Stage stage = Stage.WAITING;

    private enum Stage {
        WAITING,
        IN_ROUTE,
        ENDED
    }

    Lease(Handover owner, ClosedRow available, StoredContent content) {
        this.owner = owner;
        this.content = content;
        until = owner.leases.now() + owner.policy.lease();
        row = available.leasedUntil(until, Ids.token());
        Manifest.Heading heading = Manifest.Heading.of(content.manifest());
        key = heading.key();
        // With keep=failures a set has a row for each part, and not only for each message that it holds.
        storedBytes = new SetSize(heading.size(), content.size().bytes()).heap();
        inline = content.isInline() ? content.atHand() : null;

        estimate = content.inMemory() == null ? owner.loader.heapFor(content.size()) : 0;
        heap = estimate;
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
    public long heapBytes() {
        return heap;
    }

    @Override
    public @Nullable ClosedSet open() {
        StoredContent stored = content;
        content = null;
        if (stored == null || !mayStart() || !isInTurn()) {
            return null;
        }
        ClosedSet set = stored.inMemory() != null ? stored.inMemory() : restore(stored);
        return set != null && mayStart() && advance(Stage.WAITING, Stage.IN_ROUTE) ? set : null;
    }

    private boolean isInTurn() {
        try {
            long turn = owner.order.turnOf(this);
            if (turn != 0) {
                giveBackUntil(turn);
            }
            return turn == 0;
        } catch (CollectException databaseDown) {
            return false;
        }
    }

    boolean isWaiting() {
        return stage == Stage.WAITING;
    }

    private boolean mayStart() {
        return stage == Stage.WAITING && owner.isDelivering() && owner.leases.isSafe(this);
    }

    private @Nullable ClosedSet restore(StoredContent stored) {
        try {
            return owner.isOverdrawn() ? null : owner.loader.load(row.id(), stored, bytes -> heap = bytes);
        } catch (SetLoader.UnrestorableException e) {
            // Another node may have the class that this one lacks.
            boolean triesAgain = !e.isTooLarge && owner.listener.hasOtherNodes().getAsBoolean();
            refuse(String.valueOf(e.getMessage()), triesAgain ? owner.policy.maxRecoveries() : 0);
        } catch (CollectException databaseDown) {
            giveBack();
        }
        return null;
    }

    @Override
    public void noteFailure(String why, boolean mayPassLater) {
        if (mayPassLater) {
            owner.noteFailedDelivery(this, LogText.printable(why, MAX_ERROR_LENGTH));
        }
        fail(why, mayPassLater ? owner.policy.maxRedeliveries() : 0);
    }

    @Override
    public Removal removal(ClosedSet batch, List<Entry> left) {
        mayHaveLeftInRoute = true;
        long token = row.token() + partsGone.get();
        return new Removal() {
            @Override
            public void lock(DataSource transaction) {
                new RouteConnection(transaction).lock(row.id(), token);
            }

            @Override
            public boolean write(DataSource transaction) {
                RouteConnection route = new RouteConnection(transaction);
                return left.isEmpty()
                        ? route.markDelivered(row.id(), token)
                        : route.keepOnly(manifestOf(batch, left), row.id(), token);
            }

            @Override
            public void committed() {
                partsGone.incrementAndGet();
            }
        };
    }

    /** Whether no other node has taken the set. One more part than is known of may have committed. */
    boolean owns(ClosedRow found) {
        long parts = found.token() - row.token();
        return found.token() == ClosedRow.DELIVERED || (parts >= 0 && parts <= partsGone.get() + 1);
    }

    /** What the route's transaction has committed stands, even if the route was told that it had failed. */
    void writeOutcome(Repository repository, ClosedRow found) {
        ClosedRow next = outcome;
        if (next == null || found.token() == ClosedRow.DELIVERED) {
            delete(repository);
            return;
        }
        repository.closed.update(next);
        if (found.token() == row.token() + partsGone.get()) {
            alsoWrite.accept(repository);
        }
    }

    /** Whether all that is left to do is to delete one row, which no transaction of the route has touched. */
    boolean isSimplyDelivered() {
        return outcome == null && inline != null && !mayHaveLeftInRoute;
    }

    void delete(Repository repository) {
        if (inline == null) {
            repository.closed.delete(row.id(), storedBytes);
        } else {
            repository.closed.delete(row.id());
        }
    }

    /** In a batch, a message's slot is its index. */
    private byte[] manifestOf(ClosedSet batch, List<Entry> left) {
        Set<Long> slots = left.stream().map(entry -> (long) entry.index()).collect(Collectors.toSet());
        return Manifest.write(
                batch.part(left),
                entry -> (long) entry.index(),
                inline == null
                        ? null
                        : inline.stream()
                                .filter(each -> slots.contains(each.slot()))
                                .toList());
    }

    @Override
    public void keepOnly(ClosedSet batch, List<Entry> left) {
        byte[] manifest = manifestOf(batch, left);
        Set<Integer> through =
                batch.entries().stream().map(Entry::index).collect(Collectors.toCollection(HashSet::new));
        left.forEach(entry -> through.remove(entry.index()));
        alsoWrite = repository -> {
            repository.closed.updateManifest(row.id(), manifest);
            through.forEach(slot -> repository.entries.writes().delete(row.id(), slot));
        };
    }

    @Override
    public synchronized void leftRoute() {
        if (stage == Stage.IN_ROUTE && underWay) {
            underWay = false;
            owner.makeWay(this);
        }
    }

    @Override
    public synchronized void finish() {
        if (outcome == null) {
            owner.noteDelivery();
        }
        if (advance(Stage.WAITING, Stage.ENDED) || advance(Stage.IN_ROUTE, Stage.ENDED)) {
            owner.end(this);
        }
    }

    /** The set keeps its place among those that wait. */
    @Override
    public void giveBack() {
        giveBackUntil(row.closedAt());
    }

    /** This is one step, or a restart could find the lease neither waiting nor ended, and deliver the sets behind it first. */
    private synchronized void giveBackUntil(long time) {
        if (advance(Stage.WAITING, Stage.ENDED)) {
            outcome = row.released(time, row.attempts() - 1, row.error());
            owner.end(this);
        }
    }

    /** Ends the lease with a failure, though the set has not entered the route. */
    synchronized void refuse(String why, int maxRedeliveries) {
        if (advance(Stage.WAITING, Stage.ENDED)) {
            fail(why, maxRedeliveries);
            owner.end(this);
        }
    }

    private void fail(String cause, int maxRedeliveries) {
        String why = LogText.printable(cause, MAX_ERROR_LENGTH);
        boolean again = row.attempts() <= maxRedeliveries;
        outcome = row.released(
                again ? owner.leases.now() + RedeliveryPolicy.pauseAfter(row.attempts()) : null, row.attempts(), why);
        owner.warn(key, row.id(), why, again);
    }

    private synchronized boolean advance(Stage from, Stage to) {
        boolean allowed = stage == from;
        stage = allowed ? to : stage;
        return allowed;
    }
}
