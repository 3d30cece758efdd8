package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.wiring.Wiring;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/** The collectors of one Camel context, with the threads, the clock and the wiring that they share. */
public final class CollectorRegistry {
    /** After a route is removed, how long to wait for its reload before sets stop waiting for its wires. */
    private static final long RECHECK_MILLIS = 1000;

    final CamelContext context;
    final Workers workers;
    final Wiring wiring;

    private final Supplier<@Nullable Clock> clock;
    private final Map<String, Collector> byName = new ConcurrentHashMap<>();
    private final Drain drain = new Drain(this);
    private final LifecycleStrategySupport stopListener = new LifecycleStrategySupport() {
        @Override
        public void onContextStopping(CamelContext stopping) {
            drain.begin();
        }
    };
    private final AtomicLong removals = new AtomicLong();

    /** Starts following the context's routes. Without a clock, the system's is used. */
    public CollectorRegistry(CamelContext context, Supplier<@Nullable Clock> clock) {
        this.context = context;
        this.clock = clock;
        workers = new Workers(context);
        wiring = new Wiring(context, this::routeRemoved);
        wiring.start();
        context.addLifecycleStrategy(stopListener);
    }

    public Collector named(String name) {
        return byName.computeIfAbsent(name, unused -> new Collector(name, this));
    }

    public Collection<Collector> all() {
        return byName.values();
    }

    /** Ends the open sets, in a context that is stopping. Returns 0 once nothing is left to wait for. */
    public int drain() {
        return drain.pending();
    }

    public void stop() {
        wiring.stop();
        context.getLifecycleStrategies().remove(stopListener);
        all().forEach(collector -> collector.discards.stop());
        all().forEach(Collector::abandon);
        all().forEach(Collector::stop);
        workers.stop();
    }

    /** The time in microseconds since the epoch. */
    long now() {
        Clock given = clock.get();
        return given == null
                ? System.currentTimeMillis() * 1000
                : ChronoUnit.MICROS.between(Instant.EPOCH, given.instant());
    }

    /** Whether the sets of one collector lead, through any others, to another or back to itself. */
    boolean leadsTo(Collector from, Collector to) {
        Set<String> reached = new HashSet<>();
        Deque<String> toVisit = new ArrayDeque<>(from.layout().feeds());
        while (!toVisit.isEmpty()) {
            String name = toVisit.remove();
            if (reached.add(name)) {
                toVisit.addAll(named(name).layout().feeds());
            }
        }
        return reached.contains(to.name());
    }

    private void routeRemoved() {
        long removal = removals.incrementAndGet();
        if (context.isStarted()) {
            var unused = workers.schedule(TimeUnit.MILLISECONDS.toMicros(RECHECK_MILLIS), () -> {
                if (removal == removals.get()) {
                    wiring.refresh();
                    all().forEach(Collector::recheck);
                }
            });
        }
    }
}
