package io.github.camelcollect.internal.wiring;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Works out the flow of every step. Routes may call each other in circles, so it repeats until nothing changes. */
final class Flows {
    final Leads leads = new Leads();

    private final RouteGraph graph;
    private final Targets targets;
    private final Map<Step, Flow> known = new HashMap<>();
    private final Set<Step> underWay = new HashSet<>();
    private final Map<String, Flow> byDestinations = new HashMap<>();
    private Map<Step, Flow> lastPass = new HashMap<>();
    private boolean usedLastPass;

    Flows(RouteGraph graph, Targets targets) {
        this.graph = graph;
        this.targets = targets;
        do {
            lastPass = new HashMap<>(known);
            known.clear();
            byDestinations.clear();
            usedLastPass = false;
            graph.routes().forEach(this::of);
        } while (usedLastPass
                && graph.routes().stream().anyMatch(route -> !of(route).equals(lastPass.get(route.body()))));
        graph.routes().stream()
                .filter(route -> route.from().inProcess())
                .forEach(route -> leads.add(route.from().key(), of(route)));
        graph.routes().forEach(route -> route.steps().forEach(step -> leads.noteSequence(step.children)));
        targets.all().forEach(target -> target.slots.forEach(slot -> leads.add(target.uri(), Flow.to(slot))));
    }

    Flow of(Outline route) {
        return of(route.body());
    }

    Flow of(Step step) {
        Flow flow = known.get(step);
        if (flow != null) {
            return flow;
        }
        if (!underWay.add(step)) {
            return asOfLastPass(step);
        }
        flow = workOut(step);
        underWay.remove(step);
        known.put(step, flow);
        return flow;
    }

    Flow inSequence(List<Step> steps) {
        return steps.stream().map(this::of).reduce(Flow.NONE, Flow::then);
    }

    /** Where a set of this collector goes on to. */
    Flow after(Target target) {
        Outline consumer = target.consumer;
        return consumer == null ? Flow.NONE : of(consumer).detached();
    }

    /** The shape of a run that begins with this flow. */
    Origin originOf(Flow flow) {
        return new Origin(flow, this::after, leads);
    }

    /** The routes in this process that a dynamic step may send to. */
    List<Outline> candidatesOf(Step step) {
        return graph.routes().stream()
                .filter(route -> route.from().inProcess()
                        && step.destinations.mayName(route.from().key()))
                .toList();
    }

    private Flow asOfLastPass(Step step) {
        usedLastPass = true;
        return lastPass.getOrDefault(step, Flow.NONE);
    }

    private Flow workOut(Step step) {
        return switch (step.kind) {
            case PLAIN, HANDLER -> Flow.NONE;
            case STOP -> Flow.STOPS;
            case SEQUENCE -> runsAtSink(step) ? of(step.children.get(0)) : inSequence(step.children);
            case CONDITIONAL -> inSequence(step.children).uncertain();
            case CHOICE -> choice(step);
            case MULTICAST -> sideBySide(step.children);
            case SEND -> send(step);
            case WIRE_TAP -> send(step).detached();
            case DYNAMIC -> dynamic(step).behind(step);
            case SPLIT, LOOP -> split(step);
            case OPAQUE -> opaque(step);
        };
    }

    private boolean runsAtSink(Step step) {
        return step.is(Step.Trait.KAMELET)
                && graph.behindSink(step.children.get(0).address.sinkKey()) == step.children.get(1);
    }

    private Flow sideBySide(List<Step> steps) {
        return Flow.all(steps.stream().map(this::of).toList());
    }

    private Flow choice(Step choice) {
        Flow arms = sideBySide(choice.children);
        if (!choice.is(Step.Trait.EXHAUSTIVE)) {
            return arms;
        }
        List<Reach> certainOnceTaken = choice.children.stream()
                .map(arm -> inSequence(arm.children).certain())
                .toList();
        return arms.withCertain(certainOnceTaken.stream().reduce(Reach::common).orElse(Reach.NONE));
    }

    private Flow send(Step step) {
        Slot slot = targets.slotAt(step);
        if (slot != null || !step.address.inProcess()) {
            return slot == null ? Flow.NONE : Flow.to(slot);
        }
        Step behindSink = graph.behindSink(step.address.key());
        if (behindSink != null) {
            return of(behindSink);
        }
        Flow onward = graph.consumersOf(step.address).stream().map(this::of).reduce(Flow.NONE, Flow::and);
        return step.address.kind() == Address.Kind.QUEUE ? onward.detached() : onward;
    }

    private Flow dynamic(Step step) {
        Destinations destinations = step.destinations;
        return byDestinations.computeIfAbsent(destinations.signature(), unused -> {
            Stream<Flow> throughRoutes = candidatesOf(step).stream()
                    .map(route -> asOfLastPass(route.body()).behind(step));
            Stream<Flow> straightIn = targets.all().stream()
                    .filter(target -> destinations.mayName(target.uri()))
                    .flatMap(target -> target.slots.stream())
                    .filter(slot ->
                            slot.sends().isEmpty() || !destinations.text().isEmpty())
                    .map(Flow::to);
            return Flow.all(Stream.concat(throughRoutes, straightIn).toList()).undeclared();
        });
    }

    /** The parts are runs of their own. What the enclosing run goes on to is whatever follows their rejoining. */
    private Flow split(Step step) {
        Origin part = originOf(inSequence(step.children));
        Flow flow = part.flow.rejoins() ? Flow.REJOINS : Flow.NONE;
        for (Slot slot : part.rejoined()) {
            Flow onward = after(slot.target()).and(Flow.REJOINS);
            flow = flow.and(part.declared.contains(slot) ? onward : onward.undeclared());
        }
        return step.kind == Step.Kind.LOOP && part.flow.mayStop() ? flow.and(Flow.STOPS) : flow;
    }

    /** What comes out of the step is a run of its own if it feeds whole sets. If not, the run that went in waits. */
    private Flow opaque(Step step) {
        Flow inside = inSequence(step.children);
        return originOf(inside).needsOuterRun
                ? inside.uncertain().detached()
                : inside.only(slot -> !slot.target().isCoveredBy(inside.declared()))
                        .uncertain()
                        .detached();
    }
}
