package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.Lookup;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * The options of an aggregation strategy, read and checked.
 *
 * @param set its mode is what ends a group in {@code aggregate()}; manual if that is left to Camel or to the predicate
 * @param judgesBatches whether failures count in a mode where nothing is owed, as an option about them was given
 */
public record StrategySettings(
        Settings set,
        boolean judgesBatches,
        List<String> optional,
        @Nullable Lookup wireBy,
        List<String> storedTypes,
        @Nullable Object objectMapper) {

    private static final Map<String, String> LEFT_TO_CAMEL = Map.of(
            "correlate", "the correlation expression of aggregate()",
            "count", "completionSize on aggregate()",
            "window", "completionInterval on aggregate()",
            "timeout", "the step's own timeout, or completionTimeout on aggregate()",
            "deadline", "the step's own timeout",
            "rememberFor", "closeCorrelationKeyOnCompletion on aggregate()",
            "maxBytes", "a collect: endpoint",
            "includeChange", "a collect: endpoint, as aggregate() forgets the last value with each group");

    public static StrategySettings read(CamelContext context, Map<String, Object> given) {
        Options options = new Options(context, given, Map.of());
        LEFT_TO_CAMEL.forEach(
                (name, instead) -> options.fits(name, "A strategy has no such option. Use " + instead + "."));
        Mode mode = options.choice("mode", impliedMode(options));
        options.refuseIf(
                mode == Mode.COUNT || mode == Mode.TIME || mode == Mode.MIXED,
                "mode",
                "Remove it, and set completionSize or completionInterval on aggregate().");
        options.refuseIf(
                mode == Mode.LATEST,
                "mode",
                "aggregate() keeps nothing of a group that it has sent. Use a collect: endpoint.");
        if (mode == Mode.PROPERTY_CHANGE && options.isGiven("completionPredicate")) {
            throw options.invalid(
                    "completionPredicate",
                    "aggregate() asks no predicate where a change ends groups. Remove it, or use collect:.");
        }
        Settings set = Settings.read(options, mode, true);
        Options.require(mode != Mode.SLOTS || !set.wires().isEmpty(), "wires", "mode=slots", "a,b");
        Options.require(mode != Mode.SLOTS || options.isGiven("wireBy"), "wireBy", "mode=slots", "header.topic");
        StrategySettings settings = new StrategySettings(
                set,
                options.isGiven("onFail", "failedWhen"),
                options.list("optional"),
                mode == Mode.SLOTS ? Expressions.value(options, "wireBy") : null,
                StorageSettings.storedTypes(options),
                StorageSettings.objectMapper(options));
        if (set.rule().onDuplicate() == OnDuplicate.QUEUE) {
            throw options.invalid(
                    "onDuplicate", "aggregate() has one group for a key. Use replace, keepFirst or fail, or collect:.");
        }
        if (!set.wires().isEmpty()) {
            settings.checkOptionalAmong(set.wires());
        }
        options.refuseUnread("a strategy with " + (mode == Mode.MANUAL ? "" : "mode=" + mode.label() + " and ")
                + "combine=" + set.result().kind().label());
        return settings;
    }

    /** Whether the strategy ends groups by itself. */
    public boolean completes() {
        return set.mode() != Mode.MANUAL || set.completionPredicate() != null;
    }

    public void checkOptionalAmong(List<String> names) {
        if (!names.containsAll(optional)) {
            throw new IllegalArgumentException("Option optional=" + String.join(",", optional)
                    + " is not valid. Use names from " + names + ", or name the branches with the option wires.");
        }
    }

    private static Mode impliedMode(Options options) {
        if (options.isGiven("wireBy")) {
            return Mode.SLOTS;
        }
        if (options.isGiven("changeOn")) {
            return Mode.PROPERTY_CHANGE;
        }
        return options.isGiven("parts", "partIndex", "partCount") ? Mode.AUTO : Mode.MANUAL;
    }
}
