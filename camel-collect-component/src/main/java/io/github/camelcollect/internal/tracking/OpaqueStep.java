package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Step;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The hooks of a step whose children run later, if at all, such as {@code aggregate}. Camel has no place to hook the children
 * as a whole. So the first begins a branch, and the one after which the exchange goes no further ends it.
 */
record OpaqueStep(Step step, Hook.Around handOff, BranchHook branches, ScopeHook runs) {
    /** An aggregate merges most messages away. That is no loss to a run that has no other wire to wait beside. */
    boolean goIn(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Branch branch = Mark.branchOf(Mark.on(exchange));
        return (branch != null && runs.scope().standsAloneIn(branch.run.scope))
                ? next.process(exchange, callback)
                : handOff.process(exchange, callback, next);
    }

    /** The children of {@code onCompletion} run when the exchange has left its route, and has lost its mark. */
    boolean keepMark(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        TrackingState.on(exchange).keepMarkFor(step.id);
        return next.process(exchange, callback);
    }

    Hook.Around around(Step child) {
        int place = step.children.indexOf(child);
        return (exchange, callback, next) -> {
            Branch branch = place == 0 ? comeOut(exchange) : Mark.branchOf(Mark.on(exchange));
            if (branch != null && place == 0) {
                branch.owner = step.id;
            }
            if (branch == null || !step.id.equals(branch.owner)) {
                return next.process(exchange, callback);
            }
            return next.process(exchange, Hook.before(callback, () -> {
                if (place == step.children.size() - 1 || exchange.isRouteStop() || Failures.hasFailed(exchange)) {
                    branch.takeOff(exchange);
                    branch.endAs(exchange);
                }
            }));
        };
    }

    /** Puts what comes out on the branch that went in, or in a run of its own. */
    private @Nullable Branch comeOut(Exchange exchange) {
        TrackingState state = TrackingState.on(exchange);
        Mark mark = step.is(Step.Trait.AFTER_ROUTE) ? state.takeKeptMark(step.id) : state.begunMark();
        Branch wentIn = branches.begin(exchange, state, mark);
        Branch first = runs.startRun(wentIn == null ? Mark.branchOf(mark) : wentIn, exchange);
        if (first == null) {
            return wentIn;
        }
        if (wentIn != null) {
            wentIn.end(null);
        }
        first.outer = mark;
        Mark.put(exchange, first);
        return first;
    }
}
