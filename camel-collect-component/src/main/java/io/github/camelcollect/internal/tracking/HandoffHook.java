package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Step;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;

/**
 * Around a step that sends copies of the exchange to places that the routes name.
 *
 * @param sendsAhead whether the step may return while its copies are still in a queue, or waiting for a thread
 */
record HandoffHook(Step step, List<Handoff.Destination> destinations, boolean sendsAhead) implements Hook.Around {
    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch branch = Mark.branchOf(mark);
        if (branch == null) {
            return next.process(exchange, callback);
        }
        boolean failedBefore = Failures.hasFailed(exchange);
        long startTime = step.startTime();
        Handoff handoff = new Handoff(branch, step, null, null);
        handoff.forkFor(destinations);
        Mark.put(exchange, handoff);
        return next.process(exchange, Hook.before(callback, () -> {
            TrackingState state = TrackingState.on(exchange);
            state.mark = mark;
            // A copy has taken any rejection along to its wire.
            state.rejection = null;
            if (step.hasTimedOut(startTime)) {
                handoff.tickets.failAll(BranchFailure::notStarted);
            }
            // With stopOnException, an arm that fails or stops keeps the others from starting.
            boolean brokeOff = (!failedBefore && Failures.hasFailed(exchange)) || exchange.isRouteStop();
            handoff.close(exchange, sendsAhead && !brokeOff);
        }));
    }
}
