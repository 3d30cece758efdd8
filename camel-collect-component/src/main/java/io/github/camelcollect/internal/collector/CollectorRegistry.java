package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.collector.shared.Workers;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.wiring.Wiring;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/** The collectors of one Camel context, with the threads, the clock and the wiring that they share. */
public final class CollectorRegistry {

    private static final int MAX_UNKNOWN_NAMES = 20;
    private static final long UNKNOWN_NAME_MICROS = TimeUnit.MINUTES.toMicros(1);

    private final CamelContext context;
    private final Workers workers;
    private final Wiring wiring;
    private final Supplier<@Nullable Clock> clock;
    /** Only names that a route has, as a dynamic send can make up any number of others. */
    private final Map<String, Collector> byName = new ConcurrentHashMap<>();
    /** The latest other names that something sent to, for the health check, the oldest first. */
    private final Map<String, UnknownName> unknownNames = new LinkedHashMap<>();

    private final MemoryBudget budget;
    private final ShutdownDrain drain;
    private final LifecycleStrategySupport stopListener = new LifecycleStrategySupport() {
        @Override
        public void onContextStopping(CamelContext stopping) {
            drain.begin();
        }
    };

    private record UnknownName(Collector standIn, long sentAt) {}

    /** Starts following the context's routes. Without a clock, the system's is used. */
    public CollectorRegistry(CamelContext context, Supplier<@Nullable Clock> clock, LongSupplier maxMemory) {
        this.context = context;
        this.clock = clock;
        workers = new Workers(context);
        budget = new MemoryBudget(maxMemory);
        drain = new ShutdownDrain(context, byName.values());
        wiring = new Wiring(context, workers);
        wiring.start();
        context.addLifecycleStrategy(stopListener);
    }

    /** The collector of a name that a route has. */
    public Collector named(String name) {
        return byName.computeIfAbsent(name, this::create);
    }

    /** A reload removes a route and then adds it again. A send that comes between the two waits here. */
    void awaitReload(String name) {
        wiring.awaitReload(name);
    }

    /** The collector that takes a send. For a name that no route has, it is a stand-in that refuses the send. */
    Collector forSend(String name) {
        Collector known = byName.get(name);
        if (known == null || known.layout().settings() == null) {
            wiring.catchUp();
            known = byName.get(name);
        }
        return known != null && known.isInUse() ? known : standInFor(name);
    }

    public MemoryBudget budget() {
        return budget;
    }

    public Collection<Collector> all() {
        return byName.values();
    }

    /** The collector that holds most. */
    Collector largest() {
        return Collections.max(all(), Comparator.comparingLong(Collector::heldBytes));
    }

    /** Those that an operator should see: in the routes, holding sets, or sent to in vain within the last minute. */
    public List<Collector> inUse() {
        Map<String, Collector> shown = new TreeMap<>();
        synchronized (unknownNames) {
            unknownNames.values().removeIf(unknown -> now() - unknown.sentAt() >= UNKNOWN_NAME_MICROS);
            unknownNames.forEach((name, unknown) -> shown.put(name, unknown.standIn()));
        }
        all().stream().filter(Collector::isInUse).forEach(collector -> shown.put(collector.name(), collector));
        return List.copyOf(shown.values());
    }

    /** Ends the open sets, in a context that is stopping. Returns 0 once nothing is left to wait for. */
    public int drain() {
        return drain.pending();
    }

    public void stop() {
        wiring.stop();
        context.getLifecycleStrategies().remove(stopListener);
        all().forEach(collector -> collector.dispatcher.discards.stop());
        all().forEach(Collector::abandon);
        all().forEach(Collector::stop);
        workers.stop();
    }

    private Collector create(String name) {
        return new Collector(this, new CollectorContext(name, context, workers, this::now, budget));
    }

    private Collector standInFor(String name) {
        synchronized (unknownNames) {
            UnknownName earlier = unknownNames.remove(name);
            Collector standIn = earlier == null ? create(name) : earlier.standIn();
            unknownNames.put(name, new UnknownName(standIn, now()));
            if (unknownNames.size() > MAX_UNKNOWN_NAMES) {
                unknownNames.remove(unknownNames.keySet().iterator().next());
            }
            return standIn;
        }
    }

    /** The time in microseconds since the epoch. */
    private long now() {
        Clock given = clock.get();
        return given == null
                ? System.currentTimeMillis() * 1000
                : ChronoUnit.MICROS.between(Instant.EPOCH, given.instant());
    }
}
