package io.github.camelcollect;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.CollectorRegistry;
import io.github.camelcollect.internal.monitoring.Monitoring;
import io.github.camelcollect.internal.options.Options;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.TypedUris;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.CollectorRef;
import java.util.Map;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.jspecify.annotations.Nullable;

/** The endpoint as the routes and the collector use it. This side of it is no part of the API. */
final class WiredEndpoint extends CollectEndpoint implements CollectorEndpoint {

    private final CollectComponent component;
    /** The options as the URI has them: text, or the objects that a builder was given. */
    private final Map<String, Object> given;

    private volatile @Nullable Settings settings;
    private volatile @Nullable SendSettings wireSettings;

    WiredEndpoint(String uri, CollectComponent component, String name, Map<String, Object> given) {
        super(uri, component, name);
        this.given = given;
        this.component = component;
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
    public CollectorRef collectorRef() {
        return collector().listener();
    }

    @Override
    public Settings settings() {
        if (settings == null) {
            Map<String, Object> defaults = component.getConfiguration().toMap();
            settings = Settings.read(new Options(getCamelContext(), given, defaults));
        }
        return settings;
    }

    @Override
    public SendSettings wireSettings() {
        if (wireSettings == null) {
            wireSettings = SendSettings.read(new Options(getCamelContext(), given, Map.of()));
        }
        return wireSettings;
    }

    @Override
    public String guard(String typedUri) {
        return TypedUris.guarded(typedUri, CollectComponent.OPTIONS);
    }

    CollectorRegistry collectors() {
        return monitoring().collectors();
    }

    Monitoring monitoring() {
        return component.monitoring();
    }

    Collector collector() {
        return collectors().named(getName());
    }
}
