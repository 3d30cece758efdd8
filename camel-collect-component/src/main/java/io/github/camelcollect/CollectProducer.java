package io.github.camelcollect;

import io.github.camelcollect.internal.collector.Collector;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultAsyncProducer;

/** A {@code to("collect:…")}. */
final class CollectProducer extends DefaultAsyncProducer {
    private final CollectEndpoint endpoint;
    private Collector collector;

    CollectProducer(CollectEndpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
        collector = endpoint.collector();
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        // A context that is started again has new collectors.
        collector = endpoint.collector();
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        return collector.send(exchange, callback, endpoint);
    }
}
