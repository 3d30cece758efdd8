package io.github.camelcollect.internal.wiring;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sorts routes into groups between which no message can pass, so that a change to one leaves the others' plans alone. */
final class Islands {
    /** For each endpoint that a route consumes and each collector, another on its island, or itself if it stands for that. */
    private final Map<String, String> towardsHead = new HashMap<>();

    private final Map<String, Optional<String>> byDestinations = new HashMap<>();

    private Islands() {}

    /** Each island keeps the order of its routes. */
    static Collection<List<Outline>> of(List<Outline> routes) {
        Islands islands = new Islands();
        routes.forEach(islands::addEndpoints);
        routes.forEach(islands::link);
        Map<String, List<Outline>> byHead = new LinkedHashMap<>();
        for (Outline route : routes) {
            byHead.computeIfAbsent(islands.headOf(nameOf(route.from())), unused -> new ArrayList<>())
                    .add(route);
        }
        return byHead.values();
    }

    private void addEndpoints(Outline route) {
        add(route.from());
        for (Step exit : route.exits()) {
            if (exit.address.collector() != null) {
                add(exit.address);
            }
        }
    }

    private void add(Address address) {
        String name = nameOf(address);
        towardsHead.put(name, name);
    }

    private void link(Outline route) {
        String own = nameOf(route.from());
        for (Step exit : route.exits()) {
            if (exit.kind == Step.Kind.DYNAMIC) {
                oneNamedBy(exit.destinations).ifPresent(name -> join(own, name));
            } else if (towardsHead.containsKey(nameOf(exit.address))) {
                join(own, nameOf(exit.address));
            }
        }
    }

    /** Joins all that a dynamic step may name, once however many such steps there are. */
    private Optional<String> oneNamedBy(Destinations destinations) {
        return byDestinations.computeIfAbsent(destinations.signature(), unused -> {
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

    private static String nameOf(Address address) {
        CollectorEndpoint collector = address.collector();
        return collector == null ? address.key() : Target.uriOf(collector.junction());
    }
}
