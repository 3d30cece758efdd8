package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.RouteHooks;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.support.ScheduledPollConsumer;

/** Finds the routes whose consumers can be held back for a collector, and hooks them. There is one for each context. */
public final class Sources {
    private final QueuedCopies queuedCopies = new QueuedCopies();

    /** By directory and then by path. They outlast a consumer, which Camel makes anew at each start of its route. */
    private final Map<String, Map<String, HeldFile>> heldFiles = new ConcurrentHashMap<>();

    private Sources() {}

    /** Adds what this route needs to its hooks. */
    public static void hook(RouteGraph graph, RouteOutline route, HookedRoute running, RouteHooks hooks) {
        for (Step step : route.exits()) {
            if (step.kind != Step.Kind.SEND && leadsToHolder(graph, List.of(step))) {
                running.prepareTappedCopies(step.id, QueuedCopies::waitFor);
            }
        }
        Consumer consumer = running.route().getConsumer();
        if (route.from().kind() != Address.Kind.EXTERNAL || consumer == null) {
            return;
        }
        boolean kafka = consumer.getClass().getName().equals("org.apache.camel.component.kafka.KafkaConsumer");
        if (!(kafka ? KafkaSource.fits(consumer) : FileSource.fits(consumer))) {
            return;
        }
        CamelContext context = running.route().getCamelContext();
        Sources sources = of(context);
        // Routes with one Kafka endpoint share its clients, so all are hooked, and stay so.
        List<Step> exits = graph.consumersOf(route.from()).stream()
                .flatMap(each -> each.exits().stream())
                .toList();
        if (leadsToHolder(graph, exits) || (kafka && KafkaSource.isInstalled(consumer))) {
            hooks.aroundRoute(
                    kafka
                            ? KafkaSource.of(consumer)
                            : FileSource.of(
                                    (ScheduledPollConsumer) consumer,
                                    sources.heldFiles.computeIfAbsent(
                                            route.from().key(), unused -> new ConcurrentHashMap<>())));
        }
        for (RouteOutline reached : reachedFrom(graph, route.exits())) {
            if (reached.from().kind() == Address.Kind.QUEUE && leadsToHolder(graph, reached.exits())) {
                sources.queuedCopies.watch(reached.from(), context);
            }
        }
    }

    private static synchronized Sources of(CamelContext context) {
        Sources known = context.getCamelContextExtension().getContextPlugin(Sources.class);
        if (known == null) {
            known = new Sources();
            context.getCamelContextExtension().addContextPlugin(Sources.class, known);
        }
        return known;
    }

    /** Whether these sends may lead to a collector that holds sources back. */
    private static boolean leadsToHolder(RouteGraph graph, List<Step> exits) {
        return reachedFrom(graph, exits).stream()
                .map(route -> route.from().collector())
                .anyMatch(collector -> collector != null && holdsSources(collector));
    }

    private static boolean holdsSources(CollectorEndpoint collector) {
        try {
            return collector.settings().holdsSources();
        } catch (IllegalArgumentException refusedWithItsOwnRoute) {
            return false;
        }
    }

    /** The routes in this process that these sends may lead to, through any collectors. */
    private static Collection<RouteOutline> reachedFrom(RouteGraph graph, List<Step> exits) {
        Map<String, RouteOutline> reached = new HashMap<>();
        Deque<Step> toVisit = new ArrayDeque<>(exits);
        while (!toVisit.isEmpty()) {
            Step exit = toVisit.remove();
            for (RouteOutline route : graph.routes()) {
                Address from = route.from();
                boolean named = exit.kind == Step.Kind.DYNAMIC
                        ? exit.destinations.mayName(from.name())
                        : exit.address.name().equals(from.name());
                if (named && from.kind() != Address.Kind.EXTERNAL && reached.putIfAbsent(route.id(), route) == null) {
                    toVisit.addAll(route.exits());
                }
            }
        }
        return reached.values();
    }
}
