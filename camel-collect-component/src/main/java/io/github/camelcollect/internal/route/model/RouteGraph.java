package io.github.camelcollect.internal.route.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which routes send to which. */
public final class RouteGraph {
    private final List<RouteOutline> routes;
    private final Map<String, List<RouteOutline>> consumersByName = new HashMap<>();
    private final Map<String, List<RouteOutline>> sendersByKey = new HashMap<>();
    private final Map<String, RouteOutline> byId = new HashMap<>();
    private final Set<String> keysSentToOnFailure = new HashSet<>();
    private final Map<String, Step> behindSinks = new HashMap<>();

    public RouteGraph(List<RouteOutline> routes) {
        this.routes = routes;
        for (RouteOutline route : routes) {
            byId.put(route.id(), route);
            consumersByName
                    .computeIfAbsent(route.from().name(), unused -> new ArrayList<>())
                    .add(route);
            for (Step step : route.steps()) {
                String key = step.address.key();
                if (!key.isEmpty() && !key.equals(route.from().key())) {
                    sendersByKey
                            .computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(route);
                }
            }
            route.handlerSteps().forEach(step -> keysSentToOnFailure.add(step.address.key()));
        }
        routes.stream()
                .flatMap(route -> route.steps().stream())
                .filter(step -> step.is(Step.Trait.KAMELET) && step.kind == Step.Kind.SEQUENCE)
                .map(kamelet -> kamelet.children)
                .filter(callAndRest -> !consumersOf(callAndRest.get(0).address).isEmpty())
                .forEach(callAndRest ->
                        behindSinks.put(callAndRest.get(0).address.sinkKey(), callAndRest.get(1)));
    }

    /** The steps after a {@code kamelet} step run where that kamelet sends to its sink: in its split, or its filter. */
    public @Nullable Step behindSink(String key) {
        return behindSinks.get(key);
    }

    public List<RouteOutline> routes() {
        return routes;
    }

    public @Nullable RouteOutline route(String id) {
        return byId.get(id);
    }

    public List<RouteOutline> consumersOf(Address address) {
        return consumersByName.getOrDefault(address.name(), List.of());
    }

    /** The routes in this process that a dynamic step may send to. */
    public List<RouteOutline> mayBeNamedBy(Destinations destinations) {
        return routes.stream()
                .filter(route -> route.from().inProcess()
                        && destinations.mayName(route.from().key()))
                .toList();
    }

    /** The other routes whose exchanges run on into this one. */
    private List<RouteOutline> feedersOf(RouteOutline route) {
        return route.from().inProcess() ? sendersByKey.getOrDefault(route.from().key(), List.of()) : List.of();
    }

    /** Whether only failed exchanges come to this route, from {@code onException} or as dead letters. */
    public boolean handlesFailures(RouteOutline route) {
        List<Address> sources =
                triggersOf(route.id()).stream().map(RouteOutline::from).toList();
        return !sources.isEmpty()
                && sources.stream().allMatch(from -> from.inProcess() && keysSentToOnFailure.contains(from.key()));
    }

    /** The steps that the parts of these splits and loops go through, in other routes too. */
    public Stream<Step> stepsOfPartsIn(List<Step> steps) {
        return steps.stream()
                .filter(Step::hasParts)
                .flatMap(Step::walk)
                .flatMap(step -> Stream.concat(
                        Stream.of(step),
                        after(calledBy(step), this::calledBy).flatMap(called -> called.steps().stream())));
    }

    /** The names of the collectors that this route sends to, directly or through other routes. */
    public Set<String> collectorsFedBy(RouteOutline route) {
        return exitsFrom(route)
                .map(step -> step.address.collector())
                .filter(Objects::nonNull)
                .map(CollectorEndpoint::getName)
                .collect(Collectors.toSet());
    }

    /** The steps that send, in this route and in those that it sends to. */
    public Stream<Step> exitsFrom(RouteOutline route) {
        return after(List.of(route), this::calledBy).flatMap(other -> other.exits().stream());
    }

    /** The routes that no other feeds, and whose exchanges run on into this one; it may be one itself. */
    public List<RouteOutline> triggersOf(String routeId) {
        return reachable(List.of(Objects.requireNonNull(byId.get(routeId))), route -> feedersOf(route).stream())
                .filter(route -> feedersOf(route).isEmpty())
                .toList();
    }

    /** These routes, and all that their messages visibly run on into, through collectors too. */
    public Stream<RouteOutline> visiblyAfter(List<RouteOutline> starts) {
        return after(starts, this::visiblyNext);
    }

    /** The same, and through dynamic steps. */
    public Stream<RouteOutline> possiblyAfter(List<RouteOutline> starts) {
        Set<Destinations> followed = new HashSet<>();
        Predicate<Step> isNew = step -> step.kind == Step.Kind.DYNAMIC && followed.add(step.destinations);
        return after(starts, step -> isNew.test(step) ? mayBeNamedBy(step.destinations) : visiblyNext(step));
    }

    /** The routes in this process that a step sends to. */
    public List<RouteOutline> calledBy(Step exit) {
        return exit.address.inProcess() ? consumersOf(exit.address) : List.of();
    }

    private List<RouteOutline> visiblyNext(Step exit) {
        return exit.address.kind() == Address.Kind.EXTERNAL ? List.of() : consumersOf(exit.address);
    }

    private static Stream<RouteOutline> after(List<RouteOutline> starts, Function<Step, List<RouteOutline>> next) {
        return reachable(starts, route -> route.exits().stream().map(next).flatMap(List::stream));
    }

    private static Stream<RouteOutline> reachable(
            List<RouteOutline> starts, Function<RouteOutline, Stream<RouteOutline>> next) {
        Map<String, RouteOutline> found = new LinkedHashMap<>();
        Deque<RouteOutline> toVisit = new ArrayDeque<>(starts);
        while (!toVisit.isEmpty()) {
            RouteOutline route = toVisit.remove();
            if (found.putIfAbsent(route.id(), route) == null) {
                next.apply(route).forEach(toVisit::add);
            }
        }
        return found.values().stream();
    }
}
