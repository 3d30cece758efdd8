package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.RouteHooks;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.camel.BatchConsumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the consumers and splits that a collector needs to follow, and hooks them. There is one for each context. */
public final class Sources {
    private final QueuedCopies queuedCopies = new QueuedCopies();
    private final SourceKind files = new FileSource.Kind();

    private final Map<RouteGraph, Interest> interests = Collections.synchronizedMap(new WeakHashMap<>());

    /** What leads to the collectors that hold sources back, and to those that end their batches with them. */
    private record Interest(Feeders holding, Feeders ending) {}

    private Sources() {}

    /** Adds what this route needs to its hooks. */
    public static void hook(RouteGraph graph, RouteOutline route, HookedRoute running, RouteHooks hooks) {
        CamelContext context = running.route().getCamelContext();
        Sources sources = of(context);
        Interest interest = sources.interests.computeIfAbsent(
                graph,
                unused -> new Interest(
                        new Feeders(graph, Settings::holdsSources),
                        new Feeders(graph, settings -> settings.batch().endWithSource())));
        for (Step step : route.exits()) {
            if (step.kind != Step.Kind.SEND
                    && (interest.holding.areFedBy(List.of(step)) || interest.ending.areFedBy(List.of(step)))) {
                running.prepareTappedCopies(step.id, QueuedCopies::waitFor);
            }
        }
        Consumer consumer = running.route().getConsumer();
        if (hookEnds(route, consumer, interest.ending, hooks)) {
            sources.watchQueues(graph, interest.ending, context);
        }
        if (consumer != null
                && route.from().kind() == Address.Kind.EXTERNAL
                && sources.holdBack(graph, route, consumer, interest.holding, hooks)) {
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
        // The classes for Kafka can be loaded only where camel-kafka is.
        boolean kafka = consumer.getClass().getName().equals("org.apache.camel.component.kafka.KafkaConsumer");
        SourceKind kind = kafka ? KafkaSource.KIND : files;
        if (!kind.canHold(consumer)) {
            return false;
        }

        boolean held = graph.consumersOf(route.from()).stream().anyMatch(each -> holding.areFedBy(each.exits()))
                || kind.staysHeld(consumer);
        if (held) {
            hooks.aroundRoute(kind.hold(consumer, route.from()));
        }
        return held;
    }

    private void watchQueues(RouteGraph graph, Feeders feeders, CamelContext context) {
        graph.routes().stream()
                .map(RouteOutline::from)
                .filter(from -> from.kind() == Address.Kind.QUEUE)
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
