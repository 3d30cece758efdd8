package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Roster;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.options.Options;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.WireSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the collectors in the routes, and names and orders their wires. */
final class Targets {
    private final Map<String, Target> byName = new LinkedHashMap<>();
    private final Map<Step, Send> sendAt = new HashMap<>();
    private final Map<Step, Slot> slotAt = new HashMap<>();
    private final Map<TrackingListener, Integer> serials;
    private final List<Refusal> refusals;

    private record Site(Outline route, Step step, CollectorEndpoint endpoint, WireSettings options, boolean onFailure) {
        boolean isWire() {
            return !onFailure && options.action() == null;
        }

        Site asWire() {
            return new Site(route, step, endpoint, options, false);
        }
    }

    Targets(RouteGraph graph, Map<TrackingListener, Integer> serials, List<Refusal> refusals) {
        this.serials = serials;
        this.refusals = refusals;
        Map<Target, List<Site>> sites = new LinkedHashMap<>();
        for (Outline route : graph.routes()) {
            findConsumer(route);
            route.steps().forEach(step -> findSend(route, step, () -> graph.handlesFailures(route), sites));
            route.handlerSteps().forEach(step -> findSend(route, step, () -> true, sites));
        }
        for (Target target : byName.values()) {
            List<Site> own = withWiresOfFailureRoutes(graph, target, sites.getOrDefault(target, List.of()));
            nameSends(target, own);
            Settings settings = target.settings;
            if (settings != null) {
                own.forEach(site ->
                        refusing(site.route(), target, () -> site.options().checkAgainst(settings)));
                correlate(target, settings, own.stream().filter(Site::isWire).toList());
                makeSlots(target, settings, own);
                refusing(
                        Objects.requireNonNull(target.consumer),
                        target,
                        () -> settings.checkAll(own.stream().map(Site::options).toList(), target.roster.names()));
            }
        }
    }

    Collection<Target> all() {
        return byName.values();
    }

    @Nullable
    Target consumedBy(Outline route) {
        CollectorEndpoint endpoint = route.from().collector();
        return endpoint == null ? null : byName.get(endpoint.junction().name());
    }

    @Nullable
    Send sendAt(Step step) {
        return sendAt.get(step);
    }

    @Nullable
    Slot slotAt(Step step) {
        return slotAt.get(step);
    }

    /** The collector to which a step reports a failure, or null if it is no such send. */
    @Nullable
    Target reportedToAt(Step step) {
        Send send = sendAt.get(step);
        return send == null
                        || send.name() != null
                        || send.endpoint().wireSettings().action() != null
                ? null
                : byName.get(send.endpoint().junction().name());
    }

    private Target target(CollectorEndpoint endpoint) {
        TrackingListener junction = endpoint.junction();
        int serial = serials.computeIfAbsent(junction, unused -> serials.size());
        return byName.computeIfAbsent(junction.name(), unused -> new Target(junction, serial));
    }

    private void findConsumer(Outline route) {
        CollectorEndpoint endpoint = route.from().collector();
        if (endpoint == null) {
            return;
        }
        Target target = target(endpoint);
        Outline first = target.consumer;
        if (first != null) {
            refuse(
                    route,
                    target,
                    "Route '" + first.id() + "' already consumes it, and a collector has one consumer."
                            + " Give one of them another name, or multicast from the one route.");
            return;
        }
        target.consumer = route;
        refusing(route, target, () -> target.settings = endpoint.settings());
    }

    private void findSend(Outline route, Step step, BooleanSupplier onFailure, Map<Target, List<Site>> sites) {
        CollectorEndpoint endpoint = step.address.collector();
        if (endpoint != null) {
            Target target = target(endpoint);
            refusing(
                    route,
                    target,
                    () -> sites.computeIfAbsent(target, unused -> new ArrayList<>())
                            .add(new Site(route, step, endpoint, endpoint.wireSettings(), onFailure.getAsBoolean())));
        }
    }

    /**
     * A route for failed exchanges may have a join of its own, with a split that it rejoins or with all the wires of a
     * collector. Those sends speak for no failed branch, so they are wires.
     */
    private static List<Site> withWiresOfFailureRoutes(RouteGraph graph, Target target, List<Site> sites) {
        Settings settings = target.settings;
        if (settings == null || sites.stream().noneMatch(Site::onFailure)) {
            return sites;
        }
        Set<Step> wires = new HashSet<>();
        if (settings.rejoinsCamelSplits()) {
            graph.routes().stream()
                    .filter(graph::handlesFailures)
                    .flatMap(route -> graph.stepsOfPartsIn(route.steps()))
                    .forEach(wires::add);
        } else if (settings.mode() == Mode.SLOTS
                && settings.wires().isEmpty()
                && sites.stream().noneMatch(Site::isWire)) {
            sites.forEach(site -> wires.addAll(site.route().steps()));
        }
        return sites.stream()
                .map(site -> wires.contains(site.step()) ? site.asWire() : site)
                .toList();
    }

