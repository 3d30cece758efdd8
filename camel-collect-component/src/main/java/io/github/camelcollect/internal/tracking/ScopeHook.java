package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.route.plan.RunScope;
import io.github.camelcollect.internal.route.plan.Target;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Starts runs at a route that leads to a collector. Each entry into a route that holds a fan-out begins a set.
 *
 * <p>Mostly the routes show which that is, and each entry starts a run. In two cases the first entry fills the set of its
 * caller instead: if the caller has no other way to the wires, and if the route may be only a branch. Take
 *
 * <pre>{@code
 * from("direct:start").routingSlip(header("stops"));
 * from("direct:q").to("direct:a").toD("${header.next}");   // a and b end in collect:x
 * }</pre>
 *
 * <p>With the stops {@code q, b}, route {@code q} is a branch, and its {@code toD} has some other purpose. With {@code q, q}
 * it is a fan-out that leads to {@code b} itself. So the first entry goes on with the caller's set, and one that comes for
 * the same slots begins its own. A retry is such an entry, unless the attempt before it had sent nothing.
 */
record ScopeHook(RunScope scope) {
    /** One entry into a route that borrows its caller's set. */
    static final class Visit {
        private final RunScope route;
        private volatile @Nullable Branch first;

        private Visit(RunScope route) {
            this.route = route;
        }

        /** False once it has ended without sending anything towards a wire. */
        boolean counts() {
            Branch begun = first;
            return begun == null || !begun.hasEnded() || begun.hasSent();
        }

        /** Whether a later entry comes for slots that this one came for, and is not just called by it. */
        boolean keepsOut(Visit later, Run itsCaller, Target target) {
            Branch begun = first;
            return counts()
                    && route.sharesASlotWith(later.route, target)
                    && (begun == null || !itsCaller.isWithin(begun.run));
        }
    }

    /** The exchange enters the route. Returns the callback that it is to leave by. */
    AsyncCallback enter(Exchange exchange, TrackingState state, AsyncCallback callback) {
        Mark mark = state.begunMark();
        Branch caller = Mark.branchOf(mark);
        Branch first = startRun(caller, exchange);
        if (first == null) {
            return callback;
        }
        state.mark = first;
        return sync -> {
            try {
                Mark.put(exchange, mark);
                if (caller == null) {
                    first.endAs(exchange);
                } else {
                    caller.returnFrom(first, exchange);
                }
            } finally {
                first.run.goOn(exchange, callback, sync);
            }
        };
    }

    /** The first branch of a new run, or null if the exchange goes on in the caller's, or needs none. */
    @Nullable
    Branch startRun(@Nullable Branch caller, Exchange exchange) {
        if (caller == null) {
            return scope.ownsAny() || scope.flow.rejoins() ? Run.start(scope, null, exchange) : null;
        }
        RunScope.Nesting nesting = scope.within(caller.run.scope);
        caller.run.reach(nesting.fed(), exchange);
        boolean again = false;
        for (int i = 0; i < nesting.continued().size(); i++) {
            TrackedSet set = caller.run.existingSetAt(nesting.continued().get(i).collector());
            if (set != null && !set.target.spansCalls() && caller.findsInUse(set)) {
                set.failIfRetried(exchange);
                again = true;
            }
            again |= set != null && !caller.mayReach(set);
        }
        Visit visit = nesting.borrowed().isEmpty() ? null : new Visit(scope);
        for (int i = 0; visit != null && i < nesting.borrowed().size(); i++) {
            TrackedSet set = caller.run.existingSetAt(nesting.borrowed().get(i).collector());
            if (set != null && !set.lendTo(visit, caller.run)) {
                set.failIfRetried(exchange);
                again = true;
            }
        }
        RunScope nested = again ? nesting.again() : nesting.first();
        Branch first = nested == null ? null : Run.start(nested, caller.run, exchange);
        if (visit != null) {
            visit.first = first;
        }
        return first;
    }
}
