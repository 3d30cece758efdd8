package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.RouteHooks;
import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.engine.ReplayLog;
import io.github.camelcollect.internal.engine.SendCounts;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.plan.SendWays;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import java.util.List;
import java.util.function.Function;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** One entry of a record, a file, a message or a stored set into a route that leads to a stored collector. It travels with the exchange and its copies. */
public final class Reading implements SafeCopyProperty {
    private static final String KEY = "CamelCollectReading";

    public final SendWays ways;

    /** What the source calls the message, if it does so each time that it gives it. */
    public final @Nullable String id;

    /** Whether the source may give less under this id the next time, as {@code bisect} does. */
    public final boolean mayShrink;

    public final SendCounts counts = new SendCounts();

    /** Those of the records, if the source gave a batch. */
    private final List<@Nullable Acknowledgement> records;

    private Reading(SendWays ways, @Nullable String id, boolean mayShrink, List<@Nullable Acknowledgement> records) {
        this.ways = ways;
        this.id = id;
        this.mayShrink = mayShrink;
        this.records = records;
    }

    public static @Nullable Reading of(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(KEY, Reading.class);
    }

    /** Where the record at this index of the batch is, unless it has been acknowledged. */
    public ReplayLog.@Nullable Position positionOfRecord(int index) {
        Acknowledgement record = index < records.size() ? records.get(index) : null;
        return record == null || record.users.hasEnded() ? null : record.position();
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    /** Hooks a route that leads to a stored collector. Call this after the sources have been hooked, whose acknowledgements it reads. */
    static void hook(RouteGraph graph, RouteOutline route, HookedRoute running, RouteHooks hooks) {
        SendWays ways = SendWays.from(route, graph, running.route().getCamelContext());
        if (ways == null) {
            return;
        }
        Function<Exchange, @Nullable String> ids =
                idsOf(graph, route, running.route().getConsumer());
        boolean mayShrink = SendWays.bisects(route.from().collector());
        hooks.aroundRoute((exchange, callback, next) -> {
            if (!route.from().inProcess() || of(exchange) == null) {
                exchange.getExchangeExtension()
                        .setSafeCopyProperty(
                                KEY, new Reading(ways, ids.apply(exchange), mayShrink, recordsOf(exchange)));
            }
            return next.process(exchange, callback);
        });
    }

    /** An id is read on entry, as the route may remove the header, or get another with a reply. */
    private static Function<Exchange, @Nullable String> idsOf(
            RouteGraph graph, RouteOutline route, @Nullable Consumer consumer) {
        if (SendWays.isStored(route.from().collector())) {
            // The parts that bisect tries have the id of their batch, and then a slash.
            return exchange -> exchange.getVariable(CollectedSet.VARIABLE) instanceof CollectedSet set
                    ? "set " + StringHelper.before(set.getId(), "/", set.getId())
                    : null;
        }
        if (consumer == null
                || !consumer.getClass().getName().matches("org\\.apache\\.camel\\.component\\.s?jms2?\\..*")) {
            return exchange -> null;
        }
        // Each route on a topic gets the message, under the same id.
        String subscriber =
                route.from().key() + " " + graph.consumersOf(route.from()).indexOf(route) + " ";
        return exchange ->
                exchange.getMessage().getHeader("JMSMessageID") instanceof String id ? subscriber + id : null;
    }

    private static List<@Nullable Acknowledgement> recordsOf(Exchange exchange) {
        Acknowledgement source = ExchangeAcknowledgement.of(exchange);
        if (source == null
                || source.position() != null
                || !(exchange.getMessage().getBody() instanceof List<?> batch)) {
            return List.of();
        }
        return batch.stream()
                .<@Nullable Acknowledgement>map(
                        item -> item instanceof Exchange record ? ExchangeAcknowledgement.of(record) : null)
                .toList();
    }
}