    private void nameSends(Target target, List<Site> sites) {
        Map<String, Long> nodeIdUses = sites.stream()
                .filter(Site::isWire)
                .collect(Collectors.groupingBy(site -> site.step().id, Collectors.counting()));
        Set<String> taken = new HashSet<>();
        for (Site site : sites) {
            Step step = site.step();
            String name = site.isWire() ? site.options().wire() : null;
            boolean customId = step.is(Step.Trait.CUSTOM_ID);
            boolean generated =
                    site.isWire() && name == null && !customId && !site.route().customId();
            if (site.isWire() && name == null) {
                String base = customId
                        ? site.route().nodePrefix() + step.id
                        : site.route().id();
                name = base;
                for (int repeat = 2; !taken.add(name); repeat++) {
                    name = base + "-" + repeat;
                }
            }
            boolean tagged =
                    site.isWire() && (step.kind == Step.Kind.WIRE_TAP || nodeIdUses.getOrDefault(step.id, 0L) > 1);
            Send send = new Send(
                    site.route().id(), step.id, site.endpoint(), site.options().sender(name), generated, tagged);
            target.sends.add(send);
            sendAt.put(step, send);
        }
    }

    private void correlate(Target target, Settings settings, List<Site> wires) {
        List<Site> keyless =
                wires.stream().filter(site -> !site.options().hasKey()).toList();
        boolean keyedByWires = keyless.size() < wires.size();
        if (settings.correlate() == Settings.Correlate.KEY || keyedByWires) {
            target.correlation = Correlation.KEY;
            target.reason = "correlate gives a key";
            if (settings.correlate() != Settings.Correlate.KEY && !keyless.isEmpty()) {
                refuse(
                        keyless.get(0).route(),
                        target,
                        "This send has no correlate, but others have, so they could"
                                + " never meet. Set correlate on every send, or on the from.");
            }
        } else if (settings.rejoinsCamelSplits()) {
            target.correlation = Correlation.SPLIT;
            target.reason = "mode=auto rejoins the nearest split or loop";
        } else if (settings.mode() == Mode.AUTO) {
            String why =
                    String.valueOf(Options.missing("correlate", "mode=auto for parts from elsewhere", "header.splitId")
                            .getMessage());
            refuse(Objects.requireNonNull(target.consumer), target, why);
        } else if (settings.mode() != Mode.SLOTS || settings.correlate() == Settings.Correlate.NONE) {
            target.reason = settings.mode() == Mode.SLOTS ? "correlate=none" : "there is no correlate";
        } else {
            target.correlation = Correlation.RUN;
            target.stated = settings.correlate() == Settings.Correlate.RUN;
            target.reason = target.stated ? "correlate=run" : "each trigger feeds every wire";
        }
    }

    private void makeSlots(Target target, Settings settings, List<Site> sites) {
        Map<String, List<Site>> sitesByWire = new LinkedHashMap<>();
        settings.wires().forEach(name -> sitesByWire.put(name, new ArrayList<>()));
        for (Site site : sites) {
            Send send = Objects.requireNonNull(sendAt.get(site.step()));
            String name = send.name();
            if (send.generatedName() && settings.storage() != null && settings.mode() == Mode.SLOTS) {
                refuse(
                        site.route(),
                        target,
                        "Its wire's name '" + name + "' is generated and may differ at the next start, so"
                                + " stored sets could not be matched with it. Give the route an id, or set wire=name on the send.");
            }
            if (name != null && !settings.wires().isEmpty() && !sitesByWire.containsKey(name)) {
                refuse(
                        site.route(),
                        target,
                        "Its wire '" + name + "' is not in wires=" + String.join(",", settings.wires())
                                + ". Add it there, or set wire to one of those names on the send.");
            } else if (name != null) {
                sitesByWire.computeIfAbsent(name, unused -> new ArrayList<>()).add(site);
            }
        }
        List<Wire> wires = new ArrayList<>();
        if (settings.mode() == Mode.SLOTS) {
            sitesByWire.forEach((name, own) -> {
                boolean optional = own.stream().anyMatch(site -> site.options().optional());
                Wire wire = new Wire(target.junction.wireIds().idOf(name), name, optional);
                wires.add(wire);
                addSlot(target, wire, own);
            });
        } else if (settings.mode() == Mode.AUTO) {
            addSlot(target, null, sites.stream().filter(Site::isWire).toList());
        }
        target.roster = new Roster(wires);
    }

    private void addSlot(Target target, @Nullable Wire wire, List<Site> sites) {
        List<Send> sends = sites.stream().map(site -> sendAt.get(site.step())).toList();
        Slot slot = new Slot(Slot.serialOf(target.serial, wire == null ? 0 : wire.id()), target, wire, sends);
        target.slots.add(slot);
        sites.forEach(site -> slotAt.put(site.step(), slot));
    }

    private void refusing(Outline route, Target target, Runnable reading) {
        try {
            reading.run();
        } catch (IllegalArgumentException e) {
            refuse(route, target, String.valueOf(e.getMessage()));
        }
    }

    private void refuse(Outline route, Target target, String why) {
        refusals.add(new Refusal(route.id(), target, why));
    }
}
