package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The places in this process that may lead to a kind of collector, through any routes and other collectors. */
final class Feeders {
    private final Set<String> names = new HashSet<>();

    /** @param wanted picks the routes that consume those collectors */
    Feeders(RouteGraph graph, Predicate<RouteOutline> wanted) {
        for (int known = -1; known < names.size(); ) {
            known = names.size();
            for (RouteOutline route : graph.routes()) {
                if (route.from().kind() != Address.Kind.EXTERNAL
                        && !include(route.from())
                        && (wanted.test(route) || areFedBy(route.exits()))) {
                    names.add(route.from().name());
                }
            }
        }
    }

    static Feeders of(RouteGraph graph, Predicate<Settings> wanted) {
        return new Feeders(graph, route -> is(route.from(), wanted));
    }

    /** Whether any of these steps may send to one of the places. */
    boolean areFedBy(List<Step> steps) {
        return steps.stream()
                .anyMatch(step -> step.kind == Step.Kind.DYNAMIC
                        ? names.stream().anyMatch(step.destinations::mayName)
                        : names.contains(step.address.name()));
    }

    /** Whether any route that consumes this address may. */
    boolean areFedFrom(Address from, RouteGraph graph) {
        return graph.consumersOf(from).stream().anyMatch(route -> areFedBy(route.exits()));
    }

    boolean isEmpty() {
        return names.isEmpty();
    }

    boolean include(Address address) {
        return names.contains(address.name());
    }

    /** Whether this is the address of a collector with such settings. */
    static boolean is(Address address, Predicate<Settings> wanted) {
        CollectorEndpoint collector = address.collector();
        try {
            return collector != null && wanted.test(collector.settings());
        } catch (IllegalArgumentException refusedWithItsOwnRoute) {
            return false;
        }
    }
}
