package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a message that enters one route can reach each send to a stored collector. That decides whether its position alone says which
 * message a send has, or its value must be compared too.
 */
public final class SendWays {
    /** How a message reaches a step. */
    public enum Way {
        /** At most once, with the content that its source gave. */
        UNCHANGED,
        /** At most once. */
        WHOLE,
        /** At most once for each part of that content. */
        PARTS,
        /** In a loop, by several ways, or behind a split of something that may differ the next time. */
        UNSURE
    }

    /**
     * How a message reaches one send.
     *
     * @param number its place among the sends to its collector, which unlike a generated id is the same after a restart
     */
    public record Reach(String collector, int number, Way way) {
        /** That of a send which no step is seen to lead to. */
        public static final Reach UNSEEN = new Reach("", 0, Way.UNSURE);
    }

    private final RouteGraph graph;

    private final Map<List<String>, Reach> sends = new HashMap<>();
    private final Map<String, Integer> visits = new HashMap<>();
    private boolean mayReachStored;

    private SendWays(RouteGraph graph) {
        this.graph = graph;
    }

    /** Null if the route leads to no stored collector. */
    public static @Nullable SendWays from(RouteOutline route, RouteGraph graph) {
        SendWays ways = new SendWays(graph);
        if (graph.routes().stream().anyMatch(each -> isStored(each.from().collector()))) {
            ways.enter(route, Way.UNCHANGED);
        }
        return ways.mayReachStored ? ways : null;
    }

    public static boolean isStored(@Nullable CollectorEndpoint collector) {
        try {
            return collector != null && collector.settings().storage() != null;
        } catch (IllegalArgumentException refusedWithItsOwnRoute) {
            return false;
        }
    }

    public static boolean bisects(@Nullable CollectorEndpoint collector) {
        return collector != null && isStored(collector) && collector.settings().bisects();
    }

    public Reach reach(SendStep send) {
        return sends.getOrDefault(List.of(send.routeId(), send.step().id), Reach.UNSEEN);
    }

    public int sendsTo(String collector) {
        return (int) sends.values().stream()
                .filter(reach -> reach.collector().equals(collector))
                .count();
    }

    /** A second visit makes all that follows unsure, so a third would change nothing. Returns the way in which the route is left. */
    private Way enter(RouteOutline route, Way way) {
        int visit = visits.merge(route.id(), 1, Integer::sum);
        if (visit > 2) {
            return changed(way);
        }
        Way after = follow(route.body(), route, visit == 1 ? way : Way.UNSURE);
        route.handlerSteps().stream()
                .filter(step -> step.children.isEmpty())
                .forEach(step -> follow(step, route, Way.UNSURE));
        return after == Way.UNCHANGED ? way : changed(way);
    }

    /** Returns the way in which the step is left. */
    private Way follow(Step step, RouteOutline route, Way way) {
        return switch (step.kind) {
            case PLAIN -> way == Way.UNCHANGED && step.is(Step.Trait.KEEPS_CONTENT) ? way : changed(way);
            case SEND, WIRE_TAP -> send(step, route, way);
            case HANDLER -> way;
            case STOP, CONDITIONAL, CHOICE, MULTICAST, BREAKER -> followChildren(step, route, way);
            // The steps after a kamelet may run within a split that it has.
            case SEQUENCE -> followChildren(step, route, step.is(Step.Trait.KAMELET) ? Way.UNSURE : way);
            case SPLIT, LOOP, OPAQUE -> {
                boolean own = step.kind == Step.Kind.SPLIT && way == Way.UNCHANGED && step.is(Step.Trait.KEEPS_CONTENT);
                followChildren(step, route, own ? Way.PARTS : Way.UNSURE);
                yield changed(way);
            }
            case DYNAMIC -> {
                graph.routes().stream()
                        .filter(next -> step.destinations.mayName(next.from().name()))
                        .forEach(next -> goOn(next, Way.UNSURE));
                yield changed(way);
            }
        };
    }

    private Way followChildren(Step step, RouteOutline route, Way way) {
        Way after = way;
        for (Step child : step.children) {
            after = follow(child, route, after);
        }
        return after;
    }

    private Way send(Step step, RouteOutline route, Way way) {
        Way after = way;
        for (RouteOutline next : graph.consumersOf(step.address)) {
            after = goOn(next, after);
        }
        if (step.address.collector() != null) {
            String collector = step.address.collector().getName();
            sends.merge(
                    List.of(route.id(), step.id),
                    new Reach(collector, sendsTo(collector), way),
                    (first, again) -> new Reach(collector, first.number(), Way.UNSURE));
        }
        return step.address.kind() == Address.Kind.EXTERNAL
                        && !step.address.key().startsWith("log:")
                ? changed(way)
                : after;
    }

    private Way goOn(RouteOutline next, Way way) {
        mayReachStored |= isStored(next.from().collector());
        if (next.from().collector() != null) {
            // The set of a run goes on as a part of the same reading.
            enter(next, Way.UNSURE);
        }
        return next.from().inProcess() ? enter(next, way) : way;
    }

    private static Way changed(Way way) {
        return way == Way.UNCHANGED ? Way.WHOLE : way;
    }
}
