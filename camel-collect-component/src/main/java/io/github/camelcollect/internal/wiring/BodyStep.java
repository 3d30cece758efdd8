package io.github.camelcollect.internal.wiring;

import java.util.function.Function;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Around one top-level step in the body of a split, a loop or an aggregator. Camel has no place to hook a body as a
 * whole, so its first step begins the branch, and the one after which the exchange goes no further ends it.
 *
 * @param body the same for all the steps of one body
 * @param begin puts the exchange on its branch; null for all but the first step
 */
record BodyStep(Object body, @Nullable Function<Exchange, @Nullable Branch> begin, boolean last)
        implements Hook.Around {

    /** Begins the run of a split's part or a loop's pass. */
    static Function<Exchange, @Nullable Branch> beginPart(Origin origin) {
        return exchange -> {
            if (!(Mark.on(exchange) instanceof Split split)) {
                return null;
            }
            Branch branch = split.startPart(origin, exchange);
            branch.outer = split;
            Mark.put(exchange, branch);
            return branch;
        };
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
            if (last || exchange.isRouteStop() || Failure.befell(exchange)) {
                Mark.put(exchange, branch.outer);
                if (branch.outer instanceof Split split && !Failure.isFinal(exchange)) {
                    split.mayBeRetried();
                }
                branch.end(exchange);
            }
        }));
    }
}
