package io.github.camelcollect.internal.wiring;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.model.Model;
import org.apache.camel.model.ModelLifecycleStrategySupport;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the plan, the collectors' layouts and the hooks up to date as routes are added, removed and reloaded. */
public final class Wiring {
    private static final Logger LOG = LoggerFactory.getLogger(Wiring.class);
    /** A reload removes a route before it adds it again. For this long, a removal may still be half of that. */
    private static final long RELOAD_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final CamelContext context;
    private final Runnable onRemoval;
    /** Our own list, since asking Camel for its one takes a lock that is held while routes stop. */
    private final List<RouteDefinition> definitions = new ArrayList<>();

    private final Map<RouteDefinition, Optional<Outline>> outlines = new HashMap<>();
    private final Map<String, Integer> ranks = new HashMap<>();
    private final Map<TrackingListener, Integer> serials = new HashMap<>();
    private final Map<String, HookedRoute> running = new HashMap<>();

    private final ModelListener modelListener = new ModelListener();
    private final RouteListener routeListener = new RouteListener();
    /** One for each island of routes. */
    private List<Plan> plans = List.of();

    private boolean outdated = true;
    private long removedAt;
    private volatile boolean removalPending;

    /** Marks the component, under whatever name it is registered. */
    public interface Owner {}

    /** Follows the routes of a context. {@code onRemoval} is told when one goes, as no other event will follow. */
    public Wiring(CamelContext context, Runnable onRemoval) {
        this.context = context;
        this.onRemoval = onRemoval;
    }

    public void start() {
        Model model = context.getCamelContextExtension().getContextPlugin(Model.class);
        if (model == null) {
            throw new IllegalStateException("collect: finds its wires in the route model, which this CamelContext does"
                    + " not keep. Use a DefaultCamelContext, Camel Main or Spring Boot.");
        }
        List<RouteDefinition> existing = List.copyOf(model.getRouteDefinitions());
        List<Route> routes = context.getRoutes();
        synchronized (this) {
            definitions.addAll(existing);
            routes.forEach(route -> running.put(route.getId(), new HookedRoute(route)));
        }
        model.addModelLifecycleStrategy(modelListener);
        context.addLifecycleStrategy(routeListener);
    }

    public void stop() {
        context.getCamelContextExtension()
                .getContextPlugin(Model.class)
                .getModelLifecycleStrategies()
                .remove(modelListener);
        context.getLifecycleStrategies().remove(routeListener);
    }

    /** Takes removed routes into account. Called before each send, and nearly always returns at once. */
    public void refresh() {
        if (removalPending) {
            applyRemovals();
        }
    }

    /** Takes in routes of which none has started yet, as under a supervising controller, so that sends to them are held. */
    public synchronized void catchUp() {
        if (outdated && context.isStarted()) {
            List<Plan> next = replan();
            if (next.stream().allMatch(plan -> plan.refusals.isEmpty())) {
                adopt(next);
            }
        }
    }

