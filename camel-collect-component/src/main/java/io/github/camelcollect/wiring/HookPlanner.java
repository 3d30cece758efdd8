package io.github.camelcollect.wiring;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Chooses the hooks of one route. A route that reaches no collector gets none. */
final class HookPlanner {
    /** The door of a wire tap that is itself a wire. No route or step has this id. */
    static final String TAPPED_WIRE = "";

    /** Around the whole route. */
    final List<Hook.Around> entry = new ArrayList<>();
    /** By step id: around a step and its error handler. */
    final Map<String, List<Hook.Around>> outside = new HashMap<>();
    /** By step id: within the error handler, so once for each attempt. */
    final Map<String, List<Hook.Around>> inside = new HashMap<>();
    /** The steps without whose hooks a slot could wrongly seem skipped. */
    final Set<String> essential = new HashSet<>();

    /** By step id: the wires, which may have to name themselves. */
    final Map<String, Send> wires = new HashMap<>();

    private final Plan plan;
    private final Flows flows;

    HookPlanner(Plan plan, Outline route) {
        this.plan = plan;
        this.flows = plan.flows;
        if (needsEntrance(route)) {
            entry.add(new Entrance(route.id(), flows.originOf(flows.of(route)), false));
        }
        route.steps().forEach(this::hook);
    }

    boolean isEmpty() {
        return wires.isEmpty() && entry.isEmpty() && outside.isEmpty() && inside.isEmpty();
    }

    /** A keyed or shared set hears only of failures before the wire, and a route that is just that send has none. */
    private boolean needsEntrance(Outline route) {
        Reach reach = flows.of(route).possible();
        Optional<Step> first = route.body().children.stream()
                .filter(step -> step.kind != Step.Kind.HANDLER)
                .findFirst();
        Slot sentFirst = first.map(plan.targets::slotAt).orElse(null);
        boolean nothingToTell =
                reach.size() == 1 && sentFirst != null && !sentFirst.target().mayFollowRuns();
        return !reach.isEmpty() && !nothingToTell;
    }

    private void hook(Step step) {
        Send send = plan.targets.sendAt(step);
        if (send != null && send.name() != null) {
            wires.put(step.id, send);
        }
        switch (step.kind) {
            case MULTICAST -> hookMulticast(step);
            case SEND, WIRE_TAP -> hookSend(step);
            case DYNAMIC -> hookDynamic(step);
            case SPLIT, LOOP -> hookSplit(step);
            case OPAQUE -> hookOpaque(step);
            default -> {}
        }
        if (step.kind != Step.Kind.MULTICAST && step.kind != Step.Kind.CHOICE) {
            hookCertainty(step);
        }
    }

    private void hookMulticast(Step step) {
        List<Handoff.Door> doors = new ArrayList<>();
        for (Step arm : step.children) {
            Flow flow = flows.of(arm);
            if (!flow.possible().isEmpty()) {
                doors.add(new Handoff.Door(arm.id, flow));
                add(outside, arm, new Entrance(arm.id, flows.originOf(flow), true));
                essential.add(arm.id);
            }
        }
        handOff(step, doors, List.of(), step.is(Step.Trait.PARALLEL));
    }

    private void hookSend(Step step) {
        if (step.kind == Step.Kind.WIRE_TAP && plan.targets.slotAt(step) != null) {
            handOff(step, List.of(new Handoff.Door(TAPPED_WIRE, flows.of(step))), List.of(), true);
        } else if (step.address.kind() == Address.Kind.QUEUE
                || (step.kind == Step.Kind.WIRE_TAP && step.address.inProcess())) {
            handOff(
                    step,
                    plan.graph.consumersOf(step.address).stream()
                            .map(this::doorOf)
                            .toList(),
                    List.of(),
                    true);
        }
    }

