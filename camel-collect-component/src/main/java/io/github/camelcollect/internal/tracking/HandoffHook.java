package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;

/**
 * Around a step that sends copies of the exchange to places that the routes name.
 *
 */
record HandoffHook(List<Handoff.Destination> destinations, Missing missing, boolean sharesUnitOfWork)
        implements Hook.Around {
    /** What has become of the copies that have not turned up when the step returns. */
    enum Missing {
        NEVER_SENT,
        ON_THEIR_WAY,
        /** Back in Camel's pool, where the garbage collector does not find them. */
        RECYCLED
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch branch = Mark.branchOf(mark);
        if (branch == null) {
            return next.process(exchange, callback);
        }
        boolean failedBefore = Failures.hasFailed(exchange);
        Handoff handoff = new Handoff(branch, sharesUnitOfWork, null, null);
        handoff.forkFor(destinations);
        Mark.put(exchange, handoff);
        return next.process(exchange, Hook.before(callback, () -> {
            TrackingState state = TrackingState.on(exchange);
            state.mark = mark;
            // A copy has taken any rejection along to its wire.
            state.rejection = null;
            // With stopOnException, an arm that fails or stops keeps the others from starting.
            boolean brokeOff = (!failedBefore && Failures.hasFailed(exchange)) || exchange.isRouteStop();
            if (missing == Missing.RECYCLED && !brokeOff) {
                handoff.failUnredeemed(Failure::recycled);
            }
            handoff.close(exchange, missing == Missing.ON_THEIR_WAY && !brokeOff);
        }));
    }
}
