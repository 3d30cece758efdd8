package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.Timing;
import io.github.camelcollect.internal.route.plan.Flow;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.PooledExchange;
import org.jspecify.annotations.Nullable;

/**
 * Around a route or a multicast's arm. A copy that another step sent here begins its branch, and ends it on the way back.
 *
 * <p>An exception on the way back need not be the end. In {@code multicast().to("direct:a")}, where {@code a} has no error
 * handler, the multicast's own handler may send the same copy in again. So the branch stays on the exchange, and ends when
 * that exchange is done, unless it comes back here first.
 *
 * @param id what the sender's {@link Handoff} knows this place by
 *
 */
record BranchHook(String id, Flow flow, Place place) implements Hook.Around {

    enum Place {
        ARM,
        /** A route that takes copies from a queue. */
        QUEUE,
        OTHER
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Branch branch = begin(exchange, Mark.on(exchange));
        if (branch == null) {
            return next.process(exchange, callback);
        }
        if (exchange instanceof PooledExchange && isTap(branch)) {
            return processPooledTap(branch, exchange, callback, next);
        }
        return next.process(exchange, Hook.before(callback, () -> leave(branch, exchange)));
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
                || (mark instanceof Handoff from && from.dynamicStep != null && from.dynamicStep.sendsCopies())) {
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
                && (handoff.dynamicStep == null || handoff.dynamicStep.isTap());
    }

    /**
     * Camel may never end the unit of work of a pooled copy, and nobody waits for a tap. So a failure counts once this
     * thread has run the tap's error handler, and that has not come back here.
     */
    private boolean processPooledTap(Branch branch, Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        return next.process(exchange, sync -> {
            if (!Failures.mayBeRetried(exchange)) {
                Hook.before(callback, () -> leave(branch, exchange)).done(sync);
                return;
            }
            Failure failure = Failure.of(exchange, null);
            CamelContext context = exchange.getContext();
            branch.awaitsRetry = true;
            callback.done(sync);
            Timing.runQueuedWhile(context, () -> branch.awaitsRetry);
            if (branch.awaitsRetry) {
                branch.end(failure);
            }
        });
    }

    private void leave(Branch branch, Exchange exchange) {

        Handoff handoff = branch.outer instanceof Handoff from && Failures.hasFailed(exchange) ? from : null;
        boolean fromQueue = place == Place.QUEUE;
        // The exchange of a toD or a slip is the sender's own, or else gives the sender its exception.
        boolean sendersOwn = handoff != null && handoff.dynamicStep != null && !handoff.dynamicStep.sendsCopies();
        if (handoff != null) {
            handoff.chosenRouteFailed = true;
        }
        if (handoff != null && !fromQueue && !sendersOwn && Failures.mayBeRetried(exchange)) {
            branch.awaitsRetry = true;
            endAfterRetries(branch, exchange, handoff);
            return;
        }
        Mark.put(exchange, branch.outer);
        branch.outer = null;
        if (handoff != null
                && fromQueue
                && (sendersOwn ? exchange.getException() != null : Failures.mayBeRetried(exchange))) {
            endUnlessSenderTakesOver(branch, Failure.of(exchange, null), handoff);
        } else if (handoff != null && !fromQueue && sendersOwn && !handoff.isClosed()) {
            handoff.parent.absorb(branch);
        } else {
            branch.endAs(exchange);
        }
    }

    /** A sender that waits for the reply gets the exception, to retry or catch as its own. */
    private static void endUnlessSenderTakesOver(Branch branch, Failure failure, Handoff handoff) {
        boolean senderInStep = handoff.atClose(sender -> {
            DynamicHook dynamicStep = handoff.dynamicStep;
            if (sender.getException() == failure.cause() && (dynamicStep == null || !dynamicStep.sendsCopies())) {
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
        boolean shared = handoff.sharesUnitOfWork;
        if (shared || exchange instanceof PooledExchange) {
            // A shared unit of work ends too late to tell of this copy, and a pooled copy's may never end.
            // If a retry succeeds, that end comes first.
            Failure failure = Failure.of(exchange, null);
            if (!handoff.atClose(sender -> branch.end(failure))) {
                branch.end(failure);
            }
        }
        if (!shared) {
            Completions.atOwnEnd(exchange, branch::endAs);
        }
    }
}
