package io.github.camelcollect.internal.wiring;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Tells which of a collector's sends an exchange is at. Camel gives a producer no way to know its own step. */
public final class Senders {
    private final Map<String, Send> byNodeId = new HashMap<>();

    public Senders(List<Send> sends) {
        sends.stream().filter(send -> !send.tagged()).forEach(send -> byNodeId.put(send.nodeId(), send));
    }

    /** The step that is sending this exchange to the endpoint, or null for a template or a dynamic send. */
    public @Nullable Send of(Exchange exchange, Endpoint endpoint) {
        Luggage luggage = Luggage.of(exchange);
        Send send = luggage == null ? null : luggage.send;
        if (send == null) {
            send = byNodeId.get(exchange.getExchangeExtension().getHistoryNodeId());
        }
        boolean matches = send != null && send.endpoint().getEndpointUri().equals(endpoint.getEndpointUri());
        return matches ? send : null;
    }
}
