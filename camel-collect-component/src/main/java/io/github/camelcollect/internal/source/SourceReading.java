package io.github.camelcollect.internal.source;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.Reflection;
import io.github.camelcollect.internal.camel.RouteHooks;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.engine.holding.SendCounts;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.SendWays;
import java.util.List;
import java.util.function.Function;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** One entry of a record, a file, a message or a stored set into a route that leads to a stored collector. It travels with the exchange and its copies. */
public final class SourceReading implements SafeCopyProperty {
    private static final String KEY = "CamelCollectReading";

    /** What the route that was entered is called on every node and at each start. It may have secrets, so only a hash is stored. */
    public final String start;

    public final SendWays ways;

    /** What the source calls the message, if it does so each time that it gives it. */
    public final @Nullable String id;

    /** Whether the source may give something else under this id or position the next time, as {@code bisect} does. */
    public final boolean mayDiffer;

    public final SendCounts counts;

    /** Null unless the source cannot be held, and has a queue on its way. */
    @Nullable
    QueueWait queueWait;

    private final @Nullable Acknowledgement source;

    /** Those of the records, if the source gave a batch. */
    private final List<@Nullable Acknowledgement> records;

    private SourceReading(
            String start,
            SendWays ways,
            @Nullable String id,
            boolean bisects,
            @Nullable UnheldFile file,
            Exchange entering) {
        this.start = start;
        this.ways = ways;
        this.id = id;
        mayDiffer = bisects || (file != null && file.mayDiffer());
        counts = new SendCounts();
        source = file != null ? file : ExchangeAcknowledgement.of(entering);
        records = source != null
                        && source.position() == null
                        && entering.getMessage().getBody() instanceof List<?> batch
                ? batch.stream()
                        .<@Nullable Acknowledgement>map(
                                item -> item instanceof Exchange own ? ExchangeAcknowledgement.of(own) : null)
                        .toList()
                : List.of();
    }

    /** Of one record of a batch. */
    private SourceReading(SourceReading batch, Acknowledgement record) {
        start = batch.start;
        ways = batch.ways;
        id = batch.id;
        mayDiffer = batch.mayDiffer;
        counts = batch.counts;
        records = batch.records;
        source = record;
    }

    public static @Nullable SourceReading of(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(KEY, SourceReading.class);
    }

    /** Where the record or file is; null if it is in no log. */
    public ReplayLog.@Nullable Position position() {
        return positionOf(source);
    }

    /** The same for the record at an index, if the source gave a batch. */
    public ReplayLog.@Nullable Position positionOfRecord(int index) {
        return index < records.size() ? positionOf(records.get(index)) : null;
    }

    public void putOn(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, this);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    /** Hooks a route that leads to a stored collector. Call this after the sources have been hooked, whose acknowledgements it reads. */
    public static void hook(RouteGraph graph, RouteOutline route, HookedRoute running, RouteHooks hooks) {
        SendWays ways = SendWays.from(route, graph);
        if (ways == null) {
            return;
        }
        Consumer consumer = running.route().getConsumer();
        Function<Exchange, @Nullable String> ids = idsOf(graph, route, consumer);
        String start = nameOf(graph, route, consumer);
        boolean bisects = SendWays.bisects(route.from().collector());
        boolean unheldFiles = consumer != null
                && Reflection.isA(consumer, "file.GenericFileConsumer")
                && Sources.findings(consumer).waitsUntilStored();
        hooks.aroundRoute((exchange, callback, next) -> {
            if (route.from().kind() == Address.Kind.EXTERNAL || of(exchange) == null) {
                UnheldFile file = unheldFiles ? UnheldFile.of(exchange) : null;
                new SourceReading(start, ways, ids.apply(exchange), bisects, file, exchange).putOn(exchange);
            }
            return next.process(exchange, callback);
        });
        if (consumer != null && Sources.findings(consumer).waitsForQueues()) {
            hooks.aroundRoute(QueueWait::aroundRoute);
        }
        for (Step step : route.steps()) {
            if (step.kind == Step.Kind.SPLIT && !step.children.isEmpty() && !isStoredAsOneSet(step, graph)) {
                hooks.aroundStep(step.id, SourceReading::aroundSplit);
                hooks.aroundStep(step.children.get(0).id, SourceReading::atFirstStepOfPart);
            }
        }
    }

    /** Routes with one query on two databases differ only in their options. Others go without those, which may then be changed. */
    private static String nameOf(RouteGraph graph, RouteOutline route, @Nullable Consumer consumer) {
        String name = route.lastingName();
        boolean isShared = graph.routes().stream()
                        .filter(each -> each.lastingName().equals(name))
                        .count()
                > 1;
        return isShared && consumer != null ? consumer.getEndpoint().getEndpointUri() : name;
    }

    /** A batch may have other records the next time, so the set of all its parts must not go by the position of one. */
    private static boolean isStoredAsOneSet(Step split, RouteGraph graph) {
        List<Step> inside = graph.stepsOfPartsIn(List.of(split))
                .filter(step -> step != split)
                .toList();
        List<Step> nested = graph.stepsOfPartsIn(inside).toList();
        return inside.stream()
                .anyMatch(step -> Feeders.is(step.address, each -> each.storage() != null && each.rejoinsCamelSplits())
                        && !nested.contains(step));
    }

    /** A part that is a record of a batch goes by that record's position, whatever its index. */
    private static boolean atFirstStepOfPart(Exchange part, AsyncCallback callback, AsyncProcessor next) {
        SourceReading batch = of(part);
        if (batch != null && !batch.records.isEmpty() && part.getMessage().getBody() instanceof Exchange own) {
            Acknowledgement record = ExchangeAcknowledgement.of(own);
            if (record != null) {
                new SourceReading(batch, record).putOn(part);
            }
        }
        return next.process(part, callback);
    }

    /** A split's strategy may copy the properties of a part back onto the batch. */
    private static boolean aroundSplit(Exchange exchange, AsyncCallback callback, AsyncProcessor split) {
        SourceReading batch = of(exchange);
        return split.process(
                exchange,
                batch == null || batch.records.isEmpty()
                        ? callback
                        : Hook.before(callback, () -> batch.putOn(exchange)));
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
        if (consumer == null || !Jms.isConsumedBy(consumer)) {
            return exchange -> null;
        }
        // Each route on a topic gets the message, under the same id.
        String subscriber =
                route.from().key() + " " + graph.consumersOf(route.from()).indexOf(route) + " ";
        return exchange ->
                exchange.getMessage().getHeader("JMSMessageID") instanceof String id ? subscriber + id : null;
    }

    /** What has been acknowledged does not come again, and its position may have been forgotten. */
    private static ReplayLog.@Nullable Position positionOf(@Nullable Acknowledgement source) {
        return source == null || source.users.hasEnded() ? null : source.position();
    }
}
