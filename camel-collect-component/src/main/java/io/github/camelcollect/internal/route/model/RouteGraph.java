package io.github.camelcollect.internal.route.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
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
            route.steps().stream()
                    .map(step -> step.address.key())
                    .filter(key -> !key.isEmpty() && !key.equals(route.from().key()))
                    .distinct()
                    .forEach(key -> sendersByKey
                            .computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(route));
            route.handlerSteps().forEach(step -> keysSentToOnFailure.add(step.address.key()));
        }
        routes.stream()
                .flatMap(route -> route.steps().stream())
                .filter(step -> step.kind == Step.Kind.SEQUENCE && step.is(Step.Trait.KAMELET))
                .forEach(step -> {
                    Address call = step.children.get(0).address;
                    if (!consumersOf(call).isEmpty()) {
                        behindSinks.put(call.sinkKey(), step.children.get(1));
                    }
                });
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

    /** The other routes that send to this one's endpoint, in process or not. */
    private List<RouteOutline> sendersTo(RouteOutline route) {
        return sendersByKey.getOrDefault(route.from().key(), List.of());
    }

    /** Whether the exchanges of other routes run on into this one. */
    private boolean isFed(RouteOutline route) {
        return route.from().inProcess() && !sendersTo(route).isEmpty();
    }

    /** Whether only failed exchanges come to this route, from {@code onException} or as dead letters. */
    public boolean handlesFailures(RouteOutline route) {
        List<RouteOutline> sources = triggersOf(route.id());
        return !sources.isEmpty()
                && sources.stream()
                        .allMatch(source -> source.from().inProcess()
                                && keysSentToOnFailure.contains(source.from().key()));
    }

    /** The steps that the parts of this route's splits and loops go through, in other routes too. */
    public Stream<Step> stepsOfPartsIn(List<Step> steps) {
        return steps.stream()
                .filter(step -> step.hasParts())
                .flatMap(Step::walk)
                .flatMap(step -> Stream.concat(Stream.of(step), stepsCalledBy(step)));
    }

    private Stream<Step> stepsCalledBy(Step step) {
        return consumersOf(step.address).stream()
                .filter(called -> step.address.inProcess())
                .flatMap(called -> reachable(List.of(called), this::calledBy).stream())
                .flatMap(called -> called.steps().stream());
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
        return reachable(List.of(route), this::calledBy).stream().flatMap(other -> other.exits().stream());
    }

    /** The routes that no other feeds, and whose exchanges run on into this one; it may be one itself. */
    public List<RouteOutline> triggersOf(String routeId) {
        return reachable(
                        List.of(Objects.requireNonNull(byId.get(routeId))),
                        other -> isFed(other) ? sendersTo(other) : List.of())
                .stream()
                .filter(other -> !isFed(other))
                .toList();
    }

    /** These routes, and all that their messages visibly run on into, through collectors too. */
    public Set<String> idsVisiblyAfter(List<RouteOutline> starts) {
        return idsAfter(starts, this::visiblyNext);
    }

    /** The same, and through dynamic steps. */
    public Set<String> idsPossiblyAfter(List<RouteOutline> starts) {
        Set<Destinations> followed = new HashSet<>();
        return idsAfter(
                starts,
                step -> step.kind == Step.Kind.DYNAMIC && followed.add(step.destinations)
                        ? mayBeNamedBy(step.destinations)
                        : visiblyNext(step));
    }

    private List<RouteOutline> visiblyNext(Step exit) {
        return exit.address.kind() == Address.Kind.EXTERNAL ? List.of() : consumersOf(exit.address);
    }

    private static Set<String> idsAfter(List<RouteOutline> starts, Function<Step, List<RouteOutline>> next) {
        return reachable(
                        starts,
                        route -> route.exits().stream()
                                .map(next)
                                .flatMap(List::stream)
                                .toList())
                .stream()
                .map(RouteOutline::id)
                .collect(Collectors.toSet());
    }

    private List<RouteOutline> calledBy(RouteOutline route) {
        return route.exits().stream()
                .filter(step -> step.address.inProcess())
                .flatMap(step -> consumersOf(step.address).stream())
                .toList();
    }

    private static Collection<RouteOutline> reachable(
            Collection<RouteOutline> starts, Function<RouteOutline, List<RouteOutline>> next) {
        Map<String, RouteOutline> found = new LinkedHashMap<>();
        Deque<RouteOutline> toVisit = new ArrayDeque<>(starts);
        while (!toVisit.isEmpty()) {
            RouteOutline route = toVisit.remove();
            if (found.putIfAbsent(route.id(), route) == null) {
                toVisit.addAll(next.apply(route));
            }
        }
        return found.values();
    }
}
