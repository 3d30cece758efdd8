package io.github.camelcollect.internal.route.model;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts routes into groups between which no message can pass, so that a change to one leaves the others' plans alone. */
public final class Islands {
    /** For an endpoint or a collector, another on its island. The one that has no entry stands for that island. */
    private final Map<String, String> towardsHead = new HashMap<>();

    private Islands() {}

    /** Each island keeps the order of its routes. */
    public static Collection<List<RouteOutline>> of(List<RouteOutline> routes) {
        Set<String> names = new HashSet<>();
        for (RouteOutline route : routes) {
            names.add(route.from().name());
            route.exits().stream()
                    .filter(exit -> exit.address.collector() != null)
                    .forEach(exit -> names.add(exit.address.name()));
        }
        Islands islands = new Islands();
        // Dynamic steps with equal destinations reach the same names, so only the first is joined to all of them.
        Map<Destinations, List<String>> named = new HashMap<>();
        for (RouteOutline route : routes) {
            String own = route.from().name();
            for (Step exit : Stream.concat(route.exits().stream(), route.hiddenSends().stream())
                    .toList()) {
                if (exit.kind == Step.Kind.DYNAMIC) {
                    List<String> reached = named.computeIfAbsent(
                            exit.destinations,
                            any -> names.stream().filter(any::mayName).toList());
                    reached.forEach(name -> islands.join(own, name));
                    named.put(exit.destinations, reached.isEmpty() ? reached : List.of(own));
                } else if (names.contains(exit.address.name())) {
                    islands.join(own, exit.address.name());
                }
            }
        }
        Function<RouteOutline, String> head =
                route -> islands.headOf(route.from().name());
        return routes.stream()
                .collect(Collectors.groupingBy(head, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private void join(String one, String other) {
        if (!headOf(one).equals(headOf(other))) {
            towardsHead.put(headOf(other), headOf(one));
        }
    }

    private String headOf(String name) {
        String head = name;
        for (String next = towardsHead.get(head); next != null; next = towardsHead.get(head)) {
            head = next;
        }
        // The next search for any name on this way takes one step.
        for (String passed = name; passed != null; ) {
            passed = towardsHead.replace(passed, head);
        }
        return head;
    }
}
