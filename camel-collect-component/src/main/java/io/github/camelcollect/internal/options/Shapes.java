package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.combine.ArrayShape;
import io.github.camelcollect.internal.combine.BytesShape;
import io.github.camelcollect.internal.combine.ConcatShape;
import io.github.camelcollect.internal.combine.FirstShape;
import io.github.camelcollect.internal.combine.Joiner;
import io.github.camelcollect.internal.combine.KeyMatchShape;
import io.github.camelcollect.internal.combine.MergedShape;
import io.github.camelcollect.internal.combine.Merger;
import io.github.camelcollect.internal.combine.ObjectShape;
import io.github.camelcollect.internal.combine.ParsingJson;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.combine.StringShape;
import io.github.camelcollect.internal.combine.SummaryShape;
import io.github.camelcollect.internal.combine.TimestampedShape;
import io.github.camelcollect.internal.combine.ZipShape;
import io.github.camelcollect.internal.engine.Named;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the shape that {@code combine} names. Each shape reads only its own options, so the others are refused. */
public final class Shapes {

    /** What a shape needs to know besides its options: the last name in the {@code source} path. */
    public record Setting(@Nullable String sourceName) {}

    public enum Kind implements Named {
        ARRAY,
        OBJECT,
        MERGED,
        STRING,
        BYTES,
        REDUCE,
        CONCAT,
        ZIP,
        KEY_MATCH,
        FIRST,
        SUMMARY,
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
        if (combine instanceof Kind kind) {
            return kind;
        }
        if (combine != null && !(combine instanceof String name && !name.strip().startsWith("#"))) {
            return Kind.BEAN;
        }
        return options.choice("combine", Kind.ARRAY);
    }

    /** Reads any shape but {@link Kind#BEAN}, with {@code parseJson} applied. */
    public static Shape read(Options options, Setting setting) {
        Shape shape = switch (kind(options)) {
            case ARRAY ->
                options.flag("addTimestamp", false)
                        ? new TimestampedShape(Objects.requireNonNullElse(setting.sourceName(), "value"))
                        : new ArrayShape();
            case OBJECT -> new ObjectShape();
            case MERGED -> new MergedShape(merger(options));
            case STRING -> new StringShape(joiner(options));
            case BYTES -> new BytesShape(joiner(options));
            case CONCAT -> new ConcatShape();
            case ZIP -> new ZipShape(options.choice("zipLength", ZipShape.Length.ALL), merger(options));
            case KEY_MATCH -> keyMatch(options);
            case FIRST -> new FirstShape();
            case SUMMARY -> new SummaryShape();
            case REDUCE -> Reductions.read(options);
            case BEAN -> throw options.invalid("combine", "Name one of the built-in shapes.");
        };
        return options.flag("parseJson", false) ? parsingJson(shape) : shape;
    }

    /** The shape over values that are read as structure first. */
    public static Shape parsingJson(Shape shape) {
        return new ParsingJson(shape);
    }

    private static Shape keyMatch(Options options) {
        return new KeyMatchShape(
                Matches.paths("matchOn", options.text("matchOn", "")),
                Matches.read(options),
                options.choice("join", KeyMatchShape.Join.FULL),
                merger(options),
                options.positiveInt("maxRows", 0));
    }

    private static Merger merger(Options options) {
        return new Merger(options.choice("onClash", Merger.OnClash.LAST), options.flag("deep", false));
    }

    static Joiner joiner(Options options) {
        if (options.isGiven("joiner") && options.isGiven("joinerBytes")) {
            throw new IllegalArgumentException("Options joiner and joinerBytes say the same thing. Remove one.");
        }
        Object bytes = options.isGiven("joiner") ? null : options.value("joinerBytes");
        if (bytes == null) {
            return Joiner.ofText(options.text("joiner", ""));
        }
        try {
            return bytes instanceof byte[] array ? Joiner.ofBytes(array) : Joiner.ofNumbers(bytes.toString());
        } catch (IllegalArgumentException e) {
            throw options.invalid("joinerBytes", String.valueOf(e.getMessage()));
        }
    }
}
