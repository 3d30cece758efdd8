package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.PartCounter;
import io.github.camelcollect.internal.route.plan.SendStep;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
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
    private static final String IN_DISRUPTOR = "CamelCollectMark";

    @Nullable
    Mark mark;

    /** The send that the exchange is at, where that step has to name itself. */
    @Nullable
    SendStep send;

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

    /** A copy of the exchange that keeps no branch or handoff alive. */
    static Exchange untrackedCopy(Exchange exchange) {
        Exchange copy = exchange.copy();
        copy.getExchangeExtension().setSafeCopyProperty(KEY, new TrackingState());
        return copy;
    }

    /** The mark, but for a part its branch, whose run begins now if it has not yet. */
    @Nullable
    Mark begunMark() {
        return mark instanceof Part part ? part.branch() : mark;
    }

    /** A copy from Camel's pool keeps the state of its last use, perhaps by another run, unless its original has a state to copy. */
    static boolean renewPooled(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        on(exchange);
        return next.process(exchange, callback);
    }

    /** Camel copies a polled exchange's state over the poller's, so the poller's mark is put back. */
    static boolean keepWhilePolling(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark own = Mark.on(exchange);
        return next.process(exchange, Hook.before(callback, () -> Mark.put(exchange, own)));
    }

    /** The copy that a {@code disruptor:} consumer makes has no state, so the mark crosses in an ordinary property. */
    static boolean enterDisruptor(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        exchange.setProperty(IN_DISRUPTOR, Mark.on(exchange));
        return next.process(exchange, Hook.before(callback, () -> exchange.removeProperty(IN_DISRUPTOR)));
    }

    static boolean leaveDisruptor(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        if (exchange.removeProperty(IN_DISRUPTOR) instanceof Mark mark) {
            Mark.put(exchange, mark);
        }
        return next.process(exchange, callback);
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
