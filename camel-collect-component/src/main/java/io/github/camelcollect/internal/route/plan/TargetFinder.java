package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.options.Options;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what the routes have of one collector, and names and orders its wires. */
final class TargetFinder {
    private final RouteGraph graph;
    private final CollectorRef collector;
    private final List<Refusal> refusals;
    private final List<RouteOutline> consumers = new ArrayList<>();
    private final List<Site> sites = new ArrayList<>();
    /** The sends that only failed exchanges get to, and that speak for the branches that failed. */
    private final Set<Step> reports = new HashSet<>();

    /** A step that sends to the collector. */
    private record Site(RouteOutline route, Step step, CollectorEndpoint endpoint, SendSettings options) {
        String lastingRouteName() {
            return route.lastingName();
        }
    }

    private TargetFinder(RouteGraph graph, CollectorRef collector, List<Refusal> refusals) {
        this.graph = graph;
        this.collector = collector;
        this.refusals = refusals;
    }

    /** The collectors in the order in which the routes first name them. What is wrong is added to the refusals. */
    static List<Target> findAll(RouteGraph graph, ToIntFunction<CollectorRef> serials, List<Refusal> refusals) {
        Map<CollectorRef, TargetFinder> finders = new LinkedHashMap<>();
        Function<CollectorRef, TargetFinder> begin = collector -> new TargetFinder(graph, collector, refusals);
        for (RouteOutline route : graph.routes()) {
            CollectorEndpoint consumed = route.from().collector();
            if (consumed != null) {
                finders.computeIfAbsent(consumed.collectorRef(), begin)
                        .consumers
                        .add(route);
            }
            for (Step exit : route.exits()) {
                CollectorEndpoint endpoint = exit.address.collector();
                if (endpoint != null) {
                    finders.computeIfAbsent(endpoint.collectorRef(), begin).addSite(route, exit, endpoint);
                }
            }
        }
        return finders.values().stream().map(finder -> finder.make(serials)).toList();
    }

    private void addSite(RouteOutline route, Step step, CollectorEndpoint endpoint) {
        if (passes(route, endpoint::wireSettings)) {
            sites.add(new Site(route, step, endpoint, endpoint.wireSettings()));
            if (route.handlerSteps().contains(step) || graph.handlesFailures(route)) {
                reports.add(step);
            }
        }
    }

    private Target make(ToIntFunction<CollectorRef> serials) {
        RouteOutline consumer = consumers.isEmpty() ? null : consumers.get(0);
        CollectorEndpoint consumed = consumer == null ? null : consumer.from().collector();
        if (consumer == null || consumed == null || !passes(consumer, consumed::settings)) {
            return new Target(collector, consumer, null, Correlation.SHARED, sends(null), WireList.EMPTY, List.of());
        }
        if (consumers.size() > 1) {
            refuse(
                    consumers.get(1),
                    "Route '" + consumer.id()
                            + "' already consumes it, and a collector has one consumer. Give one of them another name, or multicast from the one route.");
        }
        Settings settings = consumed.settings();
        findWiresOfFailureRoutes(settings);
        List<SendStep> sends = sends(settings);
        Correlation correlation = correlationOf(consumer, settings);
        WireList roster = settings.mode().hasWires() ? rosterOf(settings, sends) : WireList.EMPTY;
        passes(
                consumer,
                () -> settings.checkAll(sites.stream().map(Site::options).toList(), roster.names()));

        List<Slot> slots = new ArrayList<>();
        Target target = new Target(collector, consumer, settings, correlation, sends, roster, slots);
        long serial = (long) serials.applyAsInt(collector) << Integer.SIZE;
        for (Wire wire : roster.wires()) {
            List<SendStep> own = sends.stream()
                    .filter(send -> wire.name().equals(send.name()))
                    .toList();
            slots.add(new Slot(serial | wire.id(), target, slots.size(), wire, own));
        }
        if (settings.mode() == Mode.AUTO) {
            List<SendStep> own =
                    sends.stream().filter(send -> send.name() != null).toList();
            slots.add(new Slot(serial, target, slots.size(), null, own));
        }
        return target;
    }

    private boolean isWire(Site site) {
        return !reports.contains(site.step()) && site.options().action() == null;
    }

    /**
     * A route for failed exchanges may have a join of its own, with a split that it rejoins or with all the wires of a
     * collector. Those sends speak for no failed branch, so they are wires.
     */
    private void findWiresOfFailureRoutes(Settings settings) {
        if (settings.rejoinsCamelSplits()) {
            graph.routes().stream()
                    .filter(route -> !reports.isEmpty() && graph.handlesFailures(route))
                    .flatMap(route -> graph.stepsOfPartsIn(route.steps()))
                    .forEach(reports::remove);
        } else if (settings.mode().hasWires()
                && settings.wires().isEmpty()
                && sites.stream().noneMatch(this::isWire)) {
            sites.forEach(site -> site.route().steps().forEach(reports::remove));
        }
    }

