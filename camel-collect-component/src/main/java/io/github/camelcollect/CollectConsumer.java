package io.github.camelcollect;

import org.apache.camel.Processor;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.DefaultConsumer;

/** A {@code from("collect:…")}. Stopped by itself it leaves the sets in place; with the whole context it ends them. */
final class CollectConsumer extends DefaultConsumer implements ShutdownAware {
    private final CollectEndpoint endpoint;

    CollectConsumer(CollectEndpoint endpoint, Processor processor) {
        super(endpoint, processor);
        this.endpoint = endpoint;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        endpoint.monitoring().watch(endpoint.collector());
        endpoint.collector().routeStarted(this);
    }

    @Override
    protected void doStop() throws Exception {
        endpoint.collector().routeStopped(this);
        super.doStop();
    }

    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return endpoint.getCamelContext().isStopping();
    }

    @Override
    public int getPendingExchangesSize() {
        return endpoint.getCamelContext().isStopping() ? endpoint.collectors().drain() : 0;
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {}
}
