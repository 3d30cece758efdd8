package io.github.camelcollect;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.CollectorRegistry;
import io.github.camelcollect.internal.monitoring.Monitoring;
import io.github.camelcollect.internal.options.OptionBeans;
import io.github.camelcollect.internal.options.Options;
import io.github.camelcollect.internal.options.SendOptions;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.TypedUris;
import io.github.camelcollect.internal.options.WireSettings;
import io.github.camelcollect.internal.wiring.CollectorEndpoint;
import io.github.camelcollect.internal.wiring.TrackingListener;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.AsyncEndpoint;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** Join the branches of a fan-out, batch messages, or rejoin a split, and shape the result. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "collect",
        title = "Collect",
        syntax = "collect:name",
        remote = false,
        category = Category.CORE,
        headersClass = CollectHeaders.class)
public class CollectEndpoint extends DefaultEndpoint implements AsyncEndpoint, CollectorEndpoint {

    /** The name of the collector. One route consumes it, and any number send to it. */
    @UriPath
    @Metadata(required = true)
    private final String name;

    @UriParam
    private final CollectConfiguration configuration = new CollectConfiguration();

    @UriParam
    private final SendOptions sendOptions = new SendOptions();

    private final CollectComponent component;
    /** Expressions, strategies and durations that were given as objects, for options that usually hold text. */
    private final Map<String, Object> objectOptions = new HashMap<>();

    private volatile @Nullable Settings settings;
    private volatile @Nullable WireSettings wireSettings;
    private volatile @Nullable Settings checkedAgainst;

    CollectEndpoint(String uri, CollectComponent component, String name) {
        super(uri, component);
        this.component = component;
        this.name = name;
    }

    @Override
    public String getName() {
        return name;
    }

    public CollectConfiguration getConfiguration() {
        return configuration;
    }

    public SendOptions getSendOptions() {
        return sendOptions;
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    @Override
    public Producer createProducer() {
        return new CollectProducer(this);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        Consumer consumer = new CollectConsumer(this, processor);
        configureConsumer(consumer);
        return consumer;
    }

    @Override
    public TrackingListener junction() {
        return collector().listener();
    }

    @Override
    public Settings settings() {
        Settings read = settings;
        if (read == null) {
            read = new Settings(
                    new Options(getCamelContext(), given(), OptionBeans.valuesOf(component.getConfiguration())));
            settings = read;
        }
        return read;
    }

    @Override
    public WireSettings wireSettings() {
        WireSettings read = wireSettings;
        if (read == null) {
            read = WireSettings.read(new Options(getCamelContext(), given(), Map.of()));
            wireSettings = read;
        }
        return read;
    }

    @Override
    public void checkAgainst(Settings collector) {
        if (checkedAgainst != collector) {
            wireSettings().checkAgainst(collector);
            checkedAgainst = collector;
        }
    }

    @Override
    public String guard(String typedUri) {
        return TypedUris.guarded(typedUri, CollectComponent.OPTIONS);
    }

    void setObjectOption(String option, Object value) {
        objectOptions.put(option, value);
    }

    CollectorRegistry collectors() {
        return component.collectors();
    }

    Monitoring monitoring() {
        return component.monitoring();
    }

    Collector collector() {
        return collectors().named(name);
    }

    private Map<String, Object> given() {
        Map<String, Object> given = OptionBeans.valuesOf(configuration);
        given.putAll(OptionBeans.valuesOf(sendOptions));
        given.putAll(objectOptions);
        return given;
    }
}
