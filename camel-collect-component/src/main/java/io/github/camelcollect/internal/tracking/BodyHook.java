package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import java.util.function.Function;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Around one top-level step in the body of an opaque step. Camel has no place to hook a body as a
 * whole, so its first step begins the branch, and the one after which the exchange goes no further ends it.
 *
 * @param body the same for all the steps of one body
 * @param begin puts the exchange on its branch; null for all but the first step
 */
record BodyHook(String body, @Nullable Function<Exchange, @Nullable Branch> begin, boolean last)
        implements Hook.Around {

    /** Begins what comes out of an opaque step, on the branch that went in if that is known by this mark. */
    static @Nullable Branch beginOutput(BranchHook branches, ScopeHook runs, Exchange exchange, @Nullable Mark mark) {
        Branch wentIn = branches.begin(exchange, mark);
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

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Branch branch = begin == null ? Mark.branchOf(Mark.on(exchange)) : begin.apply(exchange);
        if (branch != null && begin != null) {
            branch.owner = body;
        }
        if (branch == null || !body.equals(branch.owner)) {
            return next.process(exchange, callback);
        }
        return next.process(exchange, Hook.before(callback, () -> {
            if (last || exchange.isRouteStop() || Failures.hasFailed(exchange)) {
                Mark.put(exchange, branch.outer);

                branch.outer = null;
                branch.endAs(exchange);
            }
        }));
    }
}
