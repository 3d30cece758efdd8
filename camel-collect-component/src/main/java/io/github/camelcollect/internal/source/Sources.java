package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.RouteHooks;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Plan;
import io.github.camelcollect.internal.route.plan.Refusal;
import io.github.camelcollect.internal.source.check.ConsumerTable;
import io.github.camelcollect.internal.source.check.SourceChecks;
import io.github.camelcollect.internal.source.check.SourceChecks.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.BatchConsumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the consumers and splits that a collector needs to follow, and hooks or refuses them. There is one for each context. */
public final class Sources {
    private final QueuedCopies queuedCopies = new QueuedCopies();
    private final SourceKind files = new FileSource.Kind();

    private final Map<RouteGraph, Interest> interests = Collections.synchronizedMap(new WeakHashMap<>());
    /** By the id of a source's route. Each route that starts asks about all the sources of its plan. */
    private final Map<Plan, Map<String, List<Refusal>>> checked = Collections.synchronizedMap(new WeakHashMap<>());

    /** What leads to the collectors that hold sources back, to those of them that outlast a run, and to those that end their batches with them. */
    private record Interest(Feeders holding, Feeders keeping, Feeders ending) {}

    /** By the names of the collectors. */
    private final Map<String, Silence> silences = new ConcurrentHashMap<>();

    private Sources() {}

    /** Lets the sources of a collector pause its silence, should it be stored and have an {@code eventTime}. */
    public static void announce(CamelContext context, String collector, Silence silence) {
        of(context).silences.put(collector, silence);
    }

    /** Why sources in this plan are not safe. Only the routes that Camel has built have a consumer to tell by. */
    public static List<Refusal> refusals(Plan plan, Map<String, HookedRoute> built, CamelContext context) {
        // Following a send needs its options, which a plan with refusals may not have been able to read.
        if (plan.targets().isEmpty() || !plan.refusals().isEmpty()) {
            return List.of();
        }
        Sources sources = of(context);
        Map<String, List<Refusal>> known = sources.checked.computeIfAbsent(plan, unused -> new HashMap<>());
        List<Refusal> refusals = new ArrayList<>();
        for (RouteOutline route : plan.graph().routes()) {
            HookedRoute running = built.get(route.id());
            Consumer consumer = running == null ? null : running.route().getConsumer();
            if (consumer != null) {
                refusals.addAll(known.computeIfAbsent(route.id(), unused -> sources.check(plan, route, consumer)));
            }
        }
        return refusals;
    }

    private List<Refusal> check(Plan plan, RouteOutline route, Consumer consumer) {
        Source source = sourceOf(route, consumer);
        Endpoint endpoint = consumer.getEndpoint();
        List<Refusal> ofConsumer =
                source == null ? List.of() : new SourceChecks(route, endpoint, source).refusals(plan);
        return ofConsumer.isEmpty()
                ? SourceChecks.refusalsOfPolls(plan, route, endpoint.getCamelContext())
                : ofConsumer;
    }

    /** Null if the route's consumer has nothing to acknowledge. */
    private @Nullable Source sourceOf(RouteOutline route, Consumer consumer) {
        if (route.from().kind() != Address.Kind.EXTERNAL) {
            return isStored(route) ? Source.STORED_SET : null;
        }
        SourceKind kind = kindOf(consumer);
        if (kind.canHold(consumer)) {
            return kind == files ? Source.FILE : Source.PARTITION;
        }
        return ConsumerTable.acknowledges(consumer.getEndpoint()) ? Source.NOT_HELD : null;
    }

