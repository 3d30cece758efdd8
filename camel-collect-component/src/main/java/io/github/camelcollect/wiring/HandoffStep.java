package io.github.camelcollect.wiring;

import java.util.ArrayList;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;

/**
 * Around a step that sends copies of the exchange, or sends it we know not where.
 *
 * @param copiesMayComeLater whether a copy can get to its door after the step has returned
 * @param dynamic whether the step is, or fans out to, a dynamic one
 * @param doorKeys for a dynamic step, the endpoint behind each door
 */
record HandoffStep(
        Step step, List<Handoff.Door> doors, List<String> doorKeys, boolean copiesMayComeLater, boolean dynamic)
        implements Hook.Around {

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch branch = Mark.branchOf(mark);
        if (branch == null) {
            return next.process(exchange, callback);
        }
        if (dynamic) {
            branch.run.dynamic = true;
        }
        boolean dynamicStep = step.kind == Step.Kind.DYNAMIC;
        Handoff handoff = new Handoff(
                branch, dynamicStep ? doorsFor(exchange) : doors, dynamicStep ? step : null, exchange.getUnitOfWork());
        Mark.put(exchange, handoff);
        return next.process(exchange, Hook.before(callback, () -> {
            Mark.put(exchange, mark);
            // A dynamic step that failed may have queued copies for its other recipients all the same.
            handoff.close(copiesMayComeLater && (!Failure.befell(exchange) || step.is(Step.Trait.COPIES)));
        }));
    }

    private List<Handoff.Door> doorsFor(Exchange exchange) {
        List<Handoff.Door> named = new ArrayList<>();
        for (int i = 0; i < doors.size(); i++) {
            if (step.destinations.mayName(doorKeys.get(i), exchange)) {
                named.add(doors.get(i));
            }
        }
        return named;
    }
}
