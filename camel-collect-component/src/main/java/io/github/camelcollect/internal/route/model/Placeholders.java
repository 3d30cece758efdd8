package io.github.camelcollect.internal.route.model;

import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.RouteTemplateContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.PropertiesComponent;
import org.apache.camel.support.EndpointHelper;
import org.apache.camel.support.LocalBeanRegistry;
import org.jspecify.annotations.Nullable;

/** Fills in the properties and template parameters in the model of one route. */
public record Placeholders(CamelContext context, RouteDefinition route) {

    private static final Pattern QUERY_START = Pattern.compile("(?<!\\{\\{)\\?");

    public boolean isOn(@Nullable String flag) {
        return flag != null && Boolean.parseBoolean(text(flag));
    }

    public String uri(String uri) {
        return resolve(uri, () -> EndpointHelper.resolveEndpointUriPropertyPlaceholders(context, uri));
    }

    String text(String text) {
        return resolve(text, () -> context.resolvePropertyPlaceholders(text));
    }

    /** A URI with its values as they were typed, where {@link #uri} may lose characters. */
    String uriAsTyped(String uri) {
        return Stream.of(QUERY_START.split(uri, 2))
                .map(this::keepingUnsetOptionals)
                .reduce((base, query) -> base + (base.contains("?") ? "&" : "?") + query)
                .orElseThrow();
    }

    /** The padding is there as Camel drops a backslash near the end of a text. */
    private String keepingUnsetOptionals(String text) {
        String padded =
                withParameters(() -> context.getCamelContextExtension().resolvePropertyPlaceholders(text + "&&", true));
        return padded.substring(0, padded.length() - 2);
    }

    private String resolve(String text, Supplier<@Nullable String> resolver) {
        return text.contains("{{") ? withParameters(() -> Objects.requireNonNullElse(resolver.get(), "")) : text;
    }

    /** Camel knows a template's parameters and local beans only while it builds that one route. */
    <T> T withParameters(Supplier<T> resolver) {
        Properties parameters = new Properties();
        RouteTemplateContext template = route.getRouteTemplateContext();
        if (template != null && template.getLocalBeanRepository() instanceof LocalBeanRegistry beans) {
            beans.keys().forEach(bean -> parameters.put(bean, bean));
        }
        Objects.requireNonNullElse(route.getTemplateParameters(), Map.<String, Object>of())
                .forEach((name, value) -> parameters.compute(name, (key, bean) -> value));
        PropertiesComponent properties = context.getPropertiesComponent();
        Properties others = properties.getLocalProperties();
        properties.setLocalProperties(parameters);
        try {
            return resolver.get();
        } finally {
            properties.setLocalProperties(others);
        }
    }
}
