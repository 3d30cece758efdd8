package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.SendEvents;
import io.github.camelcollect.internal.route.model.Address;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.MultipleConsumersSupport;

/**
 * Has a source wait for the messages that are in a queue on their way to a collector. The on-completion that this adds
 * before a send is handed over to the copy in the queue, whichever step makes the send.
 */
final class QueuedCopies extends SendEvents {
    private final Set<String> queues = ConcurrentHashMap.newKeySet();

    void watch(Address queue, CamelContext context) {
        queues.add(queue.key());
        listenTo(context);
    }

    @Override
    protected void sending(Exchange exchange, Endpoint endpoint) {
        if (endpoint instanceof MultipleConsumersSupport
                && ExchangeAcknowledgement.of(exchange) != null
                && queues.contains(Address.keyOf(endpoint.getEndpointUri()))) {
            waitFor(exchange);
        }
    }

    static void waitFor(Exchange exchange) {
        ExchangeAcknowledgement source = ExchangeAcknowledgement.forHolding(exchange);
        if (source != null) {
            source.waitFor(exchange);
        }
    }

    @Override
    protected void sent(Exchange exchange, Endpoint endpoint) {}

    @Override
    protected void ended(Exchange exchange) {}
}
