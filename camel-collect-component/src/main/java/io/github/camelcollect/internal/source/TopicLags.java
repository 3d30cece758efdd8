package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * How far the Kafka consumers of a context's stored joins are behind their topics. After a stop or an outage, a set's partner or a
 * newer sticky value may be waiting there. So timeouts wait for all of a join's consumers, and the other wires for the sticky ones.
 */
public final class TopicLags {
    /** The lag of a consumer that is stopped, for which nothing waits. */
    public static final long NONE = -1;

    /** The lag of one that has yet to catch up for the first time. */
    static final long UNKNOWN = Long.MAX_VALUE;

    /** A consumer that keeps up is a few polls behind, in microseconds. */
    static final long KEEPING_UP = 1_000_000;

    private final Map<String, Feed> byEndpoint = new ConcurrentHashMap<>();

    /** What one Kafka endpoint is to the joins that it leads to. */
    final class Feed {
        private final Set<String> joins = new HashSet<>();

        /** Those of them that have a sticky wire. */
        private final Set<String> lookups = new HashSet<>();

        /** Those of them whose sticky wire is fed from here. */
        private final Set<String> fills = new HashSet<>();

        private volatile LongSupplier lag = () -> NONE;

        /** Puts this in place of what was known of the endpoint. */
        void register(String endpoint, LongSupplier micros) {
            lag = micros;
            byEndpoint.put(endpoint, this);
        }

        boolean feedsJoins() {
            return !joins.isEmpty();
        }

        boolean feedsLookups() {
            return !lookups.isEmpty();
        }

        /** A consumer that fills a sticky wire never waits, so that two cannot wait for each other. */
        boolean awaitsStickyWire() {
            return feedsLookups()
                    && fills.isEmpty()
                    && longest(other -> lookups.stream().anyMatch(other.fills::contains)) > KEEPING_UP;
        }
    }

    /** In microseconds, the longest that a record may have been waiting for this collector. */
    public long of(String collector) {
        return longest(feed -> feed.joins.contains(collector));
    }

    Feed feedOf(RouteGraph graph, Address from) {
        Feed feed = new Feed();
        for (RouteOutline join : graph.routes()) {
            if (Feeders.is(
                            join.from(),
                            each -> each.storage() != null && !each.mode().isBatch())
                    && new Feeders(graph, join::equals).areFedFrom(from, graph)) {
                String name = Objects.requireNonNull(join.from().collector()).getName();
                Predicate<RouteOutline> fills = route -> route.exits().stream().anyMatch(step -> isSticky(step, name));
                feed.joins.add(name);
                if (graph.routes().stream().anyMatch(fills)) {
                    feed.lookups.add(name);
                }
                if (graph.consumersOf(from).stream().anyMatch(fills)
                        || new Feeders(graph, fills).areFedFrom(from, graph)) {
                    feed.fills.add(name);
                }
            }
        }
        return feed;
    }

    private long longest(Predicate<Feed> wanted) {
        return byEndpoint.values().stream()
                .filter(wanted)
                .mapToLong(feed -> feed.lag.getAsLong())
                .reduce(NONE, Math::max);
    }

    private static boolean isSticky(Step step, String collector) {
        CollectorEndpoint send = step.address.collector();
        try {
            return send != null
                    && send.getName().equals(collector)
                    && send.wireSettings().sticky();
        } catch (IllegalArgumentException refusedWithItsOwnRoute) {
            return false;
        }
    }
}
