package io.github.camelcollect.internal.wiring;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that follows from one state of the routes: each collector's layout, each step's flow, and what is refused. */
final class Plan {
    final RouteGraph graph;
    final Targets targets;
    final List<Refusal> refusals = new ArrayList<>();
    Flows flows;

    private Map<Target, List<Start>> startsByTarget = Map.of();

    /**
     * A place where runs begin.
     *
     * @param step the split, loop or other step whose children run, or null for the route itself
     */
    record Start(Outline route, @Nullable Step step, Origin origin) {
        boolean isPart() {
            return step != null && step.kind != Step.Kind.OPAQUE;
        }
    }

    Plan(List<Outline> routes, Map<TrackingListener, Integer> serials) {
        graph = new RouteGraph(routes);
        targets = new Targets(graph, serials, refusals);
        // Collectors are taken to be per run until a trigger shows otherwise. The route of one that is not becomes a
        // trigger itself, which may in turn change those after it.
        do {
            flows = new Flows(graph, targets);
            startsByTarget = findStarts();
        } while (targets.all().stream().filter(this::demote).count() > 0);
        targets.all().stream().filter(target -> !target.stated).forEach(this::allowDynamicRuns);
        targets.all().stream()
                .filter(target -> target.settings != null && target.settings.storage() != null)
                .forEach(target -> target.feedsOuterSet = flows.originOf(flows.after(target)).needsOuterRun);
        new SlotChecks(this).run();
    }

    /** The places where runs begin that visibly feed a collector. */
    List<Start> startsFeeding(Target target) {
        return startsByTarget.getOrDefault(target, List.of()).stream()
                .filter(start -> target.slots.stream().anyMatch(start.origin().declared::contains))
                .toList();
    }

    /** Whether the refusal is a reason not to start this route. */
    boolean concerns(Refusal refusal, Outline route) {
        Target consumed = targets.consumedBy(route);
        return refusal.routeId().equals(route.id())
                || refusal.target() == consumed
                || graph.collectorsFedBy(route)
                        .contains(refusal.target().junction.name());
    }

    CollectorLayout layoutOf(Target target) {
        Outline consumer = target.consumer;
        if (consumer == null) {
            return CollectorLayout.unconsumed(List.copyOf(target.sends));
        }
        Map<String, List<String>> triggers = new LinkedHashMap<>();
        for (Send send : target.sends) {
            String name = send.name();
            if (name != null) {
                graph.triggersOf(send.routeId())
                        .forEach(trigger -> triggers.computeIfAbsent(trigger.id(), unused -> new ArrayList<>())
                                .add(name));
            }
        }
        return new CollectorLayout(
                consumer.id(),
                target.settings,
                target.roster,
                target.correlation,
                target.reason,
                List.copyOf(target.sends),
                triggers,
                graph.collectorsFedBy(consumer));
    }

    private Map<Target, List<Start>> findStarts() {
        List<Start> starts = new ArrayList<>();
        for (Outline route : graph.routes()) {
            if (isTrigger(route)) {
                starts.add(new Start(route, null, flows.originOf(flows.of(route))));
            }
            for (Step step : route.steps()) {
                if (step.kind == Step.Kind.SPLIT || step.kind == Step.Kind.LOOP || step.kind == Step.Kind.OPAQUE) {
                    Start start = new Start(route, step, flows.originOf(flows.inSequence(step.children)));
                    if (start.isPart() || !start.origin().needsOuterRun) {
                        starts.add(start);
                    }
                }
            }
        }
        Map<Target, List<Start>> byTarget = new HashMap<>();
        for (Start start : starts) {
            start.origin()
                    .possible
                    .targets()
                    .forEach(target -> byTarget.computeIfAbsent(target, unused -> new ArrayList<>())
                            .add(start));
        }
        return byTarget;
    }

    private boolean isTrigger(Outline route) {
        Target consumed = targets.consumedBy(route);
        return consumed == null
                ? !graph.isFed(route)
                : consumed.correlation != Correlation.RUN && consumed.correlation != Correlation.SPLIT;
    }

    private boolean demote(Target target) {
        if (target.stated || target.correlation != Correlation.RUN) {
            return false;
        }
        Optional<String> reason = Stream.concat(
                        target.slots.stream()
                                .filter(slot -> slot.sends().isEmpty())
                                .map(slot -> "wire '" + slot.name() + "' is named by a template or a dynamic send"),
                        startsFeeding(target).stream()
                                .filter(start -> !target.isCoveredBy(start.origin().declared))
                                .map(start -> "trigger '" + start.route().id() + "' feeds only some wires"))
                .findFirst();
        reason.ifPresent(why -> {
            target.correlation = Correlation.SHARED;
            target.reason = why;
        });
        return reason.isPresent();
    }

    private void allowDynamicRuns(Target target) {
        if (target.correlation == Correlation.SHARED) {
            target.fedFromOutside = startsFeeding(target).stream()
                    .filter(start -> !start.route().from().inProcess())
                    .map(start -> start.origin().declared)
                    .reduce(Reach.NONE, Reach::plus);
            startsByTarget.getOrDefault(target, List.of()).stream()
                    .filter(start -> start.origin().indexOfJoined(target.junction) >= 0)
                    .findFirst()
                    .ifPresent(
                            start -> target.reason += "; but one set per run for messages that come through a dynamic"
                                    + " fan-out, as from route '"
                                    + start.route().id() + "'");
        }
    }
}
