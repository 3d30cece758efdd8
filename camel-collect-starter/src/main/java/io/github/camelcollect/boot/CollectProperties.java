package io.github.camelcollect.boot;

import io.github.camelcollect.CollectComponent;
import io.github.camelcollect.internal.options.Defaults;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.PropertyConfigurer;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** The {@code camel.component.collect.*} properties. The component's options are their only list. */
final class CollectProperties {
    private final Binder binder;

    CollectProperties(Environment environment) {
        binder = Binder.get(environment);
    }

    void applyTo(CollectComponent component) {
        CamelContext context = component.getCamelContext();
        Map<String, Object> values = read();
        Defaults.check(context, values);
        // A component that the application added itself has no configurer until it is built.
        component.build();
        PropertyConfigurer configurer = Objects.requireNonNull(component.getComponentPropertyConfigurer());
        values.forEach((name, value) -> configurer.configure(context, component, name, value, false));
    }

    private Map<String, Object> read() {
        Map<String, Object> values = new LinkedHashMap<>();
        for (String key : binder.bind(Defaults.PREFIX, Bindable.mapOf(String.class, String.class))
                .orElse(Map.of())
                .keySet()) {
            String name = Defaults.resolve(key.replaceFirst("[.\\[]\\d+]?$", ""));
            String value = value(Defaults.property(name));
            // An empty value is how a profile or an environment variable takes back a property.
            if (!value.isEmpty()) {
                values.put(name, value);
            }
        }
        return values;
    }

    /** Bound again by its canonical name, so that Boot decides between spellings and sources. */
    private String value(String property) {
        return binder.bind(property, String.class)
                .orElseGet(() -> binder.bind(property, Bindable.listOf(String.class))
                        .map(items -> String.join(",", items))
                        .orElse(""));
    }
}