    private synchronized void applyRemovals() {
        try {
            for (long left = graceLeft(); removalPending && left > 0; left = graceLeft()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (removalPending && !context.isStopping() && !context.isStopped()) {
            List<Plan> next = replan();
            next.forEach(plan -> plan.refusals.forEach(refusal -> LOG.warn("{}", refusal.message())));
            adopt(next);
        }
        removalPending = false;
    }

    private long graceLeft() {
        return removedAt + RELOAD_GRACE_NANOS - System.nanoTime();
    }

    /** A route's steps have started and its consumer has not: the last moment to refuse it or to hook it. */
    private synchronized void warmedUp(Route route) {
        HookedRoute known = running.get(route.getId());
        HookedRoute hooked = known != null && known.route == route ? known : new HookedRoute(route);
        running.put(route.getId(), hooked);
        List<Plan> current = outdated ? replan() : plans;
        for (Plan plan : current) {
            Outline outline = plan.graph.route(route.getId());
            if (outline != null) {
                refuseIfWrong(plan, outline);
                if (plans.contains(plan)) {
                    install(plan, outline);
                }
            }
        }
        if (outdated) {
            adopt(current);
        }
    }

    private void refuseIfWrong(Plan plan, Outline route) {
        for (Refusal refusal : plan.refusals) {
            if (plan.concerns(refusal, route)) {
                if (context.isStarted()) {
                    // Camel keeps the model of a route that fails to start, which must not upset those that run.
                    outlines.replaceAll((definition, read) ->
                            read.filter(other -> !other.id().equals(route.id())));
                }
                throw new IllegalArgumentException(refusal.message());
            }
        }
    }

    /** Keeps the plan of each island whose routes are as they were. */
    private List<Plan> replan() {
        Map<String, Plan> byFirstRoute = new HashMap<>();
        plans.forEach(plan -> byFirstRoute.put(plan.graph.routes().get(0).id(), plan));
        List<Plan> next = new ArrayList<>();
        for (List<Outline> island : Islands.of(outlinesInWireOrder())) {
            Plan known = byFirstRoute.get(island.get(0).id());
            next.add(known != null && known.graph.routes().equals(island) ? known : new Plan(island, serials));
        }
        return next;
    }

    private List<Outline> outlinesInWireOrder() {
        List<Outline> routes = new ArrayList<>();
        for (RouteDefinition definition : List.copyOf(definitions)) {
            Optional<Outline> outline = outlines.get(definition);
            if (outline == null) {
                outline = read(definition);
                outlines.put(definition, outline);
                outline.filter(route -> route.steps().stream().anyMatch(step -> step.address.collector() != null))
                        .ifPresent(route -> ranks.putIfAbsent(route.identity(), ranks.size()));
            }
            outline.ifPresent(routes::add);
        }

        // A reloaded route keeps its place among the wires.
        routes.sort(Comparator.comparingInt(route -> ranks.getOrDefault(route.identity(), -1)));
        return routes;
    }

    private Optional<Outline> read(RouteDefinition definition) {
        try {
            return Optional.ofNullable(OutlineReader.read(context, definition));
        } catch (RuntimeException e) {
            // Camel reports a route that it cannot build. One that it does build is read again at that point.
            LOG.warn("Route '{}' cannot be searched for collect: wires: {}", definition.getRouteId(), e.getMessage());
            return Optional.empty();
        }
    }

    private void adopt(List<Plan> next) {
        Set<Plan> before = Set.copyOf(plans);
        List<Plan> changed =
                next.stream().filter(plan -> !before.contains(plan)).toList();
        Set<Plan> after = Set.copyOf(next);
        Set<TrackingListener> unused = plans.stream()
                .filter(plan -> !after.contains(plan))
                .flatMap(plan -> plan.targets.all().stream())
                .map(target -> target.junction)
                .collect(Collectors.toCollection(HashSet::new));
        plans = next;
        outdated = false;
        removalPending = false;
        changed.forEach(plan -> plan.graph.routes().forEach(route -> install(plan, route)));
        for (Plan plan : changed) {
            for (Target target : plan.targets.all()) {
                unused.remove(target.junction);
                target.junction.rewire(plan.layoutOf(target));
            }
        }
        unused.forEach(junction -> junction.rewire(CollectorLayout.UNCONSUMED));
    }

    private void install(Plan plan, Outline outline) {
        HookedRoute route = running.get(outline.id());
        if (route != null) {
            route.install(new HookPlanner(plan, outline), outline.from().collector() != null);
        }
    }

    private final class ModelListener extends ModelLifecycleStrategySupport {
        @Override
        public void onAddRouteDefinition(RouteDefinition definition) {
            synchronized (Wiring.this) {
                definitions.add(definition);
                outdated = true;
                // The new route will warm up, and the plan is made then.
                removalPending = false;
                Wiring.this.notifyAll();
            }
        }

        @Override
        public void onRemoveRouteDefinition(@Nullable RouteDefinition definition) {
            synchronized (Wiring.this) {
                if (!definitions.removeIf(known -> known == definition)) {
                    return;
                }
                outlines.remove(definition);
                running.remove(definition == null ? null : definition.getRouteId());
                outdated = true;
                removedAt = System.nanoTime();
                removalPending = !plans.isEmpty();
            }
            onRemoval.run();
        }
    }

    private final class RouteListener extends LifecycleStrategySupport {
        @Override
        public void onRouteContextCreate(Route route) {
            synchronized (Wiring.this) {
                // Only now does each step have its id.
                outlines.remove(route.getRoute());
                outdated = true;
            }
        }

        @Override
        public void onRoutesAdd(Collection<Route> routes) {
            routes.forEach(Wiring.this::warmedUp);
        }

        @Override
        public void onRoutesRemove(Collection<Route> routes) {
            synchronized (Wiring.this) {
                routes.stream()
                        .map(route -> running.get(route.getId()))
                        .filter(Objects::nonNull)
                        .forEach(HookedRoute::stop);
            }
        }
    }
}
