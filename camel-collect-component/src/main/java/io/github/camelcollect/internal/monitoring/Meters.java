package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.outlet.Statistics;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.ops.SetState;
import io.github.camelcollect.ops.StorageState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** The meters of one collector. Loaded only where Micrometer is. Tags come from the routes, never from a message. */
final class Meters {
    private static final String PREFIX = "camel.collect.";

    private final MeterRegistry registry;
    private final Collector collector;
    private final Tags tags;
    private final List<Meter> registered = new CopyOnWriteArrayList<>();
    private final Map<String, Counter> lastWires = new ConcurrentHashMap<>();
    private final Timer completion;

    private Meters(MeterRegistry registry, Collector collector, Tags tags) {
        this.registry = registry;
        this.collector = collector;
        this.tags = tags;
        gauge("open", "Sets that are open", Collector::openSets);
        gauge(
                "waiting",
                "Closed sets that wait for the route",
                watched -> watched.inspector().waiting());
        gauge(
                "memory.bytes",
                "An estimate of the heap that the sets take, as maxMemory counts it",
                Collector::heldBytes);
        gauge("parked", "Stored sets that wait to be replayed", Meters::parked);
        keep(TimeGauge.builder(PREFIX + "oldest.age", collector, TimeUnit.MILLISECONDS, Meters::oldestAge)
                .description("The age of the oldest open set")
                .tags(tags)
                .register(registry));
        for (Statistics.Outcome outcome : Statistics.Outcome.values()) {
            counter("sets", "Sets that have left", Tags.of("outcome", outcome.label()), all -> all.sets(outcome));
        }
        for (DiscardReason reason : DiscardReason.values()) {
            Tags why = Tags.of("reason", reason.label());
            counter("discards", "Messages and sets that were discarded", why, all -> all.discards(reason));
        }
        completion = keep(Timer.builder(PREFIX + "completion")
                .description("How long sets were open before they were complete")
                .tags(tags)
                .register(registry));
    }

    /** Registers the meters, if the application has a registry, and returns what removes them. */
    static Runnable register(CamelContext context, Collector collector) {
        MeterRegistry registry = context.getRegistry().findSingleByType(MeterRegistry.class);
        if (registry == null) {
            return () -> {};
        }
        Meters meters = new Meters(
                registry, collector, Tags.of("camelContext", context.getName(), "collector", collector.name()));
        collector.statistics().listen(meters::closed);
        return () -> meters.registered.forEach(registry::remove);
    }

    private void closed(ClosedSet set, Duration open) {
        if (set.complete()) {
            completion.record(open);
        }
        String wire = set.completedBy() == CompletedBy.WIRES ? lastWireOf(set) : null;
        if (wire != null) {
            lastWires.computeIfAbsent(wire, this::lastWireCounter).increment();
        }
    }

    /** Timestamps are often equal, and then the set knows which delivered last. */
    private static @Nullable String lastWireOf(ClosedSet set) {
        Entry last = set.last();
        for (Entry entry : set.entries()) {
            if (entry.status().arrived() && (last == null || entry.timestamp() > last.timestamp())) {
                last = entry;
            }
        }
        return last == null ? null : last.source();
    }

    private Counter lastWireCounter(String wire) {
        return keep(Counter.builder(PREFIX + "last.wire")
                .description("Sets in which this wire was the last to arrive")
                .tags(tags.and("wire", wire))
                .register(registry));
    }

    private static double parked(Collector collector) {
        StorageState storage = States.storage(collector);
        Long parked = storage == null ? Long.valueOf(0) : storage.parked();
        return parked == null ? Double.NaN : parked.doubleValue();
    }

    private static double oldestAge(Collector collector) {
        SetState oldest = States.oldestSet(collector);
        return oldest == null ? 0 : (double) oldest.ageMillis();
    }

    private void gauge(String name, String description, ToDoubleFunction<Collector> value) {
        keep(Gauge.builder(PREFIX + name, collector, value)
                .description(description)
                .tags(tags)
                .register(registry));
    }

    private void counter(String name, String description, Tags kind, ToDoubleFunction<Statistics> count) {
        keep(FunctionCounter.builder(PREFIX + name, collector.statistics(), count)
                .description(description)
                .tags(tags.and(kind))
                .register(registry));
    }

    private <M extends Meter> M keep(M meter) {
        registered.add(meter);
        return meter;
    }
}
