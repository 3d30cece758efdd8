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
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the collectors in the routes, and names and orders their wires. */
final class TargetFinder {

    private final RouteGraph graph;
    final List<Refusal> refusals = new ArrayList<>();
    private final Map<CollectorRef, Target> byCollector = new LinkedHashMap<>();
    private final Map<Step, SendStep> sendAt = new HashMap<>();
    private final Map<Step, Slot> slotAt = new HashMap<>();

    /** A step that sends to a collector. */
    private record Site(
            RouteOutline route, Step step, CollectorEndpoint endpoint, SendSettings options, boolean onFailure) {
        boolean isWire() {
            return !onFailure && options.action() == null;
        }

        Site asWire() {
            return new Site(route, step, endpoint, options, false);
        }
    }

    /** What the routes have of one collector. */
    private record Uses(List<RouteOutline> consumers, List<Site> sites) {}

    TargetFinder(RouteGraph graph, ToIntFunction<CollectorRef> serials) {
        this.graph = graph;
        Map<CollectorRef, Uses> uses = new LinkedHashMap<>();
        Function<CollectorEndpoint, Uses> usesOf = endpoint ->
                uses.computeIfAbsent(endpoint.collectorRef(), unused -> new Uses(new ArrayList<>(), new ArrayList<>()));
        for (RouteOutline route : graph.routes()) {
            CollectorEndpoint consumed = route.from().collector();
            if (consumed != null) {
                usesOf.apply(consumed).consumers.add(route);
            }
            route.steps().forEach(step -> findSend(route, step, () -> graph.handlesFailures(route), usesOf));
            route.handlerSteps().forEach(step -> findSend(route, step, () -> true, usesOf));
        }
        uses.forEach(
                (collector, own) -> byCollector.put(collector, make(collector, serials.applyAsInt(collector), own)));
    }

    Collection<Target> all() {
        return Collections.unmodifiableCollection(byCollector.values());
    }

    @Nullable
    Target of(CollectorRef collector) {
        return byCollector.get(collector);
    }

    @Nullable
    SendStep sendAt(Step step) {
        return sendAt.get(step);
    }

    @Nullable
    Slot slotAt(Step step) {
        return slotAt.get(step);
    }

    /** The collector to which a step reports a failure, or null if it is no such send. */
    @Nullable
    Target reportedToAt(Step step) {
        SendStep send = sendAt.get(step);
        return send == null
                        || send.name() != null
                        || send.endpoint().wireSettings().action() != null
                ? null
                : byCollector.get(send.endpoint().collectorRef());
    }

    private void findSend(
            RouteOutline route, Step step, BooleanSupplier onFailure, Function<CollectorEndpoint, Uses> usesOf) {
        CollectorEndpoint endpoint = step.address.collector();
        if (endpoint != null) {
            List<Site> sites = usesOf.apply(endpoint).sites;
            SendSettings options = orRefuse(route, endpoint.collectorRef(), endpoint::wireSettings);
            if (options != null) {
                sites.add(new Site(route, step, endpoint, options, onFailure.getAsBoolean()));
            }
        }
    }

    private Target make(CollectorRef collector, int serial, Uses uses) {
        RouteOutline consumer = uses.consumers.isEmpty() ? null : uses.consumers.get(0);
        Settings settings = consumer == null
                ? null
                : orRefuse(
                        consumer,
                        collector,
                        Objects.requireNonNull(consumer.from().collector())::settings);
        if (consumer == null || settings == null) {
            return new Target(
                    collector, consumer, null, Correlation.SHARED, nameSends(uses.sites), WireList.EMPTY, List.of());
        }
        if (uses.consumers.size() > 1) {
            refuse(
                    uses.consumers.get(1),
                    collector,
                    "Route '" + consumer.id()
                            + "' already consumes it, and a collector has one consumer. Give one of them another name, or multicast from the one route.");
        }
        List<Site> sites = withWiresOfFailureRoutes(settings, uses.sites);
        List<SendStep> sends = nameSends(sites);
        sites.forEach(site -> check(site, collector, settings));
        Correlation correlation = correlationOf(
                collector,
                consumer,
                settings,
                sites.stream().filter(Site::isWire).toList());
        WireList roster = rosterOf(collector, settings, sites);
        Target target = new Target(collector, consumer, settings, correlation, sends, roster, new ArrayList<>())
                .withSlots(serial);
        orRefuse(consumer, collector, () -> {
            settings.checkAll(sites.stream().map(Site::options).toList(), roster.names());
            return target;
        });
        for (Site site : sites) {
            target.slots().stream()
                    .filter(slot -> slot.sends().contains(sendAt.get(site.step())))
                    .forEach(slot -> slotAt.put(site.step(), slot));
        }
        return target;
    }

