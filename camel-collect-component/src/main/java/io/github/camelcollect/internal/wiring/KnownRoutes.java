package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.RouteReader;
import io.github.camelcollect.internal.route.model.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.LRUCacheFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The routes to plan for. These are not quite the ones in Camel's model, in three ways.
 *
 * <ul>
 *   <li>A route that comes back, by a reload or {@code AdviceWith}, has the name and the place that it had before. Without
 * an id, it is known by its {@code from}, or by its kamelet.
 *   <li>A removed route stays while it is missed: while another route still sends to it, or it is a wire of a keyed
 *       collector. So orders go on waiting for their payments while the payment route is being replaced.
 *   <li>When a running context fails to start some routes, Camel leaves them in the model. They are left out here.
 * </ul>
 */
final class KnownRoutes {

    private static final Logger LOG = LoggerFactory.getLogger(KnownRoutes.class);
    private static final int MAX_PLACES = 10_000;

    private final CamelContext context;
    /** Our own list, since asking Camel for its one takes a lock that is held while routes stop. */
    private final Map<RouteDefinition, Known> live = new LinkedHashMap<>();

    private final List<Known> removed = new ArrayList<>();
    private final Map<String, Place> places = LRUCacheFactory.newLRUCache(MAX_PLACES);
    /** Whether Camel has begun to build routes since it was last given one. */
    private boolean building;

    private record Place(String identity, int rank, String name) {}

    private static final class Known {
        final RouteDefinition definition;
        /** Whether it was added to a running context, which starts it at once or never. */
        final boolean addedLate;

        boolean built;
        boolean started;
        boolean failedToStart;

        List<ProcessorDefinition<?>> interceptors = List.of();

        @Nullable
        RouteOutline outline;

        @Nullable
        RuntimeException unreadable;

        @Nullable
        Place place;

        /** Once it is removed: the routes of the keyed collectors that it has wires into. */
        List<RouteOutline> keyedConsumers = List.of();
        /** Once it is removed: whether the file that it came from has been loaded again since. */
        boolean sourceReloaded;

        Known(RouteDefinition definition, boolean addedLate) {
            this.definition = definition;
            this.addedLate = addedLate;
        }

        RouteOutline outline() {
            return Objects.requireNonNull(outline);
        }

        boolean isRead() {
            return outline != null && !outline.awaitsKamelet();
        }

        @Nullable
        String source() {
            Resource resource = definition.getResource();
            return resource == null ? null : resource.getLocation();
        }
    }

    KnownRoutes(CamelContext context) {
        this.context = context;
    }

    void addExisting(RouteDefinition definition, boolean started) {
        Known known = new Known(definition, false);
        known.built = started;
        known.started = started;
        live.put(definition, known);
    }

    void add(RouteDefinition definition) {
        // Camel gives ids to the routes that it is about to build, so those tell of an attempt that failed at once.
        if (!context.getRouteController().isStartingRoutes()
                && (building || live.values().stream().anyMatch(KnownRoutes::wasGivenAnId))) {
            giveUpUnstarted();
            building = false;
        }
        Known known = new Known(definition, context.isStarted());
        live.put(definition, known);
        String source = known.source();
        removed.forEach(gone -> gone.sourceReloaded |= source != null && source.equals(gone.source()));
    }

    /** Only now does each step have its id, so the route is read again. */
    void built(Object definition) {
        building = true;
        // Before the start, AdviceWith puts a route back into the model without a word.
        Known known =
                live.computeIfAbsent((RouteDefinition) definition, advised -> new Known(advised, context.isStarted()));
        known.built = true;
        known.failedToStart = false;
        known.outline = null;
        known.interceptors = known.definition.getOutputs().stream()
                .filter(RouteReader::isInterceptor)
                .toList();
    }

    /** Whether to read the route again would tell no more. */
    boolean isRead(Object definition) {
        Known known = live.get(definition);
        return known == null || known.isRead();
    }

    /** Throws if the route may send to a collector and cannot be read, as its wires would be left out of their sets. */
    void started(Object definition) {
        Known known = live.get(definition);
        if (known == null) {
            return;
        }
        if (known.unreadable != null && new RouteReader(context, known.definition).mentionsCollector()) {
            throw new IllegalArgumentException(
                    "Route '" + known.definition.getRouteId() + "' uses collect:, but its wires cannot be found: "
                            + known.unreadable.getMessage(),
                    known.unreadable);
        }
        known.started = true;
    }

    /** Camel starts no more of the routes that it was given with one that fails or is refused. */
    void giveUpUnstarted() {
        live.values().forEach(known -> known.failedToStart = known.addedLate && !known.started);
    }

