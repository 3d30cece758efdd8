package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Around one top-level step of a split or a loop. As in {@link BodyHook}, the first begins the part and the last ends it. */
record PartHook(String splitId, boolean first, boolean last) implements Hook.Around {
    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        TrackingState state = TrackingState.of(exchange);
        Part part = state == null ? null : first ? begin(state, exchange) : Part.of(state.mark);
        if (part == null || !part.split.stepId().equals(splitId)) {
            return next.process(exchange, callback);
        }
        return next.process(exchange, Hook.before(callback, () -> {
            if (last || exchange.isRouteStop() || Failures.hasFailed(exchange)) {
                Mark.put(exchange, part.split);
                part.end(exchange);
            }
        }));
    }

    private static @Nullable Part begin(TrackingState state, Exchange exchange) {
        if (!(state.mark instanceof SplitRun split)) {
            return null;
        }
        Part part = split.startPart(exchange);
        state.mark = part;
        state.rejection = null;
        return part;
    }
}
