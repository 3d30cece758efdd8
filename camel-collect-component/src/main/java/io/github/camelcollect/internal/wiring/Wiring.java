package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.camel.CamelVersion;
import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.model.Islands;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.route.plan.Plan;
import io.github.camelcollect.internal.route.plan.Refusal;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.route.plan.Target;
import io.github.camelcollect.internal.source.Sources;
import io.github.camelcollect.internal.tracking.HookPlanner;
import io.github.camelcollect.internal.tracking.TrackingListener;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.model.Model;
import org.apache.camel.model.ModelLifecycleStrategySupport;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens to Camel's routes, and plans again when they change. */
public final class Wiring extends LifecycleStrategySupport {

    private static final Logger LOG = LoggerFactory.getLogger(Wiring.class);
    /** A reload removes a route before it adds it again. For this long, a removal may still be half of that. */
    private static final long RELOAD_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final CamelContext context;
    private final Executor background;
    private final KnownRoutes routes;
    private final Map<CollectorRef, Integer> serials = new HashMap<>();
    private final Map<String, HookedRoute> running = new HashMap<>();
    /** By name, the collectors whose route has just gone, and what they become unless it comes back. */
    private final Map<String, Runnable> losingRoute = new ConcurrentHashMap<>();

    private final ModelListener modelListener = new ModelListener();

    /** One for each island of routes, so that a change to one leaves the others alone. */
    private List<Plan> plans = List.of();

    private boolean outdated = true;
    private long removedAt;

    public Wiring(CamelContext context, Executor background) {
        this.context = context;
        this.background = background;
        routes = new KnownRoutes(context);
    }

    public void start() {
        Model model = context.getCamelContextExtension().getContextPlugin(Model.class);
        if (model == null) {
            throw new IllegalStateException(
                    "collect: finds its wires in the route model, which this CamelContext does not keep. Use a DefaultCamelContext, Camel Main or Spring Boot.");
        }
        CamelVersion.warnIfUntested(context);
        List<RouteDefinition> existing = List.copyOf(model.getRouteDefinitions());
        List<Route> started = context.getRoutes();
        synchronized (this) {
            existing.forEach(definition ->
                    routes.addExisting(definition, started.stream().anyMatch(route -> route.getRoute() == definition)));
            started.forEach(route -> running.put(route.getId(), new HookedRoute(route)));
        }
        model.addModelLifecycleStrategy(modelListener);
        context.addLifecycleStrategy(this);
    }

    public void stop() {
        context.getCamelContextExtension()
                .getContextPlugin(Model.class)
                .getModelLifecycleStrategies()
                .remove(modelListener);
        context.getLifecycleStrategies().remove(this);
    }

    /** Before a send: if that collector's route has just been removed, waits to see whether it is being reloaded. */
    public void awaitReload(String collector) {
        if (!losingRoute.isEmpty() && losingRoute.containsKey(collector)) {
            confirmRemovals();
        }
    }

    /** Takes in routes of which none has started yet, as under a supervising controller, so that sends to them are held. */
    public synchronized void catchUp() {
        if (outdated && context.isStarted()) {
            List<Plan> next = replan();
            if (refusalsOf(next).findAny().isEmpty()) {
                adopt(next);
            }
        }
    }