    /** Names each send, and checks it against the collector's settings if there are any. */
    private List<SendStep> sends(@Nullable Settings settings) {
        List<String> stepIds =
                sites.stream().filter(this::isWire).map(site -> site.step().id).toList();
        Map<String, List<Site>> byRoute = sites.stream().collect(Collectors.groupingBy(Site::lastingRouteName));
        Set<String> taken = new HashSet<>();
        List<SendStep> sends = new ArrayList<>();
        for (Site site : sites) {
            RouteOutline route = site.route();
            Step step = site.step();
            String name = isWire(site) ? site.options().wire() : null;
            boolean generated = false;
            if (isWire(site) && name == null) {
                boolean customId = step.is(Step.Trait.CUSTOM_ID);
                name = Step.uniqueName(customId ? route.nodePrefix() + step.id : route.name(), taken);
                generated = !customId && !route.customId();
            }
            if (settings != null) {
                check(site, name, generated, settings);
            }
            boolean tagged =
                    isWire(site) && (step.kind == Step.Kind.WIRE_TAP || Collections.frequency(stepIds, step.id) > 1);
            // When a send is added or removed, the count renames its namesakes, so that none inherits another's ids.
            List<Site> namesakes = byRoute.getOrDefault(site.lastingRouteName(), List.of());
            String lasting = site.lastingRouteName() + " " + namesakes.indexOf(site) + "/" + namesakes.size();
            sends.add(new SendStep(
                    route.id(), step, site.endpoint(), site.options().sender(name), lasting, tagged));
        }
        return sends;
    }

    private void check(Site site, @Nullable String name, boolean generated, Settings settings) {
        passes(site.route(), () -> site.options().checkAgainst(settings));
        if (generated && settings.storage() != null && settings.mode().hasWires()) {
            refuse(
                    site.route(),
                    "Its wire's name '" + name
                            + "' is generated and may differ at the next start, so stored sets could not be matched with it. Give the route an id, or set wire=name on the send.");
        }
        if (name != null && !settings.wires().isEmpty() && !settings.wires().contains(name)) {
            refuse(
                    site.route(),
                    "Its wire '" + name + "' is not in wires=" + String.join(",", settings.wires())
                            + ". Add it there, or set wire to one of those names on the send.");
        }
    }

    private Correlation correlationOf(RouteOutline consumer, Settings settings) {
        List<Site> wires = sites.stream().filter(this::isWire).toList();
        List<Site> keyless =
                wires.stream().filter(site -> !site.options().hasKey()).toList();
        if (settings.correlate() == Settings.Correlate.KEY) {
            return Correlation.KEY;
        } else if (keyless.size() < wires.size()) {
            if (!keyless.isEmpty()) {
                refuse(
                        keyless.get(0).route(),
                        "This send has no correlate, but others have, so they could never meet. Set correlate on every send, or on the from.");
            }
            return Correlation.KEY;
        } else if (settings.rejoinsCamelSplits()) {
            return Correlation.SPLIT;
        } else if (settings.mode() == Mode.AUTO) {
            Exception missing = Options.missing("correlate", "mode=auto for parts from elsewhere", "header.splitId");
            refuse(consumer, String.valueOf(missing.getMessage()));
        }
        return settings.mode() == Mode.SLOTS && settings.correlate() != Settings.Correlate.NONE
                ? Correlation.RUN
                : Correlation.SHARED;
    }

    private WireList rosterOf(Settings settings, List<SendStep> sends) {
        Map<String, Boolean> optionalByName = new LinkedHashMap<>();
        settings.wires().forEach(name -> optionalByName.put(name, false));
        Set<@Nullable String> replying = new HashSet<>();
        for (SendStep send : sends) {
            if (send.name() != null) {
                optionalByName.merge(send.name(), send.options().optional(), Boolean::logicalOr);
            }
            if (send.options().reply()) {
                replying.add(send.name());
            }
        }
        List<Wire> wires = new ArrayList<>();
        optionalByName.forEach((name, optional) ->
                wires.add(new Wire(collector.wireIds().idOf(name), name, optional, replying.equals(Set.of(name)))));
        return new WireList(List.copyOf(wires));
    }

    /** Runs a check of options, and refuses the route if that throws. */
    private boolean passes(RouteOutline route, Runnable check) {
        try {
            check.run();
            return true;
        } catch (IllegalArgumentException e) {
            refuse(route, String.valueOf(e.getMessage()));
            return false;
        }
    }

    private void refuse(RouteOutline route, String why) {
        refusals.add(new Refusal(route.id(), collector.name(), why));
    }
}
