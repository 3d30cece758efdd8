package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.route.plan.Flow;
import java.util.Objects;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Around a circuit breaker, which ends without an exception although its body failed, timed out or never ran.
 *
 * @param body where the steps inside the breaker lead
 */
record BreakerHook(Flow body) implements Hook.Around {

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        if (mark == null) {
            return next.process(exchange, callback);
        }
        return next.process(exchange, Hook.before(callback, () -> {
            if (exchange.getException() == null && Failures.hasBreakerGivenUp(exchange)) {
                gaveUp(exchange, mark.branch());
            }
        }));
    }

    private void gaveUp(Exchange exchange, @Nullable Branch branch) {
        boolean rejected = Failures.wasRejectedByBreaker(exchange);
        Throwable cause = rejected
                ? Failures.breakerRejection()
                : Objects.requireNonNullElseGet(
                        ErrorInfo.causeOf(exchange),
                        () -> new CollectException("its circuit breaker timed out or was open"));
        if (branch != null && body.reachesAnySlot()) {
            branch.fork(body).end(new BranchFailure(cause, TrackingState.untrackedCopy(exchange), null));
        }
        if (rejected && body.declared().isEmpty()) {
            // What goes on to the wire is still the request.
            TrackingState.on(exchange).rejection = cause;
        }
    }
}
