package io.github.camelcollect.internal.options;

import com.dashjoin.jsonata.Jsonata;
import io.github.camelcollect.Collect.Join;
import io.github.camelcollect.Collect.OnClash;
import io.github.camelcollect.Collect.ZipLength;
import io.github.camelcollect.CollectException;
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
import io.github.camelcollect.internal.combine.reduce.JsonataExpression;
import io.github.camelcollect.internal.combine.reduce.ReduceShape;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.StrategyShape;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContextAware;
import org.apache.camel.component.jsonata.JsonataFrameBinding;
import org.apache.camel.support.EndpointHelper;
import org.apache.camel.support.ResourceHelper;
import org.jspecify.annotations.Nullable;

/** Builds the shape that {@code combine} names. Each shape reads only its own options, so the others are refused. */
public final class Shapes {
    private static final String RESOURCE = "resource:";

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
        Shape shape = switch (kind(options)) {
            case ARRAY ->
                options.flag("addTimestamp", false)
                        ? new TimestampedShape(Objects.requireNonNullElse(source.lastName(), "value"))
                        : new ArrayShape();
            case OBJECT -> new ObjectShape(options.isSet("keyBy"));
            case GROUPS -> new GroupsShape();
            case MERGED -> new MergedShape(merger(options));
            case STRING -> new StringShape(joiner(options), options.converter());
            case BYTES -> new BytesShape(joiner(options), options.converter());
            case CONCAT -> new ConcatShape();
            case ZIP -> new ZipShape(options.choice("zipLength", ZipLength.ALL), merger(options));
            case KEY_MATCH -> keyMatch(options);
            case FIRST -> new FirstShape();
            case SUMMARY -> new SummaryShape();
            case STATS -> new StatsShape(options.converter());
            case REDUCE -> reduce(options);
            case BEAN -> {
                long timeout = RuleSettings.Limit.read(options, "timeout").constant() / 1000;
                yield new StrategyShape(options.context(), Objects.requireNonNull(bean), timeout == 0 ? -1 : timeout);
            }
        };
        Shape typed = ResultTypes.read(options, kind(options), shape);
        // A class is made of fields, so JSON text must be read before it can become one.
        return options.flag("parseJson", typed != shape && options.isSet("resultType"))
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
        boolean hasKeys = options.isGiven("matchOn")
                || matches.stream().anyMatch(match -> !match.on().isEmpty());
        options.refuseIf(
                join == Join.CROSS && hasKeys,
                "join",
                "It pairs every record with every other, whatever their keys. Remove matchOn and match[n].on, or choose another join.");
        String mergesNone = "join=" + options.text("join") + " gives records as they are, and merges none. Remove ";
        for (String name : List.of("onClash", "deep", "maxRows")) {
            options.fits(name, merges ? null : mergesNone + name + ".");
        }
        return new KeyMatchShape(
                Matches.paths("matchOn", options.text("matchOn", "")),
                matches,
                join,
                merger(options),
                merges ? options.positiveInt("maxRows", 0) : 0);
    }

    private static Merger merger(Options options) {
        return new Merger(options.choice("onClash", OnClash.LAST), options.flag("deep", false), options.converter());
    }

    private static Joiner joiner(Options options) {
        if (options.isGiven("joiner") && options.isGiven("joinerBytes")) {
            throw new IllegalArgumentException("Options joiner and joinerBytes say the same thing. Remove one.");
        }
        Joiner joiner = options.isGiven("joiner") || !options.isSet("joinerBytes")
                ? Joiner.ofText(options.text("joiner", ""))
                : bytes(options, "joinerBytes");
        return joiner.between(options.text("prefix", ""), options.text("suffix", ""));
    }

    static Joiner bytes(Options options, String name) {
        return options.value(name) instanceof byte[] array
                ? Joiner.ofBytes(array)
                : options.parsed(name, () -> Joiner.ofNumbers(options.text(name, "")));
    }

    static ReduceShape reduce(Options options) {
        Options.require(options.isSet("reduce"), "reduce", "combine=reduce", "$A + payload");
        return new ReduceShape(
                Objects.requireNonNull(jsonata(options, "reduce")),
                initial(options),
                jsonata(options, "fixup"),
                options.flag("reverse", false),
                functions(options),
                options.duration("reduceTimeout", Duration.ofSeconds(10)),
                options.converter());
    }

    static @Nullable JsonataExpression jsonata(Options options, String name) {
        String text = options.text(name);
        return text == null || (text.isBlank() && name.equals("fixup"))
                ? null
                : options.parsed(name, () -> JsonataExpression.parse(load(options, text)));
    }

    private static String load(Options options, String text) {
        if (!text.strip().startsWith(RESOURCE)) {
            return Bytes.withoutMark(text);
        }
        String uri = text.strip().substring(RESOURCE.length());
        try (InputStream in = ResourceHelper.resolveMandatoryResourceAsInputStream(options.context(), uri)) {
            return Bytes.decode(in.readAllBytes());
        } catch (IOException e) {
            throw new IllegalArgumentException("The resource cannot be read: " + e.getMessage(), e);
        }
    }

    static @Nullable Object initial(Options options) {
        Object value = options.value("initial");
        Options.require(value != null, "initial", "combine=reduce", "0");
        try {
            return value instanceof String json ? Json.parse(json) : Values.writable(value, options.converter());
        } catch (CollectException e) {
            throw options.invalid("initial", e.getMessage() + " Use JSON, such as 0, [], {} or \"text\" in quotes.");
        }
    }

    private static Consumer<Jsonata.Frame> functions(Options options) {
        if (!options.isSet("frameBinding")) {
            return frame -> {};
        }
        try {
            return Objects.requireNonNull(options.bean("frameBinding", JsonataFrameBinding.class))::bindToFrame;
        } catch (NoClassDefFoundError e) {
            throw options.invalid("frameBinding", "Add org.apache.camel:camel-jsonata to the class path.");
        }
    }
}
