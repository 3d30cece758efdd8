package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.plan.SendStep;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Tells which of a collector's sends an exchange is at. Camel gives a producer no way to know its own step. */
public final class SendStepLookup {
    private final Map<String, SendStep> byNodeId = new HashMap<>();

    private final boolean anyTagged;

    public SendStepLookup(List<SendStep> sends) {
        anyTagged = sends.stream().anyMatch(SendStep::tagged);
        sends.stream().filter(send -> !send.tagged()).forEach(send -> byNodeId.put(send.step().id, send));
    }

    /** The hook by which a step names itself, where its id is not enough to tell it by. */
    static Hook.Around tagging(SendStep send) {
        return (exchange, callback, next) -> {
            TrackingState.on(exchange).send = send;
            return next.process(exchange, Hook.before(callback, () -> TrackingState.on(exchange).send = null));
        };
    }

    /** The step that is sending this exchange to the endpoint, or null for a template or a dynamic send. */
    public @Nullable SendStep of(Exchange exchange, Endpoint endpoint) {
        SendStep send = byNodeId.get(stepOf(exchange));
        TrackingState state = send == null || anyTagged ? TrackingState.of(exchange) : null;
        if (state != null && state.send != null) {
            send = state.send;
        }
        boolean matches = send != null && send.endpoint().getEndpointUri().equals(endpoint.getEndpointUri());
        return matches ? send : null;
    }

    /** Camel notes the id of the current step on each exchange, for its message history. */
    public static @Nullable String stepOf(Exchange exchange) {
        return exchange.getExchangeExtension().getHistoryNodeId();
    }

    /** Whether {@link #of} gives the same for all exchanges that are at one step. */
    public boolean goByStepAlone() {
        return !anyTagged;
    }
}
