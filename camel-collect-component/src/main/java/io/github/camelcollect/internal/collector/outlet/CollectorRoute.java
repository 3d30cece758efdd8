package io.github.camelcollect.internal.collector.outlet;

import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultExchange;

/** The running {@code from("collect:…")} route, as a set needs it. */
public record CollectorRoute(org.apache.camel.Consumer consumer, String id, AsyncProcessor processor) {
    Exchange newExchange() {
        Exchange exchange = DefaultExchange.newFromEndpoint(consumer.getEndpoint());
        exchange.getExchangeExtension().setFromRouteId(id);
        return exchange;
    }
}
