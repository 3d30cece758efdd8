package io.github.camelcollect.ops;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.CollectorRegistry;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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
        health = new CollectHealthCheck(Operations.of(context));
    }

    /** Gives a collector its meters. Only those with a route get any, so that dynamic sends cannot make up tags. */
    public void watch(Collector collector) {
        if (HAS_MICROMETER) {
            meterRemovals.computeIfAbsent(collector, unused -> Meters.register(context, collector));
        }
    }

    CollectorRegistry collectors() {
        return collectors;
    }

    @Override
    protected void doStart() throws Exception {
        if (context.hasService(ManagedCollectors.class) == null) {
            context.addService(new ManagedCollectors(Operations.of(context)));
        }
        healthChecks().ifPresent(registry -> registry.register(health));
    }

    private Optional<HealthCheckRegistry> healthChecks() {
        return Optional.ofNullable(HealthCheckRegistry.get(context));
    }

    @Override
    protected void doStop() {
        healthChecks().ifPresent(registry -> registry.unregister(health));
        meterRemovals.values().forEach(Runnable::run);
        meterRemovals.clear();
    }
}
