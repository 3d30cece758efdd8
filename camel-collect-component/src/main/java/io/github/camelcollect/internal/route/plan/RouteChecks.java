package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Refuses a collector that goes by runs or splits wherever the routes show that its sets cannot be right. */
final class RouteChecks {
    private static final String HIDDEN = "An interceptor, or a wireTap with copy=false,";

    private final Plan plan;

    RouteChecks(Plan plan) {
        this.plan = plan;
    }

    void checkAll() {
        for (Target target : plan.targets()) {
            if (isCheckedPerRun(target)) {
                checkSplits(target);
            } else if (target.rejoins()) {
                checkParts(target);
            }
        }
        for (RouteOutline route : plan.graph().routes()) {
            checkHandlers(route);
            route.hiddenSends().forEach(send -> checkHiddenSend(route, send));
            for (Step step : route.steps()) {
                checkReply(route, step);
                if (plan.poolsCopies() && step.is(Step.Trait.PARALLEL) && !step.isTap()) {
                    checkPooledCopies(route, step);
                }
                if (step.kind == Step.Kind.CHOICE) {
                    checkChoice(route, step);
                } else if (step.kind == Step.Kind.MULTICAST) {
                    checkMulticast(route, step);
                }
            }
        }
    }

    /** With {@code correlate=run}, the user has asked for one set, whatever replaces what in it. */
    private static boolean isCheckedPerRun(Target target) {
        return target.isPerRun() && !target.spansCalls();
    }

    /** A sender that waits for its own run's set must not be what that set is waiting for. */
    private void checkReply(RouteOutline route, Step step) {
        SendStep send = plan.sendAt(step);
        Slot slot = plan.slotAt(step);
        if (send == null
                || slot == null
                || !send.options().reply()
                || !slot.target().isPerRun()) {
            return;
        }
        Target target = slot.target();
        List<Step> steps = route.body().children;
        int at = steps.indexOf(step);
        Flow whole = plan.scopeOf(route.body()).whole;
        boolean endsFanOut = at >= 0
                && !target.spansCalls()
                && whole.declaresAll(target)
                && whole.targets().stream().noneMatch(other -> !other.equals(target) && other.followsRuns());
        Flow rest = at < 0 ? Flow.NONE : plan.inSequence(steps.subList(at + 1, steps.size()));
        if (rest.declared().targets().contains(target)) {
            refuse(
                    route,
                    target,
                    "Its send with reply=true would wait for a wire that is sent only after it. Make it the last of the sends.");
        } else if (!endsFanOut
                && !Objects.requireNonNull(target.settings()).rule().isTimed()) {
            refuse(
                    route,
                    target,
                    "Option reply=true could wait for ever. Set timeout or deadline on the from, or make the send a step of the route that fans out, after all the others.");
        }
    }

    /** When a parallel fan-out returns, Camel's pool takes back all its copies, even those that are still running. */
    private void checkPooledCopies(RouteOutline route, Step step) {
        Flow copies = step.kind == Step.Kind.SPLIT ? plan.scopeOf(step).flow : plan.flowOf(step);
        String why = "Its parallel step '" + step.id
                + "' leads there while Camel pools exchanges, and the pool can wipe a copy that is still running."
                + " Set camel.main.exchange-factory=prototype, which is the default, or run the step without parallelProcessing and executorService.";
        copies.targets().stream().filter(Target::followsRuns).forEach(target -> refuse(route, target, why));
    }

    private void checkSplits(Target target) {
        for (Plan.Start start : plan.startsFeeding(target)) {
            boolean lone = target.slots().size() == 1;
            if (start.scope().isPart()
                    && (lone || !start.scope().owns(target))
                    && !isBystander(start.route(), target, start.scope().whole.declared())) {
                refuse(
                        start.route(),
                        target,
                        "A split or loop feeds " + (lone ? "its only wire" : "only some of its wires")
                                + ", and a slot holds one message. To rejoin the parts, set mode=auto; to match them with"
                                + " other messages, set correlate.");
            }
        }
    }

    private void checkParts(Target target) {
        for (Plan.Start start : plan.startsFeeding(target)) {
            if (start.scope().isPart()
                    && start.scope().flow.certain().waysTo(target.slots().get(0)) > 1) {
                refuse(
                        start.route(),
                        target,
                        "Each part of its split or loop is sent to the collector more than once, and a part has one"
                                + " result. Join a part's messages in a collector of their own, and send that one's sets here.");
            }
        }
    }

    /** An error handler's steps get no hooks, so its parts would be taken for reports of the failure. */
    private void checkHandlers(RouteOutline route) {
        for (Step step : plan.graph().stepsOfPartsIn(route.handlerSteps()).toList()) {
            SendStep send = plan.sendAt(step);
            boolean reports =
                    send != null && send.name() == null && send.options().action() == null;
            Target target = send == null ? null : plan.targetOf(send.endpoint().collectorRef());
            if (reports && target != null && target.rejoins()) {
                refuse(
                        route,
                        target,
                        "A split or loop inside its onException feeds this collector, and cannot be followed there. Move"
                                + " it to a direct: route, and call that from onException.");
            }
        }
    }

