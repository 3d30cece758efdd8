package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.camel.Suspension;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.plan.Target;
import io.github.camelcollect.internal.source.SourceReading;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The key of the set that one run or one split makes at one collector. It lets the run go on from there. */
public final class TrackedKey extends RunKey {

    private final @Nullable RouteOutline consumer;
    private final @Nullable SourceReading reading;
    /** The branch that goes on with the set, until the set has left; null if there is nowhere to go. */
    private volatile @Nullable Branch onward;

    private volatile @Nullable CollectorFullException refusal;
    private volatile boolean offThread;

    /** Null until the set has closed and is on its way to the route. It completes with the failure, if there is one. */
    private volatile @Nullable CompletableFuture<@Nullable Exception> through;

    TrackedKey(
            String id,
            long startedAt,
            String path,
            Target target,
            @Nullable Branch onward,
            @Nullable SourceReading reading) {
        super(id, startedAt, path, target.roster());
        this.reading = reading;
        this.consumer = target.consumer();
        this.onward = onward;
    }

    /** Whether the run goes on from this set to other collectors. */
    public boolean goesOn() {
        return onward != null;
    }

    /** Makes the exchange that carries the set through the collector's route a part of the run. */
    public void continueOn(Exchange outgoing) {
        Branch branch = goesOn() ? takeOnward() : null;
        if (branch != null && consumer != null) {
            Mark.put(outgoing, Handoff.of(branch, consumer.name()));
        }
    }

    /** A set that is not stored comes again only with the record of its run, so a stored collector further on knows it by that. */
    public void handReadingTo(Exchange outgoing) {
        if (reading != null) {
            reading.putOn(outgoing);
        }
    }

    /** The set will not be sent. Collectors further on see their wire fail for that cause, or without one as skipped. */
    public void abandon(@Nullable Throwable cause) {
        Branch branch = takeOnward();
        if (branch != null) {
            branch.end(cause == null ? null : BranchFailure.causedBy(cause));
        }
    }

    /** Whether the thread that settles this set must not run the collector's route, as it may be in a transaction. */
    public boolean leavesOffThread() {
        return offThread;
    }

    /** Why the collector had no room for this set, if it had none. The rest of the run is then refused as well. */
    public @Nullable CollectorFullException refusal() {
        return refusal;
    }

    public void refuse(CollectorFullException why) {
        refusal = why;
    }

    /** The set has closed, and is not stored. Its run does not end before {@link #wentThrough}. */
    public void goesThrough() {
        through = new CompletableFuture<>();
    }

    public void wentThrough(@Nullable Exception failure) {
        CompletableFuture<@Nullable Exception> outcome = through;
        if (outcome != null) {
            outcome.complete(failure);
        }
    }

    /**
     * A run answers for its own set. If that has left, the run goes on only once it is through the route, and fails if it failed. So a
     * broker rolls back and a caller gets the error.
     *
     * @return what to call in place of {@code callback}
     */
    AsyncCallback before(AsyncCallback callback, Exchange exchange) {
        CompletableFuture<@Nullable Exception> outcome = through;
        return outcome == null || (outcome.isDone() && outcome.join() == null)
                ? callback
                : sync -> Suspension.resumeAfter(outcome, exchange, callback);
    }

    void leaveOffThread() {
        offThread = true;
    }

    /** Gives the set to a nested run, which goes on from it by this branch. False if the set has left. */
    synchronized boolean passTo(@Nullable Branch theirs) {
        onward = hasLeft() ? onward : theirs;
        return !hasLeft();
    }

    private synchronized @Nullable Branch takeOnward() {
        Branch taken = onward;
        onward = null;
        return taken;
    }
}
