package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.options.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Refuses a collector that goes by runs or splits wherever the routes show that its sets cannot be right. */
final class SlotChecks {
    private final Plan plan;

    SlotChecks(Plan plan) {
        this.plan = plan;
    }

    void run() {
        for (Target target : plan.targets.all()) {
            if (!target.stated) {
                checkSplits(target);
                checkBrokers(target);
            } else if (target.correlation == Correlation.SPLIT) {
                checkParts(target);
            }
        }
        for (Outline route : plan.graph.routes()) {
            checkHandlers(route);
            for (Step step : route.steps()) {
                if (step.kind == Step.Kind.CHOICE) {
                    checkChoice(route, step);
                } else if (step.kind == Step.Kind.MULTICAST) {
                    checkMulticast(route, step);
                }
            }
        }
    }

    private void checkSplits(Target target) {
        for (Plan.Start start : plan.startsFeeding(target)) {
            boolean lone = target.slots.size() == 1;
            if (start.isPart() && (lone || !target.isCoveredBy(start.origin().possible))) {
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
            if (start.isPart() && start.origin().flow.certain().waysTo(target.slots.get(0)) > 1) {
                refuse(
                        start.route(),
                        target,
                        "Each part of its split or loop is sent to the collector more than once, and a part has one"
                                + " result. Join a part's messages in a collector of their own, and send that one's sets here.");
            }
        }
    }

    /** An error handler's steps get no hooks, so its parts would be taken for reports of the failure. */
    private void checkHandlers(Outline route) {
        for (Step step : plan.graph.stepsOfPartsIn(route.handlerSteps()).toList()) {
            Target target = plan.targets.reportedToAt(step);
            if (target != null && target.correlation == Correlation.SPLIT) {
                refuse(
                        route,
                        target,
                        "A split or loop inside its onException feeds this collector, and cannot be followed there. Move"
                                + " it to a direct: route, and call that from onException.");
            }
        }
    }

    private void checkBrokers(Target target) {
        Map<String, Reach> fedByRoot = new HashMap<>();
        for (Plan.Start start : plan.startsFeeding(target)) {
            Reach own = start.origin().declared;
            if (target.isCoveredBy(own)) {
                continue;
            }
            for (Outline root : plan.graph.rootsOf(start.route())) {
                if (!start.isPart() && target.isCoveredBy(fedByRoot.merge(root.id(), own, Reach::plus))) {
                    refuse(
                            root,
                            target,
                            "Its messages reach the wires through a broker or another external endpoint,"
                                    + " where runs cannot be followed and would be mixed up. Set correlate to a key that they"
                                    + " share, as in correlate=header.orderId.");
                    return;
                }
            }
        }
    }

    private void checkChoice(Outline route, Step choice) {
        Reach whole = plan.flows.of(choice).declared();
        for (Target target : whole.targets()) {
            Settings settings = target.settings;
            if (target.stated
                    || target.correlation != Correlation.RUN
                    || settings == null
                    || !settings.judge().requireAll()) {
                continue;
            }
            List<Slot> onlyHere = target.slots.stream()
                    .filter(slot -> !target.roster.isOptional(slot.name()) && whole.contains(slot))
                    .filter(slot -> plan.startsFeeding(target).stream()
                            .allMatch(start -> start.origin().possible.waysTo(slot) <= whole.waysTo(slot)))
                    .toList();
            if (choice.children.stream()
                    .noneMatch(
                            arm -> onlyHere.stream().allMatch(plan.flows.of(arm).possible()::contains))) {
                refuse(
                        route,
                        target,
                        "The required wires "
                                + onlyHere.stream().map(Slot::name).toList()
                                + " are in different arms of one choice, so no run can deliver them all. For an either/or join,"
                                + " give their sends the same wire=name, or set requireAll=false; to join different messages, set correlate.");
            }
        }
    }

    private void checkMulticast(Outline route, Step multicast) {
        Flow earlier = Flow.NONE;
        for (Step arm : multicast.children) {
            Flow flow = plan.flows.of(arm);
            for (Slot slot :
                    flow.declared().only(earlier.declared()::contains).slots().toList()) {
                // Different sends that share a name may be meant as alternatives, unless both always deliver.
                boolean clash = slot.sends().size() == 1
                        || (flow.certain().contains(slot) && earlier.certain().contains(slot));
                if (clash && !slot.target().stated) {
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

    private void refuse(Outline route, Target target, String why) {
        plan.refusals.add(new Refusal(route.id(), target, why));
    }
}
