package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.CollectorRegistry;
import io.github.camelcollect.ops.Operations;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.NonManagedService;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.support.service.ServiceSupport;
import org.apache.camel.util.ObjectHelper;

/** Shows a component's collectors to whichever of JMX, Camel's health checks and Micrometer the application has. */
public final class Monitoring extends ServiceSupport implements NonManagedService {
    private static final boolean HAS_MICROMETER =
            ObjectHelper.loadClass("io.micrometer.core.instrument.MeterRegistry", Monitoring.class.getClassLoader())
                    != null;

    private final CamelContext context;
    private final CollectorRegistry collectors;
    private final HealthCheck health;
    private final Map<Collector, Runnable> meterRemovals = new ConcurrentHashMap<>();

    public Monitoring(CamelContext context, CollectorRegistry collectors) {
        this.context = context;
        this.collectors = collectors;
        health = new CollectHealthCheck(context);
    }

    public CollectorRegistry collectors() {
        return collectors;
    }

    /** Gives a collector its meters. Only those with a route get any, so that dynamic sends cannot make up tags. */
    public void watch(Collector collector) {
        if (HAS_MICROMETER) {
            meterRemovals.computeIfAbsent(collector, unused -> Meters.register(context, collector));
        }
    }

    /** The collectors that are in use in a context, by name. */
    public static Stream<Collector> collectorsOf(CamelContext context) {
        return context.hasServices(Monitoring.class).stream()
                .flatMap(monitoring -> monitoring.collectors.inUse().stream())
                .sorted(Comparator.comparing(Collector::name));
    }

    @Override
    protected void doStart() throws Exception {
        if (context.hasService(ManagedCollectors.class) == null) {
            context.addService(new ManagedCollectors(Operations.of(context)));
        }
        Optional.ofNullable(HealthCheckRegistry.get(context)).ifPresent(registry -> registry.register(health));
    }

    @Override
    protected void doStop() {
        Optional.ofNullable(HealthCheckRegistry.get(context)).ifPresent(registry -> registry.unregister(health));
        meterRemovals.values().forEach(Runnable::run);
        meterRemovals.clear();
    }
}
