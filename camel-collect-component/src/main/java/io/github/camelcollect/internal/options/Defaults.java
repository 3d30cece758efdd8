package io.github.camelcollect.internal.options;

import io.github.camelcollect.CollectConfiguration;
import io.github.camelcollect.internal.options.beans.OptionBeans;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.UriParam;
import org.apache.camel.util.ReflectionHelper;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * The options that the component holds as defaults. A collector reads only those that it uses, so each is also checked
 * by itself: a wrong one must not lie in wait for the first collector that needs it.
 */
public final class Defaults {
    public static final String PREFIX = "camel.component.collect";

    private static final List<String> COMPONENTS_OWN =
            List.of("clock", "maxMemory", "autowiredEnabled", "bridgeErrorHandler", "lazyStartProducer");

    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,6})?)\\s*(?:(%)|(?:([kmg])i?)?b?)");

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

    /** Reads an option by itself, as the collector that used it would. */
    private static void check(Options options, Field option) {
        String name = option.getName();
        switch (name) {
            case "count", "window", "timeout", "deadline" -> RuleSettings.Limit.read(options, name);
            case "slide", "grace", "rememberFor", "reduceTimeout", "lease", "rememberIdsFor" ->
                options.duration(name, Duration.ZERO);
            case "timeZone" -> EventTimeSettings.zone(options);
            case "maxBytes" -> options.number(name, 0, 1, Long.MAX_VALUE / 2);
            case "maxSetSize", "maxOpenSets", "maxRows" -> options.positiveInt(name, 0);
            case "source" -> Expressions.path(options, name);
            case "target", "countTarget", "parts" -> Expressions.target(options, name);
            case "partIndex", "partCount", "partPath", "eventTime" -> Expressions.value(options, name);
            case "completionPredicate", "failedWhen", "partInclude" -> Expressions.condition(options, name);
            case "changeOn", "distinctBy", "messageId" -> checkKey(options, name);
            case "correlate" -> checkKey(options, name, "run", "none");
            case "keyBy" -> checkKey(options, name, "wire");
            case "sortBy" -> checkKey(options, name, "arrival");
            case "reduce", "fixup" -> Shapes.jsonata(options, name);
            case "initial" -> Shapes.initial(options);
            case "matchOn" -> Matches.paths(name, options.text(name, ""));
            case "joinerBytes" -> Shapes.bytes(options, name);
            case "resultType", "itemType" -> ResultTypes.named(options, name);
            case "headers" -> ResultSettings.headers(options, name);
            case "combine" -> Shapes.bean(options);
            default -> {
                String choices = option.getAnnotation(UriParam.class).enums();
                if (choices.isEmpty()) {
                    typed(options, option);
                } else {
                    options.label(name, List.of(choices.split(",", -1)));
                }
            }
        }
    }

    private static void checkKey(Options options, String name, String... orWords) {
        if (Stream.of(orWords).noneMatch(word -> options.is(name, word))) {
            Expressions.key(options, name);
        }
    }

    /**
     * Sets the default of this name from a property, and says whether there is such an option. A configurer that Camel
     * generated would read a number as a duration, so that 10m is 600000 and many is 0.
     */
    public static boolean set(CamelContext context, CollectConfiguration defaults, String name, Object value) {
        for (Field option : OptionBeans.fields(CollectConfiguration.class)) {
            if (option.getName().equalsIgnoreCase(name)) {
                Options given = new Options(context, Map.of(option.getName(), value), Map.of());
                ReflectionHelper.setField(option, defaults, typed(given, option));
                return true;
            }
        }
        return false;
    }

    /** The option's value as its field holds it. */
    private static @Nullable Object typed(Options options, Field option) {
        String name = option.getName();
        Class<?> type = option.getType();
        if (type == Boolean.class) {
            return options.flag(name, false);
        } else if (type == Integer.class) {
            return (int) options.number(name, 0, 0, Integer.MAX_VALUE);
        } else if (type == Long.class) {
            return options.number(name, 0, 0, Long.MAX_VALUE);
        }
        return type == String.class ? options.text(name) : options.bean(name, type);
    }

    public static IllegalArgumentException refusal(String property, RuntimeException cause) {
        // Without the cause, as Spring Boot and Camel put the innermost message first.
        return new IllegalArgumentException("Property " + property + " is wrong. " + cause.getMessage());
    }

    /** Reads {@code maxMemory}: bytes, a size with a unit, or a share of the maximum heap. */
    public static long maxMemory(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        long heap = Runtime.getRuntime().maxMemory();
        double bytes = 0;
        if (size.matches()) {
            double unit = size.group(2) != null
                    ? heap / 100.0
                    : size.group(3) == null ? 1 : 1L << (10 + 10 * "kmg".indexOf(size.group(3)));
            bytes = Double.parseDouble(size.group(1)) * unit;
        }
        if (bytes < 1 || (size.group(2) != null && bytes > heap)) {
            throw new IllegalArgumentException(
                    "Option maxMemory=" + text
                            + " is not valid. Use a size such as 500kB, 200MB or 2GB, or a share of the maximum heap such as 25%.");
        }
        return (long) bytes;
    }
}
