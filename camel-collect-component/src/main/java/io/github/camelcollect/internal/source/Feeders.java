package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The places in this process that may lead to a kind of collector, through any routes and other collectors. */
final class Feeders {
    private final Set<String> names = new HashSet<>();

    Feeders(RouteGraph graph, Predicate<Settings> wanted) {
        grow(graph, route -> is(route.from().collector(), wanted));
    }

    /** Those of the one collector that this route consumes. */
    Feeders(RouteGraph graph, RouteOutline consumer) {
        grow(graph, route -> route.id().equals(consumer.id()));
    }

    private void grow(RouteGraph graph, Predicate<RouteOutline> wanted) {
        List<RouteOutline> left = new ArrayList<>(graph.routes());
        left.removeIf(route -> route.from().kind() == Address.Kind.EXTERNAL);
        boolean grew = take(left, wanted);
        while (grew) {
            grew = take(left, route -> areFedBy(route.exits()));
        }
    }

    /** Whether any of these steps may send to one of the places. */
    boolean areFedBy(List<Step> steps) {
        return steps.stream()
                .anyMatch(step -> step.kind == Step.Kind.DYNAMIC
                        ? names.stream().anyMatch(step.destinations::mayName)
                        : names.contains(step.address.name()));
    }

    boolean include(Address address) {
        return names.contains(address.name());
    }

    private boolean take(List<RouteOutline> routes, Predicate<RouteOutline> found) {
        return routes.removeIf(route -> {
            boolean taken = found.test(route);
            if (taken) {
                names.add(route.from().name());
            }
            return taken;
        });
    }

    static boolean is(@Nullable CollectorEndpoint collector, Predicate<Settings> wanted) {
        try {
            return collector != null && wanted.test(collector.settings());
        } catch (IllegalArgumentException refusedWithItsOwnRoute) {
            return false;
        }
    }
}
