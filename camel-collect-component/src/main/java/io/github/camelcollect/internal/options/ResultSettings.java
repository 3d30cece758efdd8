package io.github.camelcollect.internal.options;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.engine.Judge;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Ordering;
import io.github.camelcollect.internal.message.SetWriter;
import io.github.camelcollect.internal.message.StrategyShape;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.camel.AggregationStrategy;
import org.jspecify.annotations.Nullable;

/** How messages become entries and sets become messages. The endpoint and the strategies read these alike. */
public record ResultSettings(Shapes.Kind kind, EntryReader reader, SetWriter writer) {
    private static final MessagePath SET_VARIABLE = MessagePath.parse("variable." + CollectedSet.VARIABLE);

    /**
     * Reads the options of the shape, the paths and the order.
     *
     * @param failedWhen marks messages as failed; null in the batch modes, where nothing is
     * @param partsBlock where each part describes itself, if it does
     */
    public static ResultSettings read(
            Options options, @Nullable Predicate<MessageView> failedWhen, @Nullable MessagePath partsBlock) {
        Shapes.Kind kind = Shapes.kind(options);
        MessagePath source = Objects.requireNonNullElse(Expressions.path(options, "source"), MessagePath.BODY);
        Shape shape = kind == Shapes.Kind.BEAN
                ? beanShape(options)
                : Shapes.read(options, new Shapes.Setting(source.lastName()));

        boolean byWire =
                kind == Shapes.Kind.OBJECT && options.text("keyBy", "").strip().equalsIgnoreCase("wire");
        Lookup keyBy = byWire ? Lookup.WIRE : null;
        if (kind == Shapes.Kind.OBJECT && !byWire) {
            keyBy = Objects.requireNonNullElse(Expressions.value(options, "keyBy"), MessagePath.parse("header.topic"));
        }
        Lookup sortBy = sortBy(options);
        boolean keyExpected = !byWire && keyBy != null && options.value("keyBy") != null;

        MessagePath target = writable(options, "target");
        if (target == null) {
            target = kind == Shapes.Kind.REDUCE || source.isWholeMessage() ? MessagePath.BODY : source;
        }
        MessagePath countTarget = writable(options, "countTarget");
        if (countTarget != null && countTarget.holds(target)) {
            throw options.invalid("countTarget", "The result is at " + target + ". Give the count a place of its own.");
        }
        return new ResultSettings(
                kind,
                new EntryReader(source, shape, keyBy, sortBy, failedWhen, partsBlock),
                new SetWriter(
                        shape,
                        new SetWriter.Paths(source, target, countTarget, partsBlock),
                        new Ordering(sortBy != null, options.flag("descending", false)),
                        options.list("keepHeaders"),
                        keyExpected));
    }

    private static @Nullable Lookup sortBy(Options options) {
        return options.text("sortBy", "").strip().equalsIgnoreCase("arrival")
                ? Lookup.arrivalOrder()
                : Expressions.value(options, "sortBy");
    }

    /** Reads what failures, skips and timeouts mean. */
    public static Judge judge(Options options, Judge.OnTimeout otherwise) {
        boolean requireAll = options.flag("requireAll", true);
        Judge.OnFail onFail = requireAll ? Judge.OnFail.FAIL : Judge.OnFail.OMIT;
        if (Shapes.kind(options) == Shapes.Kind.SUMMARY) {
            onFail = Judge.OnFail.COLLECT;
        }
        return new Judge(options.choice("onTimeout", otherwise), options.choice("onFail", onFail), requireAll);
    }

    /** Reads {@code failedWhen}, for a mode in which branches can fail. */
    public static Predicate<MessageView> failedWhen(Options options) {
        return Objects.requireNonNullElse(Expressions.predicate(options, "failedWhen"), message -> false);
    }

    static Shape beanShape(Options options) {
        AggregationStrategy strategy = Objects.requireNonNull(options.bean("combine", AggregationStrategy.class));
        Shape shape = new StrategyShape(options.context(), strategy);
        return options.flag("parseJson", false) ? Shapes.parsingJson(shape) : shape;
    }

    static @Nullable MessagePath writable(Options options, String name) {
        MessagePath path = Expressions.path(options, name);
        if (path != null && path.isWholeMessage()) {
            throw options.invalid(name, "Name the place to write to, such as body, body.data or header.result.");
        }
        if (path != null && SET_VARIABLE.holds(path)) {
            throw options.invalid(name, "That variable describes the set. Choose another name.");
        }
        return path;
    }
}
