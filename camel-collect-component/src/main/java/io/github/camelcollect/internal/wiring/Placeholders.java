package io.github.camelcollect.internal.wiring;

import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.EndpointHelper;
import org.jspecify.annotations.Nullable;

/** Fills in the properties and template parameters in the model of one route. */
record Placeholders(CamelContext context, RouteDefinition route) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\??([^{}:]+)(:[^{}]*)?}}");
    private static final Pattern QUERY_START = Pattern.compile("(?<!\\{\\{)\\?");

    boolean isOn(@Nullable String flag) {
        return flag != null && Boolean.parseBoolean(resolve(flag));
    }

    String resolve(String text) {
        if (!text.contains("{{")) {
            return text;
        }
        return Objects.requireNonNullElse(
                EndpointHelper.resolveEndpointUriPropertyPlaceholders(context, withParameters(text)), "");
    }

    /** A URI with its values as they were typed, where {@link #resolve} may lose characters. */
    String asTyped(String uri) {
        return Stream.of(QUERY_START.split(withParameters(uri), 2))
                .map(this::filledIn)
                .reduce((base, query) -> base + (base.contains("?") ? "&" : "?") + query)
                .orElseThrow();
    }

    /** Leaves unset optional placeholders in. The padding is there as Camel drops a backslash near the end of a text. */
    private String filledIn(String text) {
        String padded = context.getCamelContextExtension().resolvePropertyPlaceholders(text + "&&", true);
        return padded.substring(0, padded.length() - 2);
    }

    /** Camel knows a template's parameters only while it builds that one route. */
    private String withParameters(String text) {
        Map<String, Object> parameters = Objects.requireNonNullElse(route.getTemplateParameters(), Map.of());
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        String.valueOf(parameters.getOrDefault(found.group(1), found.group()))));
    }
}
