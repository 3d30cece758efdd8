package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Completions;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** What tracking knows of an exchange that is being sent to a collector. */
public sealed interface SendContext permits Part, BranchSend {

    /** Null for an exchange that is in no run. */
    static @Nullable SendContext of(Exchange exchange, TrackingListener collector) {
        TrackingState state = TrackingState.of(exchange);
        if (state == null) {
            return null;
        }
        if (state.mark instanceof Part part && part.goesStraightTo(collector, exchange)) {
            return part;
        }
        // A wire tap straight into a collector has no route at whose entry its branch could begin.
        Branch tapped = state.mark instanceof Handoff handoff ? handoff.redeem(HookPlanner.TAPPED_WIRE) : null;
        if (tapped != null) {
            state.mark = tapped;
            Completions.atOwnEnd(exchange, tapped::endAs);
        }
        Branch branch = Mark.branchOf(state.mark);
        return branch == null ? null : new BranchSend(exchange, collector, state, branch, branch.run.setAt(collector));
    }

    /** Whether a dynamic step is making this send, and not the error handler of one of its recipients. */
    default boolean isInDynamicStep() {
        return false;
    }

    /** The key of the set of the nearest run or split that has one at this collector; null if none has. */
    @Nullable
    TrackedKey key();

    int partIndex();

    int partCount();

    /** Why this message is no answer, if an open circuit breaker rejected its call. Only the first wire after it is told. */
    default @Nullable Throwable takeRejection() {
        return null;
    }

    /** The slot needs no more from this run. An {@code auto} collector's one slot has the id 0. */
    void delivered(int wireId);

    /** The exchange waits for the reply of its run's set. A part never does. */
    default void awaitsReply() {}

    /** Lets a failed exchange speak for the slots that it owes. False if it owes none. */
    boolean report();
}
