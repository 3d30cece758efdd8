package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.collector.inlet.Inlet;
import io.github.camelcollect.internal.collector.sets.CurrentSetup;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Send;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Finds the inlet for each send of one producer. It keeps the last, so options are read again only when the routes have changed. */
public final class InletFinder {
    private final CollectorRegistry collectors;
    private final CollectorEndpoint endpoint;
    private volatile @Nullable Found last;

    private record Found(
            Collector collector,
            CollectorLayout layout,
            @Nullable Send send,
            Inlet inlet) {}

    public InletFinder(CollectorRegistry collectors, CollectorEndpoint endpoint) {
        this.collectors = collectors;
        this.endpoint = endpoint;
    }

    @SuppressWarnings("ReferenceEquality") // Each change of the routes makes a new layout, with new sends.
    public Inlet find(Exchange exchange) {
        collectors.awaitReload(endpoint.getName());
        Found known = last;
        boolean current = known != null
                && known.layout() == known.collector().layout()
                && known.layout().settings() != null;
        Collector collector = known != null && current ? known.collector() : collectors.forSend(endpoint.getName());
        CollectorLayout layout = collector.layout();
        CurrentSetup.Setup setup = collector.setup.orNull();
        Send send = setup == null ? null : setup.senders().of(exchange, endpoint);
        if (known == null || !current || known.send() != send) {
            known = new Found(collector, layout, send, collector.inlets.of(endpoint, send));
            last = known;
        }
        return known.inlet();
    }
}
