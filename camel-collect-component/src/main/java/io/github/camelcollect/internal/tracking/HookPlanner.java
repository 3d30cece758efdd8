package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.RouteHooks;
import io.github.camelcollect.internal.camel.TransactionStart;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Flow;
import io.github.camelcollect.internal.route.plan.Plan;
import io.github.camelcollect.internal.route.plan.RunScope;
import io.github.camelcollect.internal.route.plan.SendStep;
import io.github.camelcollect.internal.route.plan.SetTransaction;
import io.github.camelcollect.internal.route.plan.SlotWays;
import io.github.camelcollect.internal.route.plan.Target;
import io.github.camelcollect.internal.source.SourceReading;
import io.github.camelcollect.internal.source.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Chooses the hooks of one route. They go only where a run divides or changes threads on its way to a collector, so a
 * route that reaches none is not touched.
 */
public final class HookPlanner {

    /** The ticket of a wire tap that is itself a wire. No route or step has this id. */
    static final String TAPPED_WIRE = "";

    private final Plan plan;
    private final RouteOutline route;
    private final HookedRoute running;

    private final RouteHooks hooks = new RouteHooks();
    /** The hooks by which splits wait for their batches. They go innermost, so that tracking sees a split end after that. */
    private final Map<String, List<Hook.Around>> ofSources;

    private HookPlanner(Plan plan, RouteOutline route, HookedRoute running) {
        this.plan = plan;
        this.route = route;
        this.running = running;
        Sources.hook(plan.graph(), route, running, hooks);
        SourceReading.hook(plan.graph(), route, running, hooks);
        ofSources = hooks.takeHooksAroundAttempts();
    }

    /** Gives a running route the hooks that this plan needs, in place of any others. */
    public static void install(Plan plan, RouteOutline route, HookedRoute running) {
        HookPlanner planner = new HookPlanner(plan, route, running);
        planner.hookEntry();
        planner.hookTransaction();
        route.steps().forEach(planner::hook);
        planner.ofSources.forEach((stepId, own) -> own.forEach(hook -> planner.hooks.aroundAttempt(stepId, hook)));
        if (route.from().collector() != null) {
            planner.hooks.aroundRoute(raising(running.faultGuard()));
        }
        running.install(planner.hooks);
    }

    private void hookEntry() {
        Flow flow = plan.flowOf(route.body());
        if (plan.poolsCopies() && plan.isInRuns(route)) {
            hooks.aroundRoute(TrackingState::renewPooled);
        }
        if (flow.reachesAnySlot() && isDisruptor(route)) {
            hooks.aroundRoute(TrackingState::leaveDisruptor);
        }
        if (flow.reachesAnySlot() && !isJustASend(flow)) {
            BranchHook.Place place =
                    route.from().kind() == Address.Kind.QUEUE ? BranchHook.Place.QUEUE : BranchHook.Place.OTHER;
            hooks.aroundRoute(new BranchHook(route.name(), flow, place, new ScopeHook(plan.scopeOf(route.body()))));
        }
    }

    /** The transaction in which a stored set leaves may be that of its own route, or of one that several collectors call. */
    private void hookTransaction() {
        for (Target target : route.transacted() == null ? List.<Target>of() : plan.targets()) {
            SetTransaction transaction = SetTransaction.of(plan, target.consumer());
            if (route.equals(transaction.route())) {
                aroundRequired(transaction.firstStep(), TransactionStart.atFirstStepOf(route.id()));
                break;
            }
        }
        String lastCall = SetTransaction.of(plan, route).lastCall();
        if (lastCall != null) {
            hooks.aroundAttempt(lastCall, TransactionStart::atLastCall);
        }
    }

    /** A keyed or shared set hears only of failures before the wire, and a route that starts with that send has none. */
    private boolean isJustASend(Flow flow) {
        return flow.declared().size() == 1
                && flow.dynamic().isEmpty()
                && route.body().children.stream()
                        .filter(step -> step.kind != Step.Kind.HANDLER)
                        .findFirst()
                        .map(plan::slotAt)
                        .filter(slot -> !slot.target().followsRuns())
                        .isPresent();
    }

    private void hook(Step step) {
        SendStep send = plan.sendAt(step);
        if (send != null && send.tagged()) {
            hooks.aroundStep(step.id, SendStepLookup.tagging(send));
        } else if (send != null && send.name() != null) {
            hooks.aroundStepIfIntercepted(step.id, SendStepLookup.tagging(send));
        }
        switch (step.kind) {
            case MULTICAST -> hookMulticast(step);
            case SEND, WIRE_TAP -> hookSend(step);
            case DYNAMIC -> hookDynamic(step);
            case SPLIT, LOOP -> hookSplit(step);
            case OPAQUE -> hookOpaque(step);
            case BREAKER -> hookInRuns(step, new BreakerHook(plan.flowOf(step.children.get(0))));
            default -> {}
        }
        if (step.is(Step.Trait.POLLS)) {
            hookInRuns(step, TrackingState::keepWhilePolling);
        }
        if (step.kind != Step.Kind.MULTICAST && step.kind != Step.Kind.CHOICE) {
            hookCertainty(step);
        }
    }

    private void hookMulticast(Step step) {
        List<Handoff.Destination> arms = new ArrayList<>();
        for (Step arm : step.children) {
            Flow flow = plan.flowOf(arm);
            if (flow.reachesAnySlot()) {
                arms.add(new Handoff.Destination(arm.id, flow));
                aroundRequired(arm.id, new BranchHook(arm.id, flow, BranchHook.Place.ARM, null));
            }
        }
        follow(step, Handoff.around(step, arms));
    }

