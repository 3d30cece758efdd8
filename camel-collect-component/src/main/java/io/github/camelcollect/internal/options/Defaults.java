package io.github.camelcollect.internal.options;

import io.github.camelcollect.CollectConfiguration;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.UriParam;
import org.apache.camel.util.StringHelper;

/**
 * The options that the component holds as defaults. A collector reads only those that it uses, so each is also checked
 * by itself: a wrong one must not lie in wait for the first collector that needs it.
 */
public final class Defaults {
    public static final String PREFIX = "camel.component.collect";

    private static final List<String> COMPONENTS_OWN =
            List.of("clock", "maxMemory", "autowiredEnabled", "bridgeErrorHandler", "lazyStartProducer");

    private Defaults() {}

    /** Every option of a collector but {@code match}, which describes the lists of one collector, and the component's own. */
    public static List<String> names() {
        return Stream.concat(
                        OptionBeans.names(CollectConfiguration.class).stream().filter(name -> !name.equals("match")),
                        COMPONENTS_OWN.stream())
                .toList();
    }

    public static String property(String option) {
        return PREFIX + "." + StringHelper.camelCaseToDash(option);
    }

    /** The option that a property's last part stands for. In an environment variable, its words are set apart. */
    public static String resolve(String key) {
        try {
            return OptionNames.resolve(key.replaceAll("[._]", "-"), names());
        } catch (IllegalArgumentException e) {
            throw refusal(PREFIX + "." + key, e);
        }
    }

    /** Refuses a value that no collector could use, naming its property. */
    public static void check(CamelContext context, Map<String, Object> values) {
        Options options = new Options(context, values, Map.of());
        for (Field option : OptionBeans.fields(CollectConfiguration.class)) {
            try {
                if (options.isGiven(option.getName())) {
                    check(options, option);
                }
            } catch (IllegalArgumentException e) {
                throw refusal(property(option.getName()), e);
            }
        }
    }

    private static void check(Options options, Field option) {
        String name = option.getName();
        UriParam declared = option.getAnnotation(UriParam.class);
        Class<?> type = option.getType();
        Holds holds = option.getAnnotation(Holds.class);
        if (holds != null) {
            if (Stream.of(holds.or()).noneMatch(word -> options.is(name, word))) {
                holds.value().check(options, name);
            }
        } else if (!declared.enums().isEmpty()) {
            options.label(name, List.of(declared.enums().split(",", -1)));
        } else if (declared.javaType().equals(Duration.class.getName())) {
            options.duration(name, Duration.ZERO);
        } else if (type == Boolean.class) {
            options.flag(name, false);
        } else if (Number.class.isAssignableFrom(type)) {
            options.number(name, 0, 0, type == Long.class ? Long.MAX_VALUE : Integer.MAX_VALUE);
        } else if (type != String.class) {
            options.bean(name, type);
        }
    }

    public static IllegalArgumentException refusal(String property, RuntimeException cause) {
        // Without the cause, as Spring Boot and Camel put the innermost message first.
        return new IllegalArgumentException("Property " + property + " is wrong. " + cause.getMessage());
    }
}
