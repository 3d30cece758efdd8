package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.Destinations;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Works out the flow of every step.
 *
 * <p>Routes may call each other in circles. If {@code a} calls {@code b} and {@code b} calls {@code a}, the first pass
 * takes that inner call to lead nowhere. Each further pass uses what the one before found for it, until nothing changes.
 * That ends, because the ways to a slot stop counting at {@link SlotWays#MANY}.
 */
final class FlowAnalysis {

    private final RouteGraph graph;
    private final Collection<Target> targets;
    private final Map<Step, Slot> slots;
    private final Map<Step, Flow> known = new HashMap<>();
    private final Set<Step> underWay = new HashSet<>();
    private final Map<Destinations, Flow> byDestinations = new HashMap<>();
    private Map<Step, Flow> lastPass = Map.of();
    private boolean usedLastPass;

    private FlowAnalysis(RouteGraph graph, Collection<Target> targets, Map<Step, Slot> slots) {
        this.graph = graph;
        this.targets = targets;
        this.slots = slots;
    }

    static Map<Step, Flow> workOut(RouteGraph graph, Collection<Target> targets, Map<Step, Slot> slots) {
        FlowAnalysis flows = new FlowAnalysis(graph, targets, slots);
        do {
            flows.pass();
        } while (flows.usedLastPass
                && graph.routes().stream()
                        .anyMatch(route -> !flows.of(route.body()).equals(flows.lastPass.get(route.body()))));
        graph.routes().forEach(route -> route.steps().forEach(flows::of));
        return Map.copyOf(flows.known);
    }

    static Flow inSequence(List<Step> steps, Function<Step, Flow> flows) {
        return steps.stream().map(flows).reduce(Flow.NONE, Flow::then);
    }

    /** Where a set of this collector goes on to. */
    static Flow after(Target target, Function<Step, Flow> flows) {
        RouteOutline consumer = target.consumer();
        return consumer == null ? Flow.NONE : flows.apply(consumer.body()).detached();
    }

    private void pass() {
        lastPass = Map.copyOf(known);
        known.clear();
        byDestinations.clear();
        usedLastPass = false;
        graph.routes().forEach(route -> of(route.body()));
    }

    private Flow of(Step step) {
        Flow flow = known.get(step);
        if (flow != null) {
            return flow;
        }
        if (!underWay.add(step)) {
            return asOfLastPass(step);
        }
        flow = flowOf(step);
        underWay.remove(step);
        known.put(step, flow);
        return flow;
    }

    private Flow asOfLastPass(Step step) {
        usedLastPass = true;
        return lastPass.getOrDefault(step, Flow.NONE);
    }

    private Flow flowOf(Step step) {
        return switch (step.kind) {
            case PLAIN, HANDLER -> Flow.NONE;
            case STOP -> Flow.STOPS;
            case SEQUENCE -> runsAtSink(step) ? of(step.children.get(0)) : inside(step);
            case CONDITIONAL -> inside(step).uncertain();
            case BREAKER ->
                step.children.size() == 1 ? inside(step) : inside(step).uncertain();
            case CHOICE -> choice(step);
            case MULTICAST -> Flow.all(step.children.stream().map(this::of).toList());
            case SEND -> send(step);
            case WIRE_TAP -> send(step).detached();
            case DYNAMIC -> dynamic(step).behind(step);
            case SPLIT, LOOP -> split(step);
            case OPAQUE -> opaque(step);
        };
    }

    private Flow inside(Step step) {
        return inSequence(step.children, this::of);
    }

    private boolean runsAtSink(Step step) {
        return step.is(Step.Trait.KAMELET)
                && graph.behindSink(step.children.get(0).address.sinkKey()) == step.children.get(1);
    }

    private Flow choice(Step choice) {
        Flow arms = choice.children.stream().map(this::of).reduce(Flow.NONE, Flow::or);
        if (!choice.is(Step.Trait.EXHAUSTIVE)) {
            return arms;
        }
        return arms.withCertain(choice.children.stream()
                .map(arm -> inside(arm).certain())
                .reduce(SlotWays::common)
                .orElse(SlotWays.NONE));
    }

    private Flow send(Step step) {
        Slot slot = slots.get(step);
        Step behindSink = graph.behindSink(step.address.key());
        if (slot != null) {
            return Flow.to(slot);
        } else if (behindSink != null) {
            return of(behindSink);
        }
        Flow onward = graph.calledBy(step).stream()
                .map(route -> of(route.body()).calling(route.id()))
                .reduce(Flow.NONE, Flow::and);
        return step.address.kind() == Address.Kind.QUEUE ? onward.detached() : onward;
    }

    /** All that the step could name, and wherever the sets that it could start go on to. */
    private Flow dynamic(Step step) {
        Destinations destinations = step.destinations;
        return byDestinations.computeIfAbsent(destinations, unused -> {
            Stream<Flow> throughRoutes = graph.mayBeNamedBy(destinations).stream()
                    .map(route -> asOfLastPass(route.body()).undeclared());
            Stream<Flow> straightIn = targets.stream()
                    .filter(target -> destinations.mayName(target.toString()))
                    .flatMap(target -> target.slots().stream())
                    .filter(slot ->
                            slot.sends().isEmpty() || !destinations.text().isEmpty())
                    .map(Flow::to);
            return withSetsGoingOn(
                    Flow.all(Stream.concat(throughRoutes, straightIn).toList()).undeclared());
        });
    }

    private Flow withSetsGoingOn(Flow dynamic) {
        Flow next = dynamic.and(Flow.all(dynamic.targets().stream()
                .filter(Target::isPerRun)
                .map(target -> after(target, this::asOfLastPass).undeclared())
                .toList()));
        return next.dynamic().size() == dynamic.dynamic().size() ? next : withSetsGoingOn(next);
    }

    /** Each part is a scope. The enclosing run goes on to what a part leaves to it, and to whatever follows the rejoining. */
    private Flow split(Step step) {
        RunScope part = RunScope.of(step, step.id, inside(step), target -> after(target, this::of));
        Flow flow = part.leftToOuter().repeated().detached();
        for (RunScope.Owned rejoiner : part.rejoiners()) {
            Flow onward = rejoiner.onward().and(Flow.REJOINS);
            flow = flow.and(
                    part.declaresAny(rejoiner.target())
                            ? onward
                            : onward.undeclared().behind(step));
        }
        return step.kind == Step.Kind.LOOP && part.flow.mayStop() ? flow.and(Flow.STOPS) : flow;
    }

    /** What comes out of the step makes sets of its own where it has every wire. For the rest, the run that went in waits. */
    private Flow opaque(Step step) {
        Flow inside = inside(step);
        return inside.only(slot -> slot.isRejoined() || !inside.declaresAll(slot.target()))
                .uncertain()
                .detached();
    }
}