    /**
     * A route for failed exchanges may have a join of its own, with a split that it rejoins or with all the wires of a
     * collector. Those sends speak for no failed branch, so they are wires.
     */
    private List<Site> withWiresOfFailureRoutes(Settings settings, List<Site> sites) {
        if (sites.stream().noneMatch(Site::onFailure)) {
            return sites;
        }
        Set<Step> wires = new HashSet<>();
        if (settings.rejoinsCamelSplits()) {
            graph.routes().stream()
                    .filter(graph::handlesFailures)
                    .flatMap(route -> graph.stepsOfPartsIn(route.steps()))
                    .forEach(wires::add);
        } else if (settings.mode().hasWires()
                && settings.wires().isEmpty()
                && sites.stream().noneMatch(Site::isWire)) {
            sites.forEach(site -> wires.addAll(site.route().steps()));
        }
        return sites.stream()
                .map(site -> wires.contains(site.step()) ? site.asWire() : site)
                .toList();
    }

    private List<SendStep> nameSends(List<Site> sites) {
        Map<String, Long> stepIdUses = sites.stream()
                .filter(Site::isWire)
                .collect(Collectors.groupingBy(site -> site.step().id, Collectors.counting()));
        Set<String> taken = new HashSet<>();
        List<SendStep> sends = new ArrayList<>();
        for (Site site : sites) {
            Step step = site.step();
            String name = site.isWire() ? site.options().wire() : null;
            boolean customId = step.is(Step.Trait.CUSTOM_ID);
            boolean generated =
                    site.isWire() && name == null && !customId && !site.route().customId();
            if (site.isWire() && name == null) {
                name = Step.uniqueName(
                        customId
                                ? site.route().nodePrefix() + step.id
                                : site.route().name(),
                        taken);
            }
            boolean tagged =
                    site.isWire() && (step.kind == Step.Kind.WIRE_TAP || stepIdUses.getOrDefault(step.id, 0L) > 1);
            SendStep send = new SendStep(
                    site.route().id(), step.id, site.endpoint(), site.options().sender(name), generated, tagged);
            sends.add(send);
            sendAt.put(step, send);
        }
        return sends;
    }

    private void check(Site site, CollectorRef collector, Settings settings) {
        orRefuse(site.route(), collector, () -> {
            site.options().checkAgainst(settings);
            return site;
        });
        SendStep send = Objects.requireNonNull(sendAt.get(site.step()));
        String name = send.name();
        if (send.generatedName()
                && settings.storage() != null
                && settings.mode().hasWires()) {
            refuse(
                    site.route(),
                    collector,
                    "Its wire's name '" + name
                            + "' is generated and may differ at the next start, so stored sets could not be matched with it. Give the route an id, or set wire=name on the send.");
        }
        if (name != null && !settings.wires().isEmpty() && !settings.wires().contains(name)) {
            refuse(
                    site.route(),
                    collector,
                    "Its wire '" + name + "' is not in wires=" + String.join(",", settings.wires())
                            + ". Add it there, or set wire to one of those names on the send.");
        }
    }

    private Correlation correlationOf(
            CollectorRef collector, RouteOutline consumer, Settings settings, List<Site> wires) {
        List<Site> keyless =
                wires.stream().filter(site -> !site.options().hasKey()).toList();
        if (settings.correlate() == Settings.Correlate.KEY) {
            return Correlation.KEY;
        } else if (keyless.size() < wires.size()) {
            if (!keyless.isEmpty()) {
                refuse(
                        keyless.get(0).route(),
                        collector,
                        "This send has no correlate, but others have, so they could never meet. Set correlate on every send, or on the from.");
            }
            return Correlation.KEY;
        } else if (settings.rejoinsCamelSplits()) {
            return Correlation.SPLIT;
        } else if (settings.mode() == Mode.AUTO) {
            refuse(
                    consumer,
                    collector,
                    String.valueOf(Options.missing("correlate", "mode=auto for parts from elsewhere", "header.splitId")
                            .getMessage()));
        }
        return settings.mode() == Mode.SLOTS && settings.correlate() != Settings.Correlate.NONE
                ? Correlation.RUN
                : Correlation.SHARED;
    }

    private WireList rosterOf(CollectorRef collector, Settings settings, List<Site> sites) {
        if (!settings.mode().hasWires()) {
            return WireList.EMPTY;
        }
        Map<String, Boolean> optionalByName = new LinkedHashMap<>();
        settings.wires().forEach(name -> optionalByName.put(name, false));
        for (Site site : sites) {
            String name = Objects.requireNonNull(sendAt.get(site.step())).name();
            if (name != null) {
                optionalByName.merge(name, site.options().optional(), Boolean::logicalOr);
            }
        }
        Set<String> replying = sites.stream()
                .filter(site -> site.options().reply())
                .map(site -> Objects.requireNonNull(sendAt.get(site.step())).name())
                .collect(Collectors.toSet());
        return new WireList(optionalByName.entrySet().stream()
                .map(wire -> new Wire(
                        collector.wireIds().idOf(wire.getKey()),
                        wire.getKey(),
                        wire.getValue(),
                        replying.equals(Set.of(wire.getKey()))))
                .toList());
    }

    private <T> @Nullable T orRefuse(RouteOutline route, CollectorRef collector, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            refuse(route, collector, String.valueOf(e.getMessage()));
            return null;
        }
    }

    void refuse(RouteOutline route, CollectorRef collector, String why) {
        refusals.add(new Refusal(route.id(), collector.name(), why));
    }
}
