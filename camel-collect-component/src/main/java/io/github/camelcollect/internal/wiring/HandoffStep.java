package io.github.camelcollect.internal.wiring;

import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;

/**
 * Around a step that sends copies of the exchange to places that the routes name.
 *
 * @param copiesMayComeLater whether a copy can get to its door after the step has returned
 */
record HandoffStep(List<Handoff.Door> doors, boolean copiesMayComeLater) implements Hook.Around {
    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch branch = Mark.branchOf(mark);
        if (branch == null) {
            return next.process(exchange, callback);
        }
        boolean failedBefore = Failure.befell(exchange);
        Handoff handoff = new Handoff(branch, doors, null, exchange);
        Mark.put(exchange, handoff);
        return next.process(exchange, Hook.before(callback, () -> {
            Mark.put(exchange, mark);
            // With stopOnException, an arm that fails or stops keeps the others from starting.
            boolean brokeOff = (!failedBefore && Failure.befell(exchange)) || exchange.isRouteStop();
            handoff.close(exchange, copiesMayComeLater && !brokeOff);
        }));
    }
}
