package io.github.camelcollect;

import io.github.camelcollect.internal.collector.CollectorRegistry;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.monitoring.Monitoring;
import io.github.camelcollect.internal.options.Defaults;
import io.github.camelcollect.internal.options.OptionNames;
import io.github.camelcollect.internal.options.TypedUris;
import io.github.camelcollect.internal.options.UriOptions;
import io.github.camelcollect.internal.options.beans.OptionBeans;
import io.github.camelcollect.internal.options.beans.SendOptions;
import io.github.camelcollect.internal.route.model.CollectorComponent;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;
import org.jspecify.annotations.Nullable;

/** The {@code collect:} component. Options set here are defaults for the collectors whose mode or shape uses them. */
@Component("collect")
public class CollectComponent extends DefaultComponent implements CollectorComponent {

    private static final List<String> CAMELS_OWN =
            List.of("exceptionHandler", "exchangePattern", "bridgeErrorHandler", "lazyStartProducer");
    static final List<String> OPTIONS = Stream.of(CollectConfiguration.class, SendOptions.class)
            .flatMap(type -> OptionBeans.names(type).stream())
            .toList();

    /** The defaults for every collector. */
    @Metadata
    private CollectConfiguration configuration = new CollectConfiguration();

    /** The source of timestamps and of the time that windows and timeouts go by. By default the system's. */
    @Metadata(label = "advanced")
    private @Nullable Clock clock;

    /** How much of the heap all collectors together may hold: a size such as 200MB, or a share of the maximum heap such as 25%. By default a third. */
    @Metadata(label = "advanced")
    private @Nullable String maxMemory;

    private volatile long maxMemoryBytes = MemoryBudget.DEFAULT_LIMIT;

    private @Nullable Monitoring monitoring;

    @Override
    public Endpoint createEndpoint(String uri, @Nullable Map<String, Object> properties) throws Exception {
        return super.createEndpoint(TypedUris.parsable(uri, OPTIONS), properties);
    }

    @Override
    protected Endpoint createEndpoint(String uri, String name, Map<String, Object> parameters) {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException("A collector needs a name, as in collect:orders.");
        }
        Map<String, Object> given = new LinkedHashMap<>();
        for (String key : List.copyOf(parameters.keySet())) {
            Object value = parameters.computeIfPresent(key, UriOptions::read);
            if (value != null && !isCamelsOwn(key)) {
                String option = optionOf(key);
                if (value instanceof List<?> || given.put(option, value) != null) {
                    throw new IllegalArgumentException("Option " + option + " is given "
                            + (value instanceof List<?> values ? values.size() : 2) + " times. Give it once.");
                }
                parameters.remove(key);
            }
        }
        return new WiredEndpoint(uri, this, name, given);
    }

    private static String optionOf(String key) {
        if (key.replace("-", "").equalsIgnoreCase("maxMemory")) {
            throw new IllegalArgumentException(
                    "Option maxMemory is one budget for all collectors. Set it on the component, as camel.component.collect.maxMemory.");
        }
        return key.startsWith("match[") ? key : OptionNames.resolve(key, OPTIONS);
    }

    /** Sets the defaults of the collectors. Camel sets the component's own options through their setters. */
    @Override
    public PropertyConfigurer getComponentPropertyConfigurer() {
        return (context, component, name, value, ignoreCase) -> Defaults.set(context, configuration, name, value);
    }

    private static boolean isCamelsOwn(String option) {
        return CAMELS_OWN.stream().anyMatch(option.replace("-", "")::equalsIgnoreCase);
    }

    /** Expressions such as {@code $A + payload} must arrive as they were typed. */
    @Override
    public boolean useRawUri() {
        return true;
    }

    /** The collectors, and what shows them. A context that is started again gets new ones. */
    synchronized Monitoring monitoring() {
        if (monitoring == null) {
            monitoring = new Monitoring(
                    getCamelContext(), new CollectorRegistry(getCamelContext(), () -> clock, () -> maxMemoryBytes));
        }
        return monitoring;
    }

    @Override
    protected void doInit() throws Exception {
        super.doInit();
        monitoring();
    }

    @Override
    protected void doStart() throws Exception {
        Defaults.check(getCamelContext(), configuration.toMap());
        getCamelContext().addService(monitoring(), true, true);
        super.doStart();
    }

    @Override
    protected void doStop() throws Exception {
        Monitoring watching;
        synchronized (this) {
            watching = monitoring;
            monitoring = null;
        }
        if (watching != null) {
            watching.collectors().stop();
            watching.stop();
            getCamelContext().removeService(watching);
        }
        super.doStop();
    }

    public CollectConfiguration getConfiguration() {
        return configuration;
    }

    public void setConfiguration(CollectConfiguration configuration) {
        this.configuration = configuration;
    }

    public @Nullable String getMaxMemory() {
        return maxMemory;
    }

    public void setMaxMemory(@Nullable String maxMemory) {
        maxMemoryBytes = maxMemory == null ? MemoryBudget.DEFAULT_LIMIT : Defaults.maxMemory(maxMemory);
        this.maxMemory = maxMemory;
    }

    public @Nullable Clock getClock() {
        return clock;
    }

    public void setClock(@Nullable Clock clock) {
        this.clock = clock;
    }
}
