package io.github.camelcollect.internal.wiring;

import java.util.Deque;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;

/**
 * Before the entrance of a route that makes a whole set each time it is called. A run has one set at a collector, so
 * each call after its first begins a run of its own.
 */
record WholeSetCall(String routeId, Origin origin, Entrance.Kind kind) implements Hook.Around {
    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch caller = Mark.branchOf(mark);
        if (mark == null || caller == null || isInErrorHandler(exchange)) {
            return next.process(exchange, callback);
        }
        boolean recursive = caller.run.origin == origin;
        if (!recursive && caller.run.visit(routeId)) {
            return next.process(exchange, Hook.before(callback, () -> allowRetry(caller.run, mark, exchange)));
        }
        Branch unneeded = mark instanceof Handoff handoff ? handoff.redeem(routeId) : null;
        if (unneeded != null) {
            unneeded.end((Failure) null);
        }
        Mark.put(exchange, null);
        return next.process(exchange, Hook.before(callback, () -> Mark.put(exchange, mark)));
    }

    /** An {@code onException} that calls the route is making up for the call that failed. */
    private static boolean isInErrorHandler(Exchange exchange) {
        return exchange.getProperty(ExchangePropertyKey.FATAL_FALLBACK_ERROR_HANDLER) instanceof Deque<?> handlers
                && !handlers.isEmpty();
    }

    /** A redelivered call is no second one. Through a queue, that takes a sender that waits. */
    private void allowRetry(Run run, Mark mark, Exchange exchange) {
        if (Failure.isFinal(exchange)) {
            return;
        }
        Exception cause = exchange.getException();
        if (kind != Entrance.Kind.QUEUE) {
            run.forgetVisit(routeId);
        } else if (mark instanceof Handoff handoff) {
            handoff.atClose(sender -> {
                if (sender.getException() == cause) {
                    run.forgetVisit(routeId);
                }
            });
        }
    }
}