    /** Adds what this route needs to its hooks. */
    public static void hook(RouteGraph graph, RouteOutline route, HookedRoute running, RouteHooks hooks) {
        CamelContext context = running.route().getCamelContext();
        Sources sources = of(context);
        Interest interest = sources.interests.computeIfAbsent(
                graph,
                unused -> new Interest(
                        new Feeders(graph, Settings::holdsSources),
                        new Feeders(
                                graph,
                                settings -> settings.holdsSources()
                                        && (settings.storage() != null
                                                || settings.key() != null
                                                || settings.mode().isBatch())),
                        new Feeders(graph, settings -> settings.batch().endWithSource())));
        for (Step step : route.exits()) {
            if (step.isTap() && (interest.holding.areFedBy(List.of(step)) || interest.ending.areFedBy(List.of(step)))) {
                running.prepareTappedCopies(step.id, QueuedCopies::followTapped);
                hooks.aroundAttempt(step.id, QueuedCopies::aroundTap);
            }
        }
        Consumer consumer = running.route().getConsumer();
        if (consumer != null && interest.keeping.areFedBy(route.exits())) {
            JmsAcknowledgement.afterRoute(consumer);
        }
        if (hookEnds(route, consumer, interest.ending, hooks)) {
            sources.watchQueues(graph, interest.ending, context);
        }
        boolean held = route.from().kind() == Address.Kind.EXTERNAL
                ? consumer != null && sources.holdBack(graph, route, consumer, interest.holding, hooks)
                : isStored(route) && interest.holding.areFedBy(route.exits());
        if (held) {
            sources.watchQueues(graph, interest.holding, context);
        }
    }

    /** Returns whether the route has a poll or a split to follow. */
    private static boolean hookEnds(RouteOutline route, @Nullable Consumer consumer, Feeders ending, RouteHooks hooks) {
        if (!ending.areFedBy(route.exits())) {
            return false;
        }
        List<Step> splits = route.steps().stream()
                .filter(step -> step.kind == Step.Kind.SPLIT
                        && ending.areFedBy(step.walk().toList()))
                .toList();
        splits.forEach(split -> hooks.aroundAttempt(split.id, SourceEnd::aroundSplit));
        if (consumer instanceof BatchConsumer && consumer instanceof ScheduledPollConsumer polling) {
            hooks.aroundRoute(WrappedPollStrategy.install(polling, Polls.class, () -> new Polls(polling)));
            return true;
        }
        return !splits.isEmpty();
    }

    /** Returns whether the consumer is held back. */
    private boolean holdBack(
            RouteGraph graph, RouteOutline route, Consumer consumer, Feeders holding, RouteHooks hooks) {
        SourceKind kind = kindOf(consumer);
        if (!kind.canHold(consumer)) {
            return false;
        }

        boolean held = graph.consumersOf(route.from()).stream().anyMatch(each -> holding.areFedBy(each.exits()))
                || kind.staysHeld(consumer);
        if (held) {
            hooks.aroundRoute(kind.hold(consumer, route.from(), silencesFedBy(graph, route.from())));
        }
        return held;
    }

    /** A collector in memory is left out, as it holds its sources until silence has ended its windows. */
    private Supplier<List<Silence>> silencesFedBy(RouteGraph graph, Address from) {
        List<String> names = new ArrayList<>();
        for (RouteOutline route : graph.routes()) {
            CollectorEndpoint collector = route.from().collector();
            if (collector != null
                    && Feeders.is(collector, settings -> settings.eventTime() != null && settings.storage() != null)) {
                Feeders feeders = new Feeders(graph, route);
                if (graph.consumersOf(from).stream().anyMatch(each -> feeders.areFedBy(each.exits()))) {
                    names.add(collector.getName());
                }
            }
        }
        return names.isEmpty()
                ? List::of
                : () -> names.stream()
                        .map(silences::get)
                        .filter(Objects::nonNull)
                        .toList();
    }

    /** The classes for Kafka can be loaded only where camel-kafka is. */
    private SourceKind kindOf(Consumer consumer) {
        boolean kafka = consumer.getClass().getName().equals("org.apache.camel.component.kafka.KafkaConsumer");
        return kafka ? KafkaSource.KIND : files;
    }

    /** A stored set is a source too: it stays in its database until the collectors after it are done. */
    private static boolean isStored(RouteOutline route) {
        return Feeders.is(route.from().collector(), settings -> settings.storage() != null);
    }

    private void watchQueues(RouteGraph graph, Feeders feeders, CamelContext context) {
        graph.routes().stream()
                .flatMap(route -> Stream.concat(
                        Stream.of(route.from()), route.exits().stream().map(exit -> exit.address)))
                .filter(address -> address.kind() == Address.Kind.QUEUE)
                .forEach(queue -> queuedCopies.watch(queue, feeders.include(queue), context));
    }

    private static synchronized Sources of(CamelContext context) {
        Sources known = context.getCamelContextExtension().getContextPlugin(Sources.class);
        if (known == null) {
            known = new Sources();
            context.getCamelContextExtension().addContextPlugin(Sources.class, known);
        }
        return known;
    }
}
