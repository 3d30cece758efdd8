package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.plan.RunScope;
import io.github.camelcollect.internal.route.plan.Target;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Around a route that leads to a collector. It starts a run where the route is the nearest {@link RunScope} of a set. */
record ScopeHook(RunScope scope) implements Hook.Around {

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch caller = Mark.branchOf(mark);
        Branch first = startRun(caller, exchange);
        if (first == null) {
            return next.process(exchange, callback);
        }
        Mark.put(exchange, first);
        return next.process(exchange, Hook.before(callback, () -> {
            if (BranchHook.endIfRecycled(first, exchange)) {
                return;
            }
            Mark.put(exchange, mark);
            if (caller == null) {
                first.endAs(exchange);
            } else {
                caller.returnFrom(first, exchange);
            }
        }));
    }

    /** The first branch of a new run, or null if the exchange goes on in the caller's, or needs none. */
    @Nullable
    Branch startRun(@Nullable Branch caller, Exchange exchange) {
        if (caller == null) {
            return scope.ownsAny() || scope.flow().rejoins() ? Run.start(scope, null, exchange) : null;
        }
        RunScope.Nesting nesting = scope.within(caller.run.scope);
        caller.run.reach(nesting.fed(), exchange);
        RunScope nested = isUsedUp(nesting.continued(), caller) ? nesting.again() : nesting.first();
        return nested == null ? null : Run.start(nested, caller.run, exchange);
    }

    /** Whether the caller has no way left into a set that this call would go on with, as when the call is tried again. */
    private static boolean isUsedUp(List<Target> continued, Branch caller) {
        for (int i = 0; i < continued.size(); i++) {
            SetClaims set = caller.run.existingSetAt(continued.get(i).collector());
            if (set != null && !caller.mayReach(set)) {
                return true;
            }
        }
        return false;
    }
}
