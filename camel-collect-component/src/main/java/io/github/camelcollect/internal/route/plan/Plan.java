package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** All that follows from one state of the routes: each collector's layout, each step's flow, the scopes, and what is refused. */
public final class Plan {

    private final RouteGraph graph;
    private final List<Refusal> refusals = new ArrayList<>();
    private final Map<CollectorRef, Target> targets = new LinkedHashMap<>();
    private final Map<Step, SendStep> sends = new HashMap<>();
    private final Map<Step, Slot> slots = new HashMap<>();
    private final Map<Step, Flow> flows;
    /** By the body of a route, or by a split, a loop or an opaque step. */
    private final Map<Step, RunScope> scopes = new HashMap<>();

    private final Map<Target, List<Start>> startsByTarget = new HashMap<>();
    /** For each collector, the scopes that have a set there. */
    private final Map<Target, List<Start>> owners = new HashMap<>();

    private final Set<String> routesInRuns;
    private final boolean poolsCopies;

    /** A scope, and the route that it is in. */
    record Start(RouteOutline route, RunScope scope) {}

    /** @param serials gives each collector a number that is the same in every plan */
    public Plan(List<RouteOutline> routes, ToIntFunction<CollectorRef> serials, boolean poolsCopies) {
        this.poolsCopies = poolsCopies;
        graph = new RouteGraph(routes);
        for (Target target : TargetFinder.findAll(graph, serials, refusals)) {
            targets.put(target.collector(), target);
            target.sends().forEach(send -> sends.put(send.step(), send));
            target.slots().forEach(slot -> slot.sends().forEach(send -> slots.put(send.step(), slot)));
        }
        flows = FlowAnalysis.workOut(graph, targets.values(), slots);
        for (RouteOutline route : routes) {
            addScope(route, route.body(), route.id(), flowOf(route.body()));
            route.steps().stream()
                    .filter(step -> step.hasParts() || step.kind == Step.Kind.OPAQUE)
                    .forEach(step -> addScope(route, step, step.id, inSequence(step.children)));
        }
        List<RouteOutline> followed =
                routes.stream().filter(route -> flowOf(route.body()).matters()).toList();
        routesInRuns = graph.possiblyAfter(followed).map(RouteOutline::id).collect(Collectors.toSet());
        new RouteChecks(this).checkAll();
    }

    public RouteGraph graph() {
        return graph;
    }

    /** Whether Camel takes the copies that a fan-out makes from a pool. */
    public boolean poolsCopies() {
        return poolsCopies;
    }

    public Collection<Target> targets() {
        return targets.values();
    }

    public @Nullable Target targetOf(CollectorRef collector) {
        return targets.get(collector);
    }

    public @Nullable SendStep sendAt(Step step) {
        return sends.get(step);
    }

    public @Nullable Slot slotAt(Step step) {
        return slots.get(step);
    }

    public Flow flowOf(Step step) {
        return flows.getOrDefault(step, Flow.NONE);
    }

    public Flow inSequence(List<Step> steps) {
        return FlowAnalysis.inSequence(steps, this::flowOf);
    }

    /** For the body of a route, or a split, a loop or an opaque step. */
    public RunScope scopeOf(Step step) {
        return Objects.requireNonNull(scopes.get(step));
    }

    /** Whether runs may pass through this route, which need not lead to a collector itself. */
    public boolean isInRuns(RouteOutline route) {
        return routesInRuns.contains(route.id());
    }

    public List<Refusal> refusals() {
        return refusals;
    }

    /** The per-run collectors that no scope can fill. Routes that are added later may put these right. */
    public List<Refusal> unfillable() {
        return targets().stream()
                .filter(this::hasNoScope)
                .map(target -> new Refusal(
                        Objects.requireNonNull(target.consumer()).id(),
                        target.collector().name(),
                        StringHelper.capitalize(whyNoScope(target))))
                .toList();
    }

    /** Whether the refusal is a reason not to start this route. */
    public boolean concerns(Refusal refusal, RouteOutline route) {
        CollectorEndpoint consumed = route.from().collector();
        return refusal.routeId().equals(route.id())
                || (consumed != null && consumed.getName().equals(refusal.collector()))
                || graph.collectorsFedBy(route).contains(refusal.collector());
    }

    public CollectorLayout layoutOf(Target target) {
        RouteOutline consumer = target.consumer();
        if (consumer == null) {
            return CollectorLayout.unconsumed(target.sends());
        }
        return new CollectorLayout(
                consumer.id(),
                target.settings(),
                target.roster(),
                target.correlation(),
                hasNoScope(target) ? whyNoScope(target) : null,
                target.followsRuns() && feedsOuterSet(consumer),
                target.sends(),
                triggersOf(target),
                graph.collectorsFedBy(consumer),
                feedsWindows(consumer, new HashSet<>()),
                SetTransaction.of(this, consumer));
    }

    List<Start> startsFeeding(Target target) {
        return startsByTarget.getOrDefault(target, List.of());
    }

    List<Start> ownersOf(Target target) {
        return owners.getOrDefault(target, List.of());
    }

    private void addScope(RouteOutline route, Step place, String id, Flow flow) {
        RunScope scope = RunScope.of(place, id, flow, target -> FlowAnalysis.after(target, this::flowOf));
        scopes.put(place, scope);
        Start start = new Start(route, scope);
        for (Target target : scope.whole.declared().targets()) {
            startsByTarget.computeIfAbsent(target, unused -> new ArrayList<>()).add(start);
        }
        scope.ownedTargets()
                .forEach(target -> owners.computeIfAbsent(target, unused -> new ArrayList<>())
                        .add(start));
    }

    private boolean feedsWindows(RouteOutline route, Set<Target> seen) {
        Set<String> fed = graph.collectorsFedBy(route);
        for (Target next : targets()) {
            RouteOutline consumer = next.consumer();
            Settings settings = next.settings();
            if (consumer != null
                    && settings != null
                    && fed.contains(next.collector().name())
                    && seen.add(next)
                    && (settings.eventTime() != null || feedsWindows(consumer, seen))) {
                return true;
            }
        }
        return false;
    }

    private boolean feedsOuterSet(RouteOutline consumer) {
        return scopeOf(consumer.body()).leftToOuter().declared().targets().stream()
                .anyMatch(Target::followsRuns);
    }

    private boolean hasNoScope(Target target) {
        return target.isPerRun() && !target.slots().isEmpty() && !owners.containsKey(target);
    }

    private String whyNoScope(Target target) {
        List<String> facts = new ArrayList<>();
        triggersOf(target).forEach((routeId, wires) -> {
            Address from = Objects.requireNonNull(graph.route(routeId)).from();
            facts.add("trigger '" + routeId + "' (" + from.key() + ") feeds " + wires);
        });
        target.slots().stream()
                .filter(slot -> slot.sends().isEmpty())
                .forEach(slot -> facts.add("no route sends on '" + slot.name() + "'"));
        return "no one run can reach all its wires " + target.roster().names() + ": " + String.join(", ", facts)
                + ". A run is not followed through a broker, a template or a bean that sends. "
                + CollectorLayout.ADVICE;
    }

    /** The routes that no other feeds, each with the names of the wires that it does. */
    private Map<String, List<String>> triggersOf(Target target) {
        Map<String, List<String>> triggers = new LinkedHashMap<>();
        for (SendStep send : target.sends()) {
            String name = send.name();
            if (name != null) {
                graph.triggersOf(send.routeId())
                        .forEach(trigger -> triggers.computeIfAbsent(trigger.id(), unused -> new ArrayList<>())
                                .add(name));
            }
        }
        return triggers;
    }
}
