package io.github.camelcollect;

import io.github.camelcollect.internal.collector.CollectorRegistry;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultAsyncProducer;

/** A {@code to("collect:…")}. */
final class CollectProducer extends DefaultAsyncProducer {
    private final WiredEndpoint endpoint;
    private CollectorRegistry collectors;

    CollectProducer(WiredEndpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
        collectors = endpoint.collectors();
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        // A context that is started again has new collectors.
        collectors = endpoint.collectors();
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        return collectors.forSend(endpoint.getName()).send(exchange, callback, endpoint);
    }
}