    /**
     * Forgets a route, or keeps it while it is missed.
     *
     * @param keyedConsumers for a route, those of the keyed collectors that it has wires into
     */
    boolean remove(RouteDefinition definition, Function<RouteOutline, List<RouteOutline>> keyedConsumers) {
        Known known = live.remove(definition);
        if (known != null && known.started && known.outline != null) {
            known.keyedConsumers = keyedConsumers.apply(known.outline);
            removed.add(known);
        }
        return known != null;
    }

    boolean isRemoved(RouteOutline route) {
        return removed.stream().anyMatch(gone -> route.equals(gone.outline));
    }

    /** Stops keeping a removed route. False if there is none with this id. */
    boolean forget(String routeId) {
        return removed.removeIf(gone -> gone.outline().id().equals(routeId));
    }

    /** In the order in which they were first declared, which is that of their wires. */
    List<RouteOutline> outlines() {
        List<Known> known = new ArrayList<>();
        for (Known route : List.copyOf(live.values())) {
            if (!route.failedToStart && (route.isRead() || read(route))) {
                known.add(route);
            }
        }
        keepOnlyMissed(known);
        return Stream.concat(known.stream(), removed.stream())
                .sorted(Comparator.comparingInt(
                        route -> Objects.requireNonNull(route.place).rank()))
                .map(Known::outline)
                .toList();
    }

    private static boolean wasGivenAnId(Known known) {
        return known.addedLate
                && !known.started
                && known.definition.getRouteId() != null
                && !known.definition.hasCustomIdAssigned();
    }

    /** A route that cannot be read is tried again: what it lacks may be there once Camel builds it. */
    private boolean read(Known known) {
        RouteReader reader = new RouteReader(context, known.definition);
        try {
            // While the context starts, Camel has already taken out the routes that a precondition excludes.
            if (!known.built && known.addedLate && !reader.isIncluded()) {
                return false;
            }
            RouteOutline outline = reader.read(known.interceptors);
            String kamelet = reader.unnamedKamelet();
            known.place = known.place == null ? placeOf(known, outline, kamelet) : known.place;
            known.outline = outline.customId() && kamelet == null ? outline : outline.named(known.place.name());
            known.unreadable = null;
        } catch (RuntimeException e) {
            LOG.debug("Route '{}' cannot be searched for wires yet", known.definition.getRouteId(), e);
            known.unreadable = e;
        }
        return known.outline != null;
    }

    private Place placeOf(Known known, RouteOutline outline, @Nullable String kamelet) {
        String byId = "id " + outline.id();
        String identity = byId;
        if (!outline.customId() || kamelet != null) {
            Set<String> taken = live.values().stream()
                    .filter(other -> other.place != null && !other.failedToStart)
                    .map(other -> Objects.requireNonNull(other.place).identity())
                    .collect(Collectors.toSet());
            String knownBy = kamelet != null
                    ? "kamelet " + kamelet
                    : "from " + outline.from().key();
            identity = Step.uniqueName(knownBy, taken);
        }
        // AdviceWith may replace the from, and keeps the id.
        Place place = places.getOrDefault(identity, places.get(byId));
        place = place == null ? new Place(identity, known.definition.getIndex(), outline.id()) : place;
        places.put(identity, place);
        places.put(byId, place);
        return place;
    }

    private void keepOnlyMissed(List<Known> present) {
        removed.removeIf(gone -> present.stream().anyMatch(route -> replaces(route, gone)));
        List<Known> staying = new ArrayList<>(present);
        List<Known> unmissed = new ArrayList<>(removed);
        // A removed route that stays may in turn miss another.
        for (int i = 0; i < staying.size() && !unmissed.isEmpty(); i++) {
            RouteOutline route = staying.get(i).outline();
            unmissed.removeIf(gone -> misses(route, gone) && staying.add(gone));
        }
        removed.removeAll(unmissed);
    }

    private static boolean replaces(Known route, Known gone) {
        return Objects.equals(route.place, gone.place)
                || wasConsumedBy(gone, route.outline().from());
    }

    /** A keyed collector misses a wire until both the wire's file and the collector's route have been loaded again without it. */
    private static boolean misses(RouteOutline route, Known gone) {
        String from = route.from().name();
        return route.exits().stream().anyMatch(exit -> wasConsumedBy(gone, exit.address))
                || gone.keyedConsumers.contains(route)
                || (!gone.sourceReloaded
                        && gone.keyedConsumers.stream()
                                .anyMatch(
                                        consumer -> from.equals(consumer.from().name())));
    }

    private static boolean wasConsumedBy(Known gone, Address address) {
        Address from = gone.outline().from();
        return from.kind() != Address.Kind.EXTERNAL && from.name().equals(address.name());
    }
}
