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
        Mark mark = Mark.on(exchange);
        Branch branch = begin(exchange, mark);
        AsyncCallback done = callback;
        if (branch != null) {
            mark = branch;
            done = sync -> {
                if (exchange instanceof PooledExchange && isTap(branch) && Failures.mayBeRetried(exchange)) {
                    awaitRetryOfPooledTap(branch, exchange, callback, sync);
                    return;
                }
                try {
                    leave(branch, exchange);
                } finally {
                    callback.done(sync);
                }
            };
        }
        return next.process(exchange, runs == null ? done : runs.enter(exchange, mark, done));
    }

    /** Puts the exchange on the branch that begins here. Null if it is in no run, or just goes on along its own branch. */
    @Nullable
    Branch begin(Exchange exchange, @Nullable Mark mark) {
        if (mark instanceof Branch current && !current.hasEnded()) {
            boolean retried = current.awaitsRetry && current.owner == this;
            if (retried) {
                current.awaitsRetry = false;
            }
            return retried ? current : null;
        }
        Branch branch = mark instanceof Handoff handoff ? redeem(handoff, exchange) : null;
        if (branch == null) {
            Branch sender = Mark.branchOf(mark);
            if (sender == null) {
                return null;
            }
            branch = sender.forkUnplanned(flow, false);
        }
        branch.owner = this;
        branch.outer = mark;
        TrackingState state = TrackingState.on(exchange);
        state.mark = branch;
        if (place == Place.ARM
                || (mark instanceof Handoff from && from.dynamicStep != null && !from.sendsOwnExchange())) {
            // A breaker before a fan-out rejected no branch's call.
            state.rejection = null;
        }
        return branch;
    }

    private @Nullable Branch redeem(Handoff handoff, Exchange copy) {
        Branch branch = handoff.redeem(id);
        if (branch == null && handoff.dynamicStep != null) {
            branch = handoff.parent.forkUnplanned(flow, true);
            handoff.dynamicStep.arrived(handoff, copy);
        }
        return branch;
    }

    private boolean isTap(Branch branch) {
        return place == Place.OTHER
                && branch.outer instanceof Handoff handoff
                && (handoff.dynamicStep == null || handoff.step.isTap());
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

    private void leave(Branch branch, Exchange exchange) {
        Handoff handoff = branch.outer instanceof Handoff from && Failures.hasFailed(exchange) ? from : null;
        boolean fromQueue = place == Place.QUEUE;
        boolean sendersOwn = handoff != null && handoff.sendsOwnExchange();
        if (handoff != null) {
            handoff.chosenRouteFailed = true;
            if (!fromQueue && !sendersOwn && Failures.mayBeRetried(exchange)) {
                branch.awaitsRetry = true;
                endAfterRetries(branch, exchange, handoff);
                return;
            }
        }
        Mark.put(exchange, branch.outer);
        branch.outer = null;
        if (handoff != null
                && fromQueue
                && (sendersOwn ? exchange.getException() != null : Failures.mayBeRetried(exchange))) {
            endUnlessSenderTakesOver(branch, BranchFailure.of(exchange, null), handoff);
        } else if (handoff != null && !fromQueue && sendersOwn && !handoff.isClosed()) {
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