    private void hookDynamic(Step step) {
        List<Outline> later = flows.candidatesOf(step).stream()
                .filter(route -> route.from().kind() == Address.Kind.QUEUE || step.is(Step.Trait.PARALLEL))
                .filter(route -> !flows.of(route).possible().isEmpty())
                .toList();
        List<Handoff.Door> doors = later.stream().map(this::doorOf).collect(Collectors.toCollection(ArrayList::new));
        List<String> keys =
                later.stream().map(route -> route.from().key()).collect(Collectors.toCollection(ArrayList::new));
        if (step.is(Step.Trait.PARALLEL)) {
            // A dynamic wire tap may also go straight into a collector. Nothing tells us if it does not, so this waits.
            for (Target target : flows.of(step).possible().targets()) {
                if (step.destinations.mayName(target.uri())) {
                    doors.add(new Handoff.Door(target.uri(), flows.of(step).only(slot -> slot.target() == target)));
                    keys.add(target.uri());
                }
            }
        }
        handOff(step, doors, keys, true);
    }

    private void hookSplit(Step step) {
        Origin part = flows.originOf(flows.inSequence(step.children));
        if (!part.flow.matters()) {
            return;
        }
        List<Split.Rejoiner> rejoiners = part.rejoined().stream()
                .map(slot ->
                        new Split.Rejoiner(slot.target(), flows.after(slot.target()), part.declared.contains(slot)))
                .toList();
        add(inside, step, (exchange, callback, next) -> {
            Mark mark = Mark.on(exchange);
            Split split = new Split(step, rejoiners, Mark.branchOf(mark), exchange);
            Mark.put(exchange, split);
            return next.process(exchange, Hook.before(callback, () -> {
                Mark.put(exchange, mark);
                split.end(exchange);
            }));
        });
        essential.add(step.id);
        step.children.forEach(child -> essential.add(child.id));
        hookBody(step, BodyStep.beginPart(part));
    }

    private void hookOpaque(Step step) {
        // Nothing redeems this door, so the run waits for whatever is behind it.
        handOff(step, List.of(new Handoff.Door("behind " + step.id, flows.of(step))), List.of(), true);
        Flow inner = flows.inSequence(step.children);
        if (!inner.possible().isEmpty()) {
            Entrance entrance = new Entrance(step.id, flows.originOf(inner), false);
            hookBody(step, exchange -> entrance.enter(exchange, Mark.on(exchange)));
        }
    }

    private void hookBody(Step step, Function<Exchange, @Nullable Branch> begin) {
        List<Step> body = step.children;
        for (int i = 0; i < body.size(); i++) {
            add(outside, body.get(i), new BodyStep(step.id, i == 0 ? begin : null, i == body.size() - 1));
        }
    }

    /** Hooks the children from which on a keyed or shared wire is certain, where before it was not. */
    private void hookCertainty(Step parent) {
        List<Step> steps = parent.children;
        for (int i = 0; i < steps.size(); i++) {
            if (i == 0
                    ? parent.kind == Step.Kind.CONDITIONAL
                    : flows.of(steps.get(i - 1)).mayStop()) {
                Reach certain = flows.inSequence(steps.subList(i, steps.size()))
                        .certain()
                        .only(slot -> slot.target().correlation == Correlation.KEY
                                || slot.target().correlation == Correlation.SHARED);
                if (!certain.isEmpty() && plan.targets.slotAt(steps.get(i)) == null) {
                    add(inside, steps.get(i), (exchange, callback, next) -> {
                        if (Mark.on(exchange) instanceof Branch branch) {
                            branch.expect(certain);
                        }
                        return next.process(exchange, callback);
                    });
                }
            }
        }
    }

    private Handoff.Door doorOf(Outline route) {
        return new Handoff.Door(route.id(), flows.of(route));
    }

    private void handOff(Step step, List<Handoff.Door> doors, List<String> doorKeys, boolean copiesMayComeLater) {
        Flow flow = flows.of(step);
        if (!flow.possible().isEmpty()) {
            add(inside, step, new HandoffStep(step, doors, doorKeys, copiesMayComeLater, flow.isDynamic()));
            essential.add(step.id);
        }
    }

    private static void add(Map<String, List<Hook.Around>> hooks, Step step, Hook.Around hook) {
        hooks.computeIfAbsent(step.id, unused -> new ArrayList<>()).add(hook);
    }
}
