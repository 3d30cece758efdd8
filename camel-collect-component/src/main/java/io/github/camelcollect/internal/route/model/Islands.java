package io.github.camelcollect.internal.route.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Sorts routes into groups between which no message can pass, so that a change to one leaves the others' plans alone. */
public final class Islands {
    /** For each endpoint that a route consumes and each collector, another on its island, or itself if it stands for that. */
    private final Map<String, String> towardsHead = new HashMap<>();

    private final Map<Destinations, Optional<String>> byDestinations = new HashMap<>();

    private Islands() {}

    /** Each island keeps the order of its routes. */
    public static Collection<List<RouteOutline>> of(List<RouteOutline> routes) {
        Islands islands = new Islands();
        routes.forEach(islands::addEndpoints);
        routes.forEach(islands::link);
        Map<String, List<RouteOutline>> byHead = new LinkedHashMap<>();
        for (RouteOutline route : routes) {
            byHead.computeIfAbsent(islands.headOf(route.from().name()), unused -> new ArrayList<>())
                    .add(route);
        }
        return byHead.values();
    }

    private void addEndpoints(RouteOutline route) {
        add(route.from());
        for (Step exit : route.exits()) {
            if (exit.address.collector() != null) {
                add(exit.address);
            }
        }
    }

    private void add(Address address) {
        String name = address.name();
        towardsHead.put(name, name);
    }

    private void link(RouteOutline route) {
        String own = route.from().name();
        for (Step exit : Stream.concat(route.exits().stream(), route.hiddenSends().stream())
                .toList()) {
            if (exit.kind == Step.Kind.DYNAMIC) {
                oneNamedBy(exit.destinations).ifPresent(name -> join(own, name));
            } else if (towardsHead.containsKey(exit.address.name())) {
                join(own, exit.address.name());
            }
        }
    }

    /** Joins all that a dynamic step may name, once however many such steps there are. */
    private Optional<String> oneNamedBy(Destinations destinations) {
        return byDestinations.computeIfAbsent(destinations, unused -> {
            List<String> named =
                    towardsHead.keySet().stream().filter(destinations::mayName).toList();
            named.forEach(name -> join(named.get(0), name));
            return named.stream().findFirst();
        });
    }

    private void join(String one, String other) {
        towardsHead.put(headOf(other), headOf(one));
    }

    private String headOf(String name) {
        String head = name;
        for (String next = nextOf(head); !next.equals(head); next = nextOf(head)) {
            // Each search halves the way for the next.
            towardsHead.put(head, nextOf(next));
            head = nextOf(next);
        }
        return head;
    }

    private String nextOf(String name) {
        return towardsHead.getOrDefault(name, name);
    }
}
