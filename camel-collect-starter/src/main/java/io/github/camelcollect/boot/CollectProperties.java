package io.github.camelcollect.boot;

import io.github.camelcollect.CollectComponent;
import io.github.camelcollect.internal.options.Defaults;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.support.PropertyBindingSupport;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The {@code camel.component.collect.*} properties. The component's options are their only list. */
final class CollectProperties {
    private static final Set<String> BEAN_OPTIONS =
            Set.of("dataSource", "objectMapper", "executorService", "combine", "clock");
    /** These turn the auto-configuration off, as in Camel's own starters, and are no options. */
    private static final Set<String> SWITCHES = Set.of("enabled", "customizer.enabled");

    private final Binder binder;
    private final Iterable<ConfigurationPropertySource> sources;

    CollectProperties(Environment environment) {
        binder = Binder.get(environment);
        sources = ConfigurationPropertySources.get(environment);
    }

    void applyTo(CollectComponent component) {
        CamelContext context = component.getCamelContext();
        Map<String, Object> values = read();
        Defaults.check(context, values);
        values.forEach((name, value) -> {
            try {
                if (!Defaults.set(context, component.getConfiguration(), name, value)) {
                    PropertyBindingSupport.build().withMandatory(true).bind(context, component, name, value);
                }
            } catch (RuntimeException e) {
                throw Defaults.refusal(Defaults.property(name), e);
            }
        });
    }

    private Map<String, Object> read() {
        Map<String, Object> values = new LinkedHashMap<>();
        for (String key : binder.bind(Defaults.PREFIX, Bindable.mapOf(String.class, String.class))
                .orElse(Map.of())
                .keySet()) {
            if (SWITCHES.contains(key)) {
                continue;
            }
            String name = Defaults.resolve(key.replaceFirst("[.\\[]\\d+]?$", ""));
            String value = value(Defaults.property(name));
            if (!value.isEmpty()) {
                values.put(name, value);
            } else if (isWrittenEmpty(name)) {
                throw new IllegalArgumentException(
                        "Property " + Defaults.property(name)
                                + " is empty. In YAML a # starts a comment, so put a bean's name in quotes, as in \"#name\". To go without, remove the property.");
            }
        }
        return values;
    }

    /**
     * An empty value is how a profile, a placeholder or an environment variable takes back a property. But for an option that
     * takes a bean, a file's empty value is mostly an unquoted {@code #name}, and passing over it could lose messages.
     */
    private boolean isWrittenEmpty(String option) {
        ConfigurationPropertyName name = ConfigurationPropertyName.of(Defaults.property(option));
        for (ConfigurationPropertySource source : sources) {
            ConfigurationProperty property = source.getConfigurationProperty(name);
            if (property != null) {
                return BEAN_OPTIONS.contains(option)
                        && property.getValue().toString().isEmpty()
                        && !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource);
            }
        }
        return false;
    }

    /** Bound again by its canonical name, so that Boot decides between spellings and sources. */
    private String value(String property) {
        return binder.bind(property, String.class)
                .orElseGet(() -> binder.bind(property, Bindable.listOf(String.class))
                        .map(items -> String.join(",", items))
                        .orElse(""));
    }
}
