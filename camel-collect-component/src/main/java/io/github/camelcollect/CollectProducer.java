package io.github.camelcollect;

import io.github.camelcollect.internal.collector.InletFinder;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultAsyncProducer;

/** A {@code to("collect:…")}. */
final class CollectProducer extends DefaultAsyncProducer {
    private final WiredEndpoint endpoint;
    private InletFinder inlets;

    CollectProducer(WiredEndpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
        inlets = new InletFinder(endpoint.collectors(), endpoint);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        // A context that is started again has new collectors.
        inlets = new InletFinder(endpoint.collectors(), endpoint);
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        return inlets.find(exchange).send(exchange, callback);
    }
}
