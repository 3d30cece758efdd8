package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Ordering;
import io.github.camelcollect.internal.message.SetWriter;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How messages become entries and sets become messages.  */
public record ResultSettings(Shapes.Kind kind, EntryReader reader, SetWriter writer) {

    /**
     * Reads the options of the shape, the paths and the order.
     *
     * @param failedWhen marks messages as failed; null in the batch modes, where nothing is
     * @param partsBlock where each part describes itself, if it does
     */
    static ResultSettings read(
            Options options, @Nullable Predicate<MessageView> failedWhen, @Nullable MessagePath partsBlock) {
        Shapes.Kind kind = Shapes.kind(options);
        MessagePath source = Objects.requireNonNullElse(Expressions.path(options, "source"), MessagePath.BODY);
        Shape shape = Shapes.read(options, source);

        boolean byWire = kind == Shapes.Kind.OBJECT && options.is("keyBy", "wire");
        Lookup keyBy = byWire ? Lookup.WIRE : null;
        if (kind == Shapes.Kind.OBJECT && !byWire) {
            keyBy = Objects.requireNonNullElse(Expressions.value(options, "keyBy"), MessagePath.parse("header.topic"));
        }
        Lookup sortBy = sortBy(options);
        boolean keyExpected = !byWire && keyBy != null && options.value("keyBy") != null;

        MessagePath target = Expressions.target(options, "target");
        if (target == null) {
            target = kind == Shapes.Kind.REDUCE || source.isWholeMessage() ? MessagePath.BODY : source;
        }
        MessagePath countTarget = Expressions.target(options, "countTarget");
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
        return options.is("sortBy", "arrival") ? Lookup.arrivalOrder() : Expressions.value(options, "sortBy");
    }
}
