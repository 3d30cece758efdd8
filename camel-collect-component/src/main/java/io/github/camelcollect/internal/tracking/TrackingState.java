package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.PartCounter;
import io.github.camelcollect.internal.route.plan.Send;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * All that tracking puts on an exchange. Camel gives each copy of the exchange a copy of it, but keeps it apart from
 * the exchange's properties, where routes could see or remove it. Its fields change at every hook, which is far
 * cheaper than changing Camel's map.
 */
final class TrackingState implements SafeCopyProperty {
    private static final String KEY = "CamelCollect";

    @Nullable
    Mark mark;

    /** The send that the exchange is at, where that step has to name itself. */
    @Nullable
    Send send;

    /** Why the message is no answer, if an open circuit breaker has rejected its call since the last wire. */
    @Nullable
    Throwable rejection;

    /** Set while the exchange is in a streaming split. */
    @Nullable
    PartCounter parts;

    private Map<String, Mark> kept = Map.of();

    static @Nullable TrackingState of(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(KEY, TrackingState.class);
    }

    /** The exchange's state, which it is given if it has none. */
    static TrackingState on(Exchange exchange) {
        TrackingState state = of(exchange);
        if (state == null) {
            state = new TrackingState();
            exchange.getExchangeExtension().setSafeCopyProperty(KEY, state);
        }
        return state;
    }

    static void clear(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, new TrackingState());
    }

    /** Keeps the mark for a step that runs when the exchange has left its route, and has lost the mark by then. */
    void keepMarkFor(String stepId) {
        kept = new HashMap<>(kept);
        kept.compute(stepId, (step, earlier) -> mark);
    }

    @Nullable
    Mark takeKeptMark(String stepId) {
        kept = new HashMap<>(kept);
        return kept.remove(stepId);
    }

    @Override
    public TrackingState safeCopy() {
        TrackingState copy = new TrackingState();
        copy.mark = mark;
        copy.send = send;
        copy.rejection = rejection;
        copy.kept = kept;
        copy.parts = parts == null ? null : parts.forCopy();
        return copy;
    }
}
