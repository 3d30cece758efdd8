package io.github.camelcollect.internal.options;

import io.github.camelcollect.Collect.Headers;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.result.HeaderChoice;
import io.github.camelcollect.internal.message.result.HeaderRule;
import io.github.camelcollect.internal.message.result.SetWriter;
import io.github.camelcollect.internal.message.result.SortBy;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.camel.AggregationStrategy;
import org.jspecify.annotations.Nullable;

/**
 * How messages become entries and sets become messages.
 *
 * @param copies the option {@code copy}
 * @param parsesJson whether text and bytes are read as JSON
 * @param bean the strategy that {@code combine} names, which must be started before it is used
 */
public record ResultSettings(
        Shapes.Kind kind,
        EntryReader reader,
        SetWriter writer,
        boolean copies,
        boolean parsesJson,
        @Nullable AggregationStrategy bean) {
    private static final String WIRE = "wire:";

    /**
     * Reads the options of the shape, the paths and the order.
     *
     * @param canFail false in the batch modes of an endpoint, where no message is marked as failed
     * @param partsBlock where each part describes itself, if it does
     */
    static ResultSettings read(Options options, boolean strategy, boolean canFail, @Nullable MessagePath partsBlock) {
        Lookup reportsFailure = canFail ? Expressions.condition(options, "failedWhen") : null;
        Predicate<MessageView> failedWhen =
                canFail ? message -> reportsFailure != null && reportsFailure.holdsFor(message) : null;
        Shapes.Kind kind = Shapes.kind(options);
        MessagePath source = Objects.requireNonNullElse(Expressions.path(options, "source"), MessagePath.BODY);
        AggregationStrategy bean = Shapes.bean(options);
        Shape shape = Shapes.read(options, source, bean);
        Lookup keyBy = kind == Shapes.Kind.OBJECT || kind == Shapes.Kind.GROUPS ? keyBy(options) : null;
        Lookup sortBy = options.is("sortBy", "arrival") ? Lookup.arrivalOrder() : Expressions.key(options, "sortBy");
        HeaderRule stated = headers(options, "headers");
        String misfit = !strategy && stated != null && stated.kind() == Headers.CALLER
                ? "Only a strategy that replies, as in multicast(Collect.merged()), still has the message from before the fan-out. Use common for the headers that every branch inherited and left as they were."
                : null;
        HeaderChoice.Default headers = bean != null
                ? HeaderChoice.Default.RETURNED
                : kind == Shapes.Kind.FIRST ? HeaderChoice.Default.PICKED : HeaderChoice.Default.NOTHING;
        boolean includesChange =
                options.choice("mode", Mode.SLOTS) == Mode.PROPERTY_CHANGE && options.flag("includeChange", false);
        SetWriter writer = new SetWriter(
                shape,
                paths(options, kind, source, partsBlock),
                SortBy.of(sortBy, options.text("sortBy", ""), options.flag("descending", false)),
                new HeaderChoice(options.fits("headers", misfit) ? stated : null, headers, includesChange),
                options.list("keepHeaders"),
                keyBy != null && keyBy != Lookup.WIRE && options.isSet("keyBy"),
                options.converter());
        return new ResultSettings(
                kind,
                new EntryReader(source, shape, keyBy, sortBy, failedWhen, partsBlock, bean != null),
                writer,
                options.flag("copy", true),
                options.flag("parseJson", false),
                bean);
    }

    /** The option that puts the messages in another order than their own; null if none does. */
    @Nullable
    String reorderedBy() {
        return writer.ordering().byKey() ? "sortBy" : writer.ordering().descending() ? "descending=true" : null;
    }

    /** Refuses {@code headers=wire:NAME} if the name is none of these. */
    public void checkHeadersAmong(List<String> wires) {
        HeaderRule stated = writer.headers().stated();
        String wire = stated == null ? null : stated.wire();
        String fix = wires.isEmpty()
                ? "There are no wires here, so use first or last."
                : "Name one of the wires " + wires + ".";
        Options.refuseIf(
                wire != null && !wires.contains(wire), "Option headers=wire:" + wire + " is not valid. " + fix);
    }

    static @Nullable HeaderRule headers(Options options, String name) {
        String text = options.text(name, "").strip();
        if (text.length() > WIRE.length() && text.regionMatches(true, 0, WIRE, 0, WIRE.length())) {
            return new HeaderRule(Headers.LAST, text.substring(WIRE.length()).strip());
        }
        try {
            Headers kind = options.choice(name, Headers.class);
            return kind == null ? null : new HeaderRule(kind, null);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + " For those of one wire, write wire: and its name.", e);
        }
    }

    private static Lookup keyBy(Options options) {
        return options.is("keyBy", "wire")
                ? Lookup.WIRE
                : Objects.requireNonNullElse(Expressions.key(options, "keyBy"), MessagePath.parse("header.topic"));
    }

    private static SetWriter.Paths paths(
            Options options, Shapes.Kind kind, MessagePath source, @Nullable MessagePath partsBlock) {
        MessagePath target = Expressions.target(options, "target");
        if (target == null) {
            target = kind == Shapes.Kind.REDUCE || source.isWholeMessage() ? MessagePath.BODY : source;
        }
        MessagePath countTarget = Expressions.target(options, "countTarget");
        if (countTarget != null && countTarget.holds(target)) {
            throw options.invalid("countTarget", "The result is at " + target + ". Give the count a place of its own.");
        }
        return new SetWriter.Paths(source, target, countTarget, partsBlock);
    }
}
