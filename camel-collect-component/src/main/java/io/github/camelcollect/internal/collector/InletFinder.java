package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.collector.inlet.Inlet;
import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.SendStep;
import io.github.camelcollect.internal.tracking.SendStepLookup;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Finds the inlet for each send of one producer. It keeps the last, so options are read again only when the routes have changed. */
public final class InletFinder {
    /** In place of the id of a step, where that does not tell the sends apart. */
    private static final Object ANY_STEP = new Object();

    private final CollectorRegistry collectors;
    private final CollectorEndpoint endpoint;
    private volatile @Nullable Found last;

    private record Found(
            Collector collector,
            CollectorLayout layout,
            @Nullable Object step,
            @Nullable SendStep send,
            Inlet inlet) {}

    public InletFinder(CollectorRegistry collectors, CollectorEndpoint endpoint) {
        this.collectors = collectors;
        this.endpoint = endpoint;
    }

    @SuppressWarnings("ReferenceEquality") // Each change of the routes makes a new layout, with new sends.
    public Inlet find(Exchange exchange) {
        collectors.awaitReload(endpoint.getName());
        Found known = last;
        if (known != null && (known.layout != known.collector.layout() || known.layout.settings() == null)) {
            known = null;
        }
        String stepId = SendStepLookup.stepOf(exchange);
        if (known != null && known.step() == stepId) {
            return known.inlet();
        }
        Collector collector = known == null ? collectors.forSend(endpoint.getName()) : known.collector();
        CollectorLayout layout = collector.layout();
        Setup setup = collector.context.setupOrNull();
        SendStep send = setup == null ? null : setup.senders().of(exchange, endpoint);
        Inlet inlet = known != null && known.send() == send ? known.inlet() : collector.inlets.of(endpoint, send);
        last = new Found(
                collector, layout, setup != null && setup.senders().goByStepAlone() ? stepId : ANY_STEP, send, inlet);
        return inlet;
    }
}