    /** A send that is not followed gets there in time only if it is a plain call, on the way of a run that expects it. */
    private void checkHiddenSend(RouteOutline route, Step send) {
        CollectorEndpoint endpoint = send.address.collector();
        Stream<Slot> fed = endpoint == null ? wiresBehind(send) : hiddenWire(route, endpoint).stream();
        boolean call = send.kind == Step.Kind.SEND && send.address.kind() != Address.Kind.QUEUE;
        fed.filter(slot -> isCheckedPerRun(slot.target())
                        && !plan.ownersOf(slot.target()).isEmpty())
                .filter(slot -> !call
                        || plan.ownersOf(slot.target()).stream()
                                .noneMatch(owner -> owner.scope().whole.reaches(slot)))
                .forEach(slot -> refuse(
                        route,
                        slot.target(),
                        HIDDEN + " leads to its wire '" + slot.name()
                                + "', and a run is not followed there. Send from the route itself. "
                                + CollectorLayout.ADVICE));
    }

    /** The wires that the routes behind a send lead to, and that they need another's run for. */
    private Stream<Slot> wiresBehind(Step send) {
        return plan.graph().calledBy(send).stream()
                .map(called -> plan.scopeOf(called.body()))
                .flatMap(called -> called.whole
                        .declared()
                        .slots()
                        .filter(slot -> !slot.target().requiredSlots().stream().allMatch(called::declares)));
    }

    /** The wire that a hidden send names. If it names none of a collector that has wires, sets would leave without it. */
    private Optional<Slot> hiddenWire(RouteOutline route, CollectorEndpoint endpoint) {
        Target target = plan.targetOf(endpoint.collectorRef());
        Settings settings = target == null ? null : target.settings();
        if (target == null
                || settings == null
                || !settings.mode().hasWires()
                || endpoint.wireSettings().action() != null) {
            return Optional.empty();
        }
        Optional<Slot> named = target.slots().stream()
                .filter(slot -> slot.name().equals(endpoint.wireSettings().wire()))
                .findFirst();
        if (named.isEmpty()) {
            refuse(
                    route,
                    target,
                    HIDDEN
                            + " sends to it, and is not found as a wire. Send from the route itself, or set wire=name on that send and list the name in wires on the from.");
        }
        return named;
    }

    /** Whether the collector's runs get to these wires by other routes. This one's sends then fail by themselves. */
    private boolean isBystander(RouteOutline route, Target target, SlotWays wires) {
        List<Plan.Start> owners = plan.ownersOf(target);
        Predicate<Slot> reachedByAnOwner =
                wire -> owners.stream().anyMatch(owner -> owner.scope().declares(wire));
        return target.slots().stream().filter(wires::contains).allMatch(reachedByAnOwner)
                && plan.graph()
                        .visiblyAfter(owners.stream().map(Plan.Start::route).toList())
                        .noneMatch(route::equals);
    }

    private void checkChoice(RouteOutline route, Step choice) {
        SlotWays whole = plan.flowOf(choice).declared();
        for (Target target : whole.targets()) {
            Settings settings = target.settings();
            if (!isCheckedPerRun(target)
                    || settings == null
                    || !settings.judge().requireAll()) {
                continue;
            }
            List<Slot> onlyHere = target.slots().stream()
                    .filter(slot -> !target.roster().isOptional(slot.name()) && whole.contains(slot))
                    .filter(slot -> scopesAround(route, target)
                            .allMatch(scope -> !scope.dynamic().contains(slot)
                                    && scope.declared().waysTo(slot) <= whole.waysTo(slot)))
                    .toList();
            if (choice.children.stream().noneMatch(arm -> onlyHere.stream().allMatch(plan.flowOf(arm)::reaches))) {
                refuse(
                        route,
                        target,
                        "The required wires "
                                + onlyHere.stream().map(Slot::name).toList()
                                + " are in different arms of one choice, so no run can deliver them all. For an either/or join,"
                                + " give their sends the same wire=name, or set requireAll=false; to join the calls of one run, set correlate=run; to join different messages, set correlate to a key.");
            }
        }
    }

    /** The flows of the scopes whose set a route's sends may go to: its own, if it holds every wire. */
    private Stream<Flow> scopesAround(RouteOutline route, Target target) {
        RunScope own = plan.scopeOf(route.body());
        return own.whole.declaresAll(target)
                ? Stream.of(own.whole)
                : plan.startsFeeding(target).stream().map(start -> start.scope().whole);
    }

    private void checkMulticast(RouteOutline route, Step multicast) {
        Flow earlier = Flow.NONE;
        for (Step arm : multicast.children) {
            Flow flow = plan.flowOf(arm);
            for (Slot slot :
                    flow.declared().only(earlier.declared()::contains).slots().toList()) {
                // Different sends that share a name may be meant as alternatives, unless both always deliver.
                boolean clash = slot.sends().size() == 1
                        || (flow.certain().contains(slot) && earlier.certain().contains(slot));
                if (clash
                        && isCheckedPerRun(slot.target())
                        && !callsWholeFanOut(arm, slot.target())
                        && !isBystander(route, slot.target(), flow.declared())) {
                    refuse(
                            route,
                            slot.target(),
                            "Two arms of one multicast reach its wire '" + slot.name()
                                    + "', so one would replace the other. Give each arm its own send, with its own name.");
                }
            }
            earlier = earlier.and(flow);
        }
    }

    /** Such a call has a set of its own. */
    private boolean callsWholeFanOut(Step arm, Target target) {
        return target.slots().size() > 1
                && arm.walk()
                        .filter(step -> step.address.inProcess())
                        .anyMatch(step -> target.slots().stream().allMatch(plan.flowOf(step)::reaches));
    }

    private void refuse(RouteOutline route, Target target, String why) {
        plan.refusals().add(new Refusal(route.id(), target.collector().name(), why));
    }
}
