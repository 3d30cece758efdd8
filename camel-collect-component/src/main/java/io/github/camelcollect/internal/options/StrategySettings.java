package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.engine.Judge;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.OnDuplicate;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.SetView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The options of an aggregation strategy, read and checked.
 *
 * @param mode what ends a group in {@code aggregate()}; manual if that is left to Camel or to the predicate
 * @param judgesBatches whether failures count in a mode where nothing is owed, as an option about them was given
 */
public record StrategySettings(
        ResultSettings result,
        Judge judge,
        boolean judgesBatches,
        List<String> wires,
        List<String> optional,
        Mode mode,
        RuleSettings rule,
        @Nullable Lookup wireBy,
        @Nullable PartReader parts,
        @Nullable Lookup changeOn,
        @Nullable BiPredicate<MessageView, SetView> completionPredicate,
        List<String> storedTypes) {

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
        Options options = new Options(context, withMatchesGathered(given), Map.of());
        LEFT_TO_CAMEL.forEach((name, instead) -> {
            if (options.isGiven(name)) {
                throw options.invalid(name, "A strategy has no such option. Use " + instead + ".");
            }
        });
        Mode mode = options.choice("mode", impliedMode(options));
        if (mode == Mode.COUNT || mode == Mode.TIME || mode == Mode.MIXED) {
            throw options.invalid("mode", "Remove it, and set completionSize or completionInterval on aggregate().");
        }
        List<String> wires = options.list("wires");
        if (Set.copyOf(wires).size() < wires.size()) {
            throw options.invalid("wires", "Name each wire once.");
        }
        if (mode == Mode.SLOTS && wires.isEmpty()) {
            throw Options.missing("wires", "mode=slots", "a,b");
        }
        PartReader parts = mode == Mode.AUTO
                ? Objects.requireNonNullElseGet(PartSettings.read(options), StrategySettings::camelsParts)
                : null;
        ResultSettings result =
                ResultSettings.read(options, ResultSettings.failedWhen(options), parts == null ? null : parts.block());
        StrategySettings settings = new StrategySettings(
                result,
                ResultSettings.judge(options, Judge.OnTimeout.FAIL),
                options.isGiven("onFail") || options.isGiven("failedWhen"),
                wires,
                options.list("optional"),
                mode,
                RuleSettings.read(options, mode, false, 0),
                mode == Mode.SLOTS ? required(options, "wireBy", mode, "header.topic") : null,
                parts,
                mode == Mode.PROPERTY_CHANGE ? required(options, "changeOn", mode, "body.status") : null,
                mode == Mode.PROPERTY_CHANGE ? null : Expressions.completion(options),
                StorageSettings.storedTypes(options));
        if (settings.rule.onDuplicate() == OnDuplicate.QUEUE) {
            throw options.invalid(
                    "onDuplicate", "aggregate() has one group for a key. Use replace, keepFirst or fail, or collect:.");
        }
        if (!wires.isEmpty()) {
            settings.checkOptionalAmong(wires);
        }
        options.refuseUnread("a strategy with " + (mode == Mode.MANUAL ? "" : "mode=" + mode.label() + " and ")
                + "combine=" + result.kind().label());
        return settings;
    }

    /** Whether the strategy ends groups by itself. */
    public boolean completes() {
        return mode != Mode.MANUAL || completionPredicate != null;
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
        return Stream.of("parts", "partIndex").anyMatch(options::isGiven) ? Mode.AUTO : Mode.MANUAL;
    }

    private static Lookup required(Options options, String name, Mode mode, String example) {
        Lookup lookup = Expressions.value(options, name);
        if (lookup == null) {
            throw Options.missing(name, "mode=" + mode.label(), example);
        }
        return lookup;
    }

    /** Only the last part's count is its own: the others of a streaming split have that of the split around it. */
    private static PartReader camelsParts() {
        Lookup count = message -> message.exchange().getProperty(Exchange.SPLIT_COMPLETE, false, Boolean.class)
                ? message.exchange().getProperty(Exchange.SPLIT_SIZE)
                : null;
        return new PartReader(
                null, MessagePath.parse("exchangeProperty." + Exchange.SPLIT_INDEX), count, null, null, 0);
    }

    private static Map<String, Object> withMatchesGathered(Map<String, Object> given) {
        Map<String, Object> options = new HashMap<>();
        Map<String, Object> matches = new TreeMap<>();
        given.forEach((name, value) -> {
            if (name.startsWith("match[")) {
                matches.put(name.substring("match".length()), value);
                options.put("match", matches);
            } else {
                options.put(name, value);
            }
        });
        return options;
    }
}
