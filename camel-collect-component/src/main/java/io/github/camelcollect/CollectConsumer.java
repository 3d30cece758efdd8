package io.github.camelcollect;

import io.github.camelcollect.internal.collector.outlet.CollectorRoute;
import io.github.camelcollect.internal.options.Settings;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.Suspendable;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.AsyncProcessorSupport;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** A {@code from("collect:…")}. Stopped by itself it leaves the sets in place; with the whole context it ends them. */
final class CollectConsumer extends DefaultConsumer implements ShutdownAware, Suspendable {
    private final WiredEndpoint endpoint;

    /** The strategy of {@code combine=#bean}, which runs as long as the route, as it does in {@code aggregate()}. */
    private @Nullable AggregationStrategy bean;

    CollectConsumer(WiredEndpoint endpoint, Processor processor) {
        super(endpoint, processor);
        this.endpoint = endpoint;
    }

    /** The option {@code exceptionHandler} hears of what the route's error handler did not handle. */
    @Override
    public AsyncProcessor getAsyncProcessor() {
        AsyncProcessor route = super.getAsyncProcessor();
        ExceptionHandler handler = endpoint.getExceptionHandler();
        if (handler == null) {
            return route;
        }
        return new AsyncProcessorSupport() {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                return route.process(exchange, sync -> {
                    try {
                        if (exchange.getException() != null) {
                            handler.handleException("Error processing a set", exchange, exchange.getException());
                        }
                    } finally {
                        callback.done(sync);
                    }
                });
            }
        };
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        Settings settings = endpoint.collector().layout().settings();
        bean = settings == null ? null : settings.result().bean();
        ServiceHelper.startService(bean);
        endpoint.monitoring().watch(endpoint.collector());
        endpoint.collector().routeStarted(route());
    }

    @Override
    protected void doStop() throws Exception {
        endpoint.collector().routeStopped(route());
        ServiceHelper.stopService(bean);
        super.doStop();
    }

    @Override
    protected void doShutdown() throws Exception {
        ServiceHelper.stopAndShutdownService(bean);
        super.doShutdown();
    }

    /** Camel suspends what it can before it stops it. A stop at once would reject the sets that are in the route. */
    @Override
    protected void doSuspend() {
        endpoint.collector().routeStopped(route());
    }

    @Override
    protected void doResume() {
        endpoint.collector().routeStarted(route());
    }

    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return endpoint.getCamelContext().isStopping();
    }

    @Override
    public int getPendingExchangesSize() {
        return endpoint.getCamelContext().isStopping()
                ? endpoint.collectors().drain()
                : endpoint.collector().setsUnderWay();
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {}

    private CollectorRoute route() {
        return new CollectorRoute(this, getRouteId(), getAsyncProcessor());
    }
}
