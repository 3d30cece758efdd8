package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Flow;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.PooledExchange;
import org.apache.camel.spi.ReactiveExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Around a route or a multicast's arm. A copy that another step sent here begins its branch, and ends it on the way back.
 *
 * <p>An exception on the way back need not be the end. In {@code multicast().to("direct:a")}, where {@code a} has no error
 * handler, the multicast's own handler may send the same copy in again. So the branch stays on the exchange, and ends when
 * that exchange is done, unless it comes back here first.
 *
 * @param id what the sender's {@link Handoff} knows this place by
 * @param runs for a route, what starts a run there once the exchange is on its branch
 */
record BranchHook(
        String id, Flow flow, Place place, @Nullable ScopeHook runs) implements Hook.Around {

    enum Place {
        ARM,
        /** A route that takes copies from a queue. */
        QUEUE,
        OTHER
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        TrackingState state = TrackingState.on(exchange);
        Branch branch = begin(exchange, state, state.begunMark());
        AsyncCallback done = branch == null ? callback : sync -> leave(branch, exchange, callback, sync);
        return next.process(exchange, runs == null ? done : runs.enter(exchange, state, done));
    }

    /** Puts the exchange on the branch that begins here. Null if it is in no run, or just goes on along its own branch. */
    @Nullable
    Branch begin(Exchange exchange, TrackingState state, @Nullable Mark mark) {
        if (mark instanceof Branch current && !current.hasEnded()) {
            if (current.owner != this || !current.awaitsRetry) {
                return null;
            }
            current.awaitsRetry = false;
            return current;
        }
        Branch sender = Mark.branchOf(mark);
        if (sender == null) {
            return null;
        }
        Branch branch = mark instanceof Handoff handoff ? handoff.redeem(id) : null;
        DynamicHandoff dynamic = mark instanceof DynamicHandoff handoff ? handoff : null;
        if (branch == null) {
            branch = sender.forkUnplanned(flow, dynamic != null);
            if (dynamic != null) {
                dynamic.arrived(exchange);
            }
        }
        branch.owner = this;
        branch.outer = mark;
        state.mark = branch;
        if (place == Place.ARM || (dynamic != null && !dynamic.sendsOwnExchange())) {
            // A breaker before a fan-out rejected no branch's call.
            state.rejection = null;
        }
        return branch;
    }

    private void leave(Branch branch, Exchange exchange, AsyncCallback callback, boolean sync) {
        Handoff failedIn = Failures.hasFailed(exchange) && branch.outer instanceof Handoff from ? from : null;
        if (failedIn != null && isPooledTap(exchange, failedIn) && Failures.mayBeRetried(exchange)) {
            awaitRetryOfPooledTap(branch, exchange, callback, sync);
            return;
        }
        try {
            if (failedIn == null) {
                branch.takeOff(exchange);
                branch.endAs(exchange);
            } else {
                leaveFailed(branch, exchange, failedIn);
            }
        } finally {
            callback.done(sync);
        }
    }

    private boolean isPooledTap(Exchange exchange, Handoff handoff) {
        return exchange instanceof PooledExchange
                && place == Place.OTHER
                && (!(handoff instanceof DynamicHandoff) || handoff.step.isTap());
    }

    /**
     * Camel may never end the unit of work of a pooled copy, and nobody waits for a tap. So a failure counts once this
     * thread has run the tap's error handler, and that has not come back here.
     */
    private static void awaitRetryOfPooledTap(Branch branch, Exchange exchange, AsyncCallback callback, boolean sync) {
        BranchFailure failure = BranchFailure.of(exchange, null);
        ReactiveExecutor executor =
                exchange.getContext().getCamelContextExtension().getReactiveExecutor();
        branch.awaitsRetry = true;
        callback.done(sync);
        while (branch.awaitsRetry) {
            if (!executor.executeFromQueue()) {
                branch.end(failure);
                return;
            }
        }
    }

    private void leaveFailed(Branch branch, Exchange exchange, Handoff handoff) {
        boolean fromQueue = place == Place.QUEUE;
        boolean sendersOwn = false;
        if (handoff instanceof DynamicHandoff dynamic) {
            dynamic.chosenRouteFailed = true;
            sendersOwn = dynamic.sendsOwnExchange();
        }
        if (!fromQueue && !sendersOwn && Failures.mayBeRetried(exchange)) {
            branch.awaitsRetry = true;
            endAfterRetries(branch, exchange, handoff);
            return;
        }
        branch.takeOff(exchange);
        if (fromQueue && (sendersOwn ? exchange.getException() != null : Failures.mayBeRetried(exchange))) {
            endUnlessSenderTakesOver(branch, BranchFailure.of(exchange, null), handoff);
        } else if (!fromQueue && sendersOwn && !handoff.isClosed()) {
            handoff.parent.absorb(branch);
        } else {
            branch.endAs(exchange);
        }
    }

    /** A sender that waits for the reply gets the exception, to retry or catch as its own. */
    private static void endUnlessSenderTakesOver(Branch branch, BranchFailure failure, Handoff handoff) {
        boolean senderInStep = handoff.atClose(sender -> {
            if (sender.getException() == failure.cause() && !handoff.step.is(Step.Trait.COPIES)) {
                handoff.parent.absorb(branch);
            } else {
                branch.end(failure);
            }
        });
        if (!senderInStep) {
            branch.end(failure);
        }
    }

    private static void endAfterRetries(Branch branch, Exchange exchange, Handoff handoff) {
        boolean shared = handoff.step.is(Step.Trait.SHARES_UNIT_OF_WORK);
        if (shared || exchange instanceof PooledExchange) {
            // A shared unit of work ends too late to tell of this copy, and a pooled copy's may never end.
            // If a retry succeeds, that end comes first.
            BranchFailure failure = BranchFailure.of(exchange, null);
            if (!handoff.atClose(sender -> branch.end(failure))) {
                branch.end(failure);
            }
        }
        if (!shared) {
            Completions.atOwnEnd(exchange, branch::endAs);
        }
    }
}
