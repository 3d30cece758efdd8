package io.github.camelcollect.internal.wiring;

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

    /** Whether the hooks need the {@link QueueWatch}. */
    boolean watchesQueues;

    private final Plan plan;
    private final Flows flows;

    HookPlanner(Plan plan, Outline route) {
        this.plan = plan;
        this.flows = plan.flows;
        if (needsEntrance(route)) {
            Entrance.Kind kind = route.from().kind() == Address.Kind.QUEUE ? Entrance.Kind.QUEUE : Entrance.Kind.OTHER;
            Origin origin = flows.originOf(flows.of(route));
            if (route.from().inProcess() && origin.makesWholeSet()) {
                entry.add(new WholeSetCall(route.id(), origin, kind));
            }
            entry.add(new Entrance(route.id(), origin, kind));
        }
        route.steps().forEach(this::hook);
        route.steps().stream()
                .filter(step -> step.is(Step.Trait.POLLS) && isInRuns(route))
                .forEach(this::hookPoll);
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
                add(outside, arm, new Entrance(arm.id, flows.originOf(flow), Entrance.Kind.ARM));
                essential.add(arm.id);
            }
        }
        handOff(step, doors, step.is(Step.Trait.PARALLEL));
    }

    private void hookSend(Step step) {
        if (step.kind == Step.Kind.WIRE_TAP && plan.targets.slotAt(step) != null) {
            handOff(step, List.of(new Handoff.Door(TAPPED_WIRE, flows.of(step))), true);
        } else if (step.address.kind() == Address.Kind.QUEUE
                || (step.kind == Step.Kind.WIRE_TAP && step.address.inProcess())) {
            handOff(
                    step,
                    plan.graph.consumersOf(step.address).stream()
                            .map(this::doorOf)
                            .toList(),
                    true);
        }
    }

    private void hookDynamic(Step step) {
        Map<String, List<Handoff.Door>> queues = flows.candidatesOf(step).stream()
                .filter(route -> route.from().kind() == Address.Kind.QUEUE)
                .filter(route -> !flows.of(route).possible().isEmpty())
                .collect(Collectors.groupingBy(
                        route -> route.from().key(), Collectors.mapping(this::doorOf, Collectors.toList())));
        DynamicStep hook = new DynamicStep(step, flows.of(step), queues, flows.leads);
        if (follow(step, hook)) {
            watchesQueues |= hook.isTap() || !queues.isEmpty();
        }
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
        boolean countsParts = step.kind == Step.Kind.SPLIT && step.is(Step.Trait.STREAMING);
        add(inside, step, (exchange, callback, next) -> {
            Mark mark = Mark.on(exchange);
            Split split = new Split(step, rejoiners, Mark.branchOf(mark), exchange);
            Mark.put(exchange, split);
            Luggage.on(exchange).countPartsFor(countsParts ? split : null);
            return next.process(exchange, Hook.before(callback, () -> {
                Luggage.on(exchange).countPartsFor(null);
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
        handOff(step, List.of(new Handoff.Door("behind " + step.id, flows.of(step))), true);
        Flow inner = flows.inSequence(step.children);
        if (!inner.possible().isEmpty()) {
            Entrance entrance = new Entrance(step.id, flows.originOf(inner), Entrance.Kind.OTHER);
            if (step.is(Step.Trait.AFTER_ROUTE)) {
                add(inside, step, (exchange, callback, next) -> {
                    Mark.keepFor(step.id, exchange);
                    return next.process(exchange, callback);
                });
                hookBody(step, exchange -> entrance.enter(exchange, Mark.takeKept(step.id, exchange)));
            } else {
                hookBody(step, exchange -> entrance.enter(exchange, Mark.on(exchange)));
            }
        }
    }

    private boolean isInRuns(Outline route) {
        return flows.of(route).matters()
                || plan.graph.triggersOf(route.id()).stream()
                        .anyMatch(trigger -> flows.of(trigger).matters());
    }

    /** Camel copies the polled exchange's mark over the poller's. */
    private void hookPoll(Step step) {
        add(inside, step, (exchange, callback, next) -> {
            Mark own = Mark.on(exchange);
            return next.process(exchange, Hook.before(callback, () -> Mark.put(exchange, own)));
        });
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

    private void handOff(Step step, List<Handoff.Door> doors, boolean copiesMayComeLater) {
        follow(step, new HandoffStep(doors, copiesMayComeLater));
    }

    /** Hooks a step that sends the exchange or copies of it, unless it leads to no slot. */
    private boolean follow(Step step, Hook.Around hook) {
        boolean leadsToSlot = !flows.of(step).possible().isEmpty();
        if (leadsToSlot) {
            add(inside, step, hook);
            essential.add(step.id);
        }
        return leadsToSlot;
    }

    private static void add(Map<String, List<Hook.Around>> hooks, Step step, Hook.Around hook) {
        hooks.computeIfAbsent(step.id, unused -> new ArrayList<>()).add(hook);
    }
}