    private synchronized void confirmRemovals() {
        try {
            for (long left = graceLeft(); !outdated && !losingRoute.isEmpty() && left > 0; left = graceLeft()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        // If routes have been added since, the next plan decides.
        if (!outdated) {
            losingRoute.values().forEach(Runnable::run);
            losingRoute.clear();
        }
    }

    private long graceLeft() {
        return removedAt + RELOAD_GRACE_NANOS - System.nanoTime();
    }

    @Override
    public synchronized void onRouteContextCreate(Route route) {
        routes.built(route.getRoute());
        outdated = true;
    }

    @Override
    public void onRoutesAdd(Collection<Route> added) {
        added.forEach(this::warmedUp);
    }

    @Override
    public synchronized void onRoutesRemove(Collection<Route> gone) {
        gone.stream()
                .map(Route::getId)
                .map(running::get)
                .filter(Objects::nonNull)
                .forEach(HookedRoute::stop);
    }

    /** A route's steps have started and its consumer has not: the last moment to refuse it or to hook it. */
    private synchronized void warmedUp(Route route) {
        HookedRoute known = running.get(route.getId());
        running.put(route.getId(), known != null && known.route() == route ? known : new HookedRoute(route));
        outdated |= !routes.isRead(route.getRoute());
        List<Plan> current = outdated ? replan() : plans;
        for (Plan plan : current) {
            RouteOutline outline = plan.graph().route(route.getId());
            if (outline != null) {
                refuseIfWrong(plan, outline);
                if (plans.contains(plan)) {
                    install(plan, outline);
                }
            }
        }
        routes.started(route.getRoute());
        if (outdated) {
            adopt(current);
        }
    }

    private void refuseIfWrong(Plan plan, RouteOutline route) {
        // In a running context, the route that fans out may be added next.
        List<Refusal> unfillable = context.isStarted() ? List.of() : plan.unfillable();
        Stream.of(plan.refusals(), unfillable, Sources.refusals(plan, running, context))
                .flatMap(List::stream)
                .filter(refusal -> plan.concerns(refusal, route))
                .findFirst()
                .ifPresent(refusal -> {
                    routes.giveUpUnstarted();
                    throw new IllegalArgumentException(refusal.message());
                });
    }

    /** Keeps the plan of each island whose routes are as they were. */
    private List<Plan> replan() {
        Map<String, Plan> byFirstRoute = new HashMap<>();
        plans.forEach(plan -> byFirstRoute.put(plan.graph().routes().get(0).id(), plan));
        ToIntFunction<CollectorRef> serialOf =
                collector -> serials.computeIfAbsent(collector, unused -> serials.size());
        boolean pooled =
                context.getCamelContextExtension().getProcessorExchangeFactory().isPooled();
        List<Plan> next = new ArrayList<>();
        for (List<RouteOutline> island : Islands.of(routes.outlines())) {
            Plan known = byFirstRoute.get(island.get(0).id());
            boolean unchanged = known != null && known.graph().routes().equals(island);
            next.add(unchanged ? known : new Plan(island, serialOf, pooled));
        }
        // A removed route that no longer fits the others is no reason to refuse them.
        return refusalsOf(next).anyMatch(refusal -> routes.forget(refusal.routeId())) ? replan() : next;
    }

    private static Stream<Refusal> refusalsOf(List<Plan> plans) {
        return plans.stream().flatMap(plan -> plan.refusals().stream());
    }

    private void adopt(List<Plan> next) {
        Set<Plan> before = Set.copyOf(plans);
        Set<Plan> after = Set.copyOf(next);
        List<Plan> changed =
                next.stream().filter(plan -> !before.contains(plan)).toList();
        plans.stream()
                .filter(plan -> !after.contains(plan))
                .flatMap(plan -> plan.targets().stream())
                .forEach(target -> loseRoute(target, CollectorLayout.UNCONSUMED));
        plans = next;
        outdated = false;
        changed.forEach(plan -> plan.graph().routes().forEach(route -> install(plan, route)));
        changed.forEach(plan -> plan.targets().forEach(target -> {
            losingRoute.remove(target.collector().name());
            TrackingListener.of(target).rewire(plan.layoutOf(target));
        }));
        next.forEach(plan -> plan.targets().stream()
                .filter(target -> target.consumer() != null && routes.isRemoved(target.consumer()))
                .forEach(target -> loseRoute(
                        target, CollectorLayout.unconsumed(plan.layoutOf(target).sends()))));
        notifyAll();
        if (!losingRoute.isEmpty()) {
            background.execute(this::confirmRemovals);
        }
    }

    private void loseRoute(Target target, CollectorLayout then) {
        losingRoute.put(
                target.collector().name(), () -> TrackingListener.of(target).rewire(then));
    }

    private void install(Plan plan, RouteOutline outline) {
        HookedRoute route = running.get(outline.id());
        if (route != null && !routes.isRemoved(outline)) {
            HookPlanner.install(plan, outline, route);
        }
    }

    /** The routes of the keyed collectors whose sets would complete without this route's wires, if it were forgotten. */
    private List<RouteOutline> keyedConsumersFedBy(RouteOutline route) {
        List<Target> keyed = plans.stream()
                .filter(plan -> plan.graph().route(route.id()) != null)
                .flatMap(plan -> route.steps().stream().map(plan::slotAt))
                .filter(slot ->
                        slot != null && slot.wire() != null && slot.target().correlation() == Correlation.KEY)
                .map(Slot::target)
                .distinct()
                .toList();
        keyed.forEach(target -> LOG.info(
                "collect:{} goes on waiting for the wires of the removed route '{}'. To go without them, add the collector's own route again, with the option wires.",
                target.collector().name(),
                route.id()));
        return keyed.stream().map(Target::consumer).filter(Objects::nonNull).toList();
    }

    private final class ModelListener extends ModelLifecycleStrategySupport {
        @Override
        public void onAddRouteDefinition(RouteDefinition definition) {
            synchronized (Wiring.this) {
                routes.add(definition);
                outdated = true;
                Wiring.this.notifyAll();
            }
        }

        @Override
        public void onRemoveRouteDefinition(@Nullable RouteDefinition definition) {
            synchronized (Wiring.this) {
                if (definition == null
                        || context.isStopping()
                        || !routes.remove(definition, Wiring.this::keyedConsumersFedBy)) {
                    return;
                }
                running.remove(definition.getRouteId());
                removedAt = System.nanoTime();
                // While other routes are yet to start, the plan is made when the first of them does.
                if (!outdated && context.isStarted()) {
                    List<Plan> next = replan();
                    refusalsOf(next).forEach(refusal -> LOG.warn("{}", refusal.message()));
                    adopt(next);
                } else {
                    outdated = true;
                }
            }
        }
    }
}