    private void hookSend(Step step) {
        boolean tap = step.kind == Step.Kind.WIRE_TAP;
        if (tap && plan.slotAt(step) != null) {
            follow(step, handOff(step, TAPPED_WIRE));
        } else if (step.address.kind() == Address.Kind.QUEUE || (tap && step.address.inProcess())) {
            List<RouteOutline> consumers = leadingToSlots(plan.graph().consumersOf(step.address));
            List<Handoff.Destination> routes = consumers.stream()
                    .map(to -> new Handoff.Destination(to.name(), plan.flowOf(to.body())))
                    .toList();
            follow(step, Handoff.around(step, routes));
            crossDisruptor(step, consumers);
        }
    }

    private void hookDynamic(Step step) {
        List<RouteOutline> named = leadingToSlots(plan.graph().mayBeNamedBy(step.destinations));
        Map<String, List<DynamicHandoff.Recipient>> recipients = named.stream()
                .map(to -> new DynamicHandoff.Recipient(to.name(), to.from(), plan.scopeOf(to.body())))
                .collect(Collectors.groupingBy(to -> to.from().key()));
        if (follow(step, DynamicHandoff.around(step, plan.flowOf(step), recipients))) {
            if (step.is(Step.Trait.PARALLEL)
                    || named.stream().anyMatch(to -> to.from().kind() == Address.Kind.QUEUE)) {
                new QueueWatch().listenTo(running.route().getCamelContext());
            }
            if (step.is(Step.Trait.PARALLEL) && step.isRecipientList()) {
                running.prepareCopies(step.id, DynamicHandoff::copyMade);
            }
        }
        crossDisruptor(step, named);
    }

    private void crossDisruptor(Step step, List<RouteOutline> receivers) {
        if (receivers.stream().anyMatch(HookPlanner::isDisruptor)) {
            follow(step, TrackingState::enterDisruptor);
        }
    }

    private static boolean isDisruptor(RouteOutline route) {
        return route.from().key().startsWith("disruptor:");
    }

    private void hookSplit(Step step) {
        RunScope part = plan.scopeOf(step);
        if (part.flow.matters()) {
            hooks.aroundAttempt(
                    step.id, new SplitRun.Around(step, part, part.rejoiners(), ofSources.containsKey(step.id)));
            hooks.require(step.id);
            step.children.forEach(child -> aroundRequired(child.id, Part.around(child, step)));
        }
    }

    private void hookOpaque(Step step) {
        RunScope output = plan.scopeOf(step);
        if (!output.flow.reachesAnySlot()) {
            return;
        }
        OpaqueStep opaque = new OpaqueStep(
                step,
                handOff(step, step.id),
                new BranchHook(step.id, plan.flowOf(step), BranchHook.Place.OTHER, null),
                new ScopeHook(output));
        follow(step, opaque::goIn);
        if (step.is(Step.Trait.AFTER_ROUTE)) {
            hooks.aroundAttempt(step.id, opaque::keepMark);
        }
        step.children.forEach(child -> hooks.aroundStep(child.id, opaque.around(child)));
    }

    /** Hooks the children from which on a keyed or shared wire is certain, where before it was not. */
    private void hookCertainty(Step parent) {
        List<Step> steps = parent.children;
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            boolean afterCondition = i == 0
                    ? parent.kind == Step.Kind.CONDITIONAL
                    : plan.flowOf(steps.get(i - 1)).mayStop();
            Flow rest = afterCondition ? plan.inSequence(steps.subList(i, steps.size())) : Flow.NONE;
            SlotWays certain = rest.certain().only(slot -> !slot.target().followsRuns());
            if (!certain.isEmpty() && plan.slotAt(step) == null) {
                hooks.aroundAttempt(step.id, (exchange, callback, next) -> {
                    if (Mark.on(exchange) instanceof Branch branch) {
                        branch.expect(certain);
                    }
                    return next.process(exchange, callback);
                });
            }
        }
    }

    /** Hooks a step if runs pass through its route, which need not lead to a collector itself. */
    private void hookInRuns(Step step, Hook.Around hook) {
        if (plan.isInRuns(route)) {
            hooks.aroundAttempt(step.id, hook);
        }
    }

    private void aroundRequired(String stepId, Hook.Around hook) {
        hooks.aroundStep(stepId, hook);
        hooks.require(stepId);
    }

    private List<RouteOutline> leadingToSlots(List<RouteOutline> routes) {
        return routes.stream()
                .filter(to -> plan.flowOf(to.body()).reachesAnySlot())
                .toList();
    }

    /** For a step whose one copy turns up later, and redeems the ticket with this id. */
    private Hook.Around handOff(Step step, String ticketId) {
        return Handoff.around(step, List.of(new Handoff.Destination(ticketId, plan.flowOf(step))));
    }

    /** Hooks a step that sends the exchange or copies of it, unless it leads to no slot. */
    private boolean follow(Step step, Hook.Around hook) {
        boolean leadsToSlot = plan.flowOf(step).reachesAnySlot();
        if (leadsToSlot) {
            hooks.aroundAttempt(step.id, hook);
            hooks.require(step.id);
        }
        return leadsToSlot;
    }

    /**
     * Takes a set that comes with an error to the route's error handler. After {@code continued(true)} it has nothing to continue
     * with, so it still counts as failed further on.
     */
    private static Hook.Around raising(Hook.Around faultGuard) {
        return (exchange, callback, next) -> exchange.getException() == null
                ? next.process(exchange, callback)
                : faultGuard.process(
                        exchange,
                        Hook.before(callback, () -> {
                            if (!Failures.hasFailed(exchange)) {
                                exchange.getExchangeExtension().setErrorHandlerHandled(true);
                            }
                        }),
                        next);
    }
}
