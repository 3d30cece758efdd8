package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.Join;
import io.github.camelcollect.Collect.OnClash;
import io.github.camelcollect.Collect.ZipLength;
import io.github.camelcollect.internal.camel.StrategyAdapters;
import io.github.camelcollect.internal.combine.ArrayShape;
import io.github.camelcollect.internal.combine.BytesShape;
import io.github.camelcollect.internal.combine.ConcatShape;
import io.github.camelcollect.internal.combine.FirstShape;
import io.github.camelcollect.internal.combine.GroupsShape;
import io.github.camelcollect.internal.combine.Joiner;
import io.github.camelcollect.internal.combine.KeyMatchShape;
import io.github.camelcollect.internal.combine.KeyMatchShape.Match;
import io.github.camelcollect.internal.combine.MergedShape;
import io.github.camelcollect.internal.combine.Merger;
import io.github.camelcollect.internal.combine.ObjectShape;
import io.github.camelcollect.internal.combine.ParsingJson;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.combine.StatsShape;
import io.github.camelcollect.internal.combine.StringShape;
import io.github.camelcollect.internal.combine.SummaryShape;
import io.github.camelcollect.internal.combine.TimestampedShape;
import io.github.camelcollect.internal.combine.ZipShape;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.message.CamelConverter;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.StrategyShape;
import java.util.List;
import java.util.Objects;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContextAware;
import org.apache.camel.support.EndpointHelper;
import org.jspecify.annotations.Nullable;

/** Builds the shape that {@code combine} names. Each shape reads only its own options, so the others are refused. */
public final class Shapes {

    public enum Kind implements Named {
        ARRAY,
        OBJECT,
        GROUPS,
        MERGED,
        STRING,
        BYTES,
        REDUCE,
        CONCAT,
        ZIP,
        KEY_MATCH,
        FIRST,
        SUMMARY,
        STATS,
        BEAN;

        @Override
        public String label() {
            return this == BEAN ? "#bean" : Named.super.label();
        }
    }

    private Shapes() {}

    public static Kind kind(Options options) {
        Object combine = options.value("combine");
        if (options.isGiven("reduce") && !options.isGiven("combine")) {
            return Kind.REDUCE;
        }

        if (combine != null && !(combine instanceof String name && !name.strip().startsWith("#"))) {
            return Kind.BEAN;
        }
        return options.choice("combine", Kind.ARRAY);
    }

    public static Shape read(Options options, MessagePath source, @Nullable AggregationStrategy bean) {
        Converter converter = CamelConverter.of(options.context());
        Shape shape = switch (kind(options)) {
            case ARRAY ->
                options.flag("addTimestamp", false)
                        ? new TimestampedShape(Objects.requireNonNullElse(source.lastName(), "value"))
                        : new ArrayShape();
            case OBJECT -> new ObjectShape(options.value("keyBy") != null);
            case GROUPS -> new GroupsShape();
            case MERGED -> new MergedShape(merger(options));
            case STRING -> new StringShape(joiner(options), converter);
            case BYTES -> new BytesShape(joiner(options), converter);
            case CONCAT -> new ConcatShape();
            case ZIP -> new ZipShape(options.choice("zipLength", ZipLength.ALL), merger(options));
            case KEY_MATCH -> keyMatch(options);
            case FIRST -> new FirstShape();
            case SUMMARY -> new SummaryShape();
            case STATS -> new StatsShape(converter);
            case REDUCE -> Reductions.read(options);
            case BEAN -> {
                long timeout = LimitOption.time(options, "timeout").constant() / 1000;
                yield new StrategyShape(options.context(), Objects.requireNonNull(bean), timeout == 0 ? -1 : timeout);
            }
        };
        Shape typed = ResultTypes.read(options, kind(options), shape);
        // A class is made of fields, so JSON text must be read before it can become one.
        return options.flag("parseJson", typed != shape && options.value("resultType") != null)
                ? new ParsingJson(typed)
                : typed;
    }

    /** The strategy that {@code combine} names, if it names one.  */
    static @Nullable AggregationStrategy bean(Options options) {
        if (kind(options) != Kind.BEAN) {
            return null;
        }
        Object bean = options.value("combine") instanceof String name
                ? EndpointHelper.resolveReferenceParameter(options.context(), name.strip(), Object.class, false)
                : options.value("combine");
        if (bean == null) {
            throw options.invalid(
                    "combine", "Name an AggregationStrategy in the registry, or a bean with one method, as #name.");
        }
        AggregationStrategy strategy =
                CamelContextAware.trySetCamelContext(StrategyAdapters.of(bean), options.context());
        if (strategy instanceof org.apache.camel.Predicate || strategy.canPreComplete()) {
            throw options.invalid(
                    "combine",
                    "This strategy ends groups by itself, as a Predicate or with preComplete, but here it would run only once a set has ended. Move that test to completionPredicate, where variable.collect shows the set so far, or to mode=propertyChange with changeOn.");
        }
        return strategy;
    }

    private static Shape keyMatch(Options options) {
        Join join = options.choice("join", Join.FULL);
        List<Match> matches = Matches.read(options);
        // These two give records as they are, so they have no clashes and no more rows than records.
        boolean merges = join != Join.SEMI && join != Join.UNMATCHED;
        if (join == Join.CROSS
                && (options.isGiven("matchOn")
                        || matches.stream().anyMatch(match -> !match.on().isEmpty()))) {
            throw options.invalid(
                    "join",
                    "It pairs every record with every other, whatever their keys. Remove matchOn and match[n].on, or choose another join.");
        }
        for (String name : List.of("onClash", "deep", "maxRows")) {
            if (!merges && options.isGiven(name)) {
                throw options.invalid(
                        name,
                        "join=" + options.text("join") + " gives records as they are, and merges none. Remove " + name
                                + ".");
            }
        }
        return new KeyMatchShape(
                Matches.paths("matchOn", options.text("matchOn", "")),
                matches,
                join,
                merger(options),
                merges ? options.positiveInt("maxRows", 0) : 0);
    }

    private static Merger merger(Options options) {
        return new Merger(
                options.choice("onClash", OnClash.LAST),
                options.flag("deep", false),
                CamelConverter.of(options.context()));
    }

    private static Joiner joiner(Options options) {
        if (options.isGiven("joiner") && options.isGiven("joinerBytes")) {
            throw new IllegalArgumentException("Options joiner and joinerBytes say the same thing. Remove one.");
        }
        Joiner joiner = options.isGiven("joiner") || options.value("joinerBytes") == null
                ? Joiner.ofText(options.text("joiner", ""))
                : bytes(options, "joinerBytes");
        return joiner.between(options.text("prefix", ""), options.text("suffix", ""));
    }

    static Joiner bytes(Options options, String name) {
        return options.value(name) instanceof byte[] array
                ? Joiner.ofBytes(array)
                : options.parsed(name, () -> Joiner.ofNumbers(options.text(name, "")));
    }
}
