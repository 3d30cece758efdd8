package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.Collect.Headers;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.combine.ArrayShape;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.combine.StringShape;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.rule.Retention;
import io.github.camelcollect.internal.message.Attachments;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.ReadOptions;
import io.github.camelcollect.internal.message.StrategyShape;
import io.github.camelcollect.internal.message.ValueKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Combines a set and writes the result onto an exchange.
 *
 * @param keyExpected whether {@code keyBy} was set, so that a message without that key is worth a warning
 */
public record SetWriter(
        Shape shape,
        Paths paths,
        SortBy ordering,
        HeaderChoice headers,
        List<String> keepHeaders,
        boolean keyExpected,
        Converter converter) {

    /** Where things are taken from and put. */
    public record Paths(
            MessagePath source,
            MessagePath target,
            @Nullable MessagePath countTarget,
            @Nullable MessagePath partsBlock) {}

    /** The variable {@code collect} for a set. The id is asked for at most once, and only if something needs it. */
    public SetView view(String collector, ClosedSet set, Supplier<String> id, boolean redelivered) {
        return new SetView(collector, set, null, this, id, redelivered);
    }

    /** The variable {@code collect} for a completion predicate. */
    public SetView view(String collector, Arrival.Preview open) {
        return new SetView(collector, null, open, this, () -> "", false);
    }

    /**
     * Writes the outgoing message: headers and attachments, the rest of the body, the result
     * and the variable.
     *
     * @param reply whether the exchange is the caller's, whose own headers may stand
     * @param discards told of each message whose value has no place in the result
     * @return null, or the fault if the items do not fit the shape; the body is then a plain list of their values
     */
    public @Nullable CombineException write(
            Exchange exchange,
            SetView view,
            List<Entry> unordered,
            boolean reply,
            Consumer<String> warnings,
            BiConsumer<Entry, DiscardReason> discards) {
        List<Entry> items = ordering.apply(unordered);
        ClosedSet set = view.contents()
                .with(
                        unordered == view.contents().entries()
                                ? items
                                : ordering.apply(view.contents().entries()));
        // setVariable would first ask the type converters whether a set is a stream.
        exchange.getVariables().put(CollectedSet.VARIABLE, view);
        if (keyExpected && items.stream().anyMatch(item -> item.details().label() == null)) {
            warnings.accept(Warnings.NO_KEY);
        }
        List<Map.Entry<Entry, DiscardReason>> leftOut = List.of();
        try {
            ordering.requireFields(items);
            FoldedMessages folded = set.residue() instanceof FoldedMessages fold ? fold : null;
            boolean inCallers = writeContext(exchange, set, items, folded, reply);
            Object result;
            if (folded != null) {
                result = folded.result();
            } else if (shape instanceof ArrayShape) {
                // The commonest shape needs nothing but the items, which spares each set four objects.
                result = ArrayShape.valuesOf(items);
            } else {
                List<Map.Entry<Entry, DiscardReason>> noted = new ArrayList<>();
                leftOut = noted;
                result = shape.combine(new Shape.Input(
                        items, set, view::getId, warnings, (entry, reason) -> noted.add(Map.entry(entry, reason))));
            }
            if (paths.source() != paths.target()
                    && !(inCallers && paths.source().isInBody())) {
                paths.source().remove(exchange);
            }
            if (result instanceof StrategyShape.Aggregated aggregated) {
                result = aggregated.moveTo(exchange, headers.stated() == null, reply);
            }
            writeResult(exchange, set, result, folded == null ? items.size() : folded.count());
        } catch (RuntimeException | StackOverflowError e) {
            exchange.getMessage().setBody(ArrayShape.valuesOf(items));
            String why = e instanceof CollectException ? String.valueOf(e.getMessage()) : e.toString();
            return new CombineException(view.label() + ": " + set.key().describe() + " cannot be combined: " + why, e);
        }
        for (int i = 0; i < leftOut.size(); i++) {
            discards.accept(leftOut.get(i).getKey(), leftOut.get(i).getValue());
        }
        return null;
    }

    /** Writes the headers, the attachments and the body that the result goes into. Says whether that body is the caller's. */
    private boolean writeContext(
            Exchange exchange, ClosedSet set, List<Entry> items, @Nullable FoldedMessages folded, boolean reply) {
        Entry standIn = folded == null ? null : folded.standIn();
        ClosedSet messages = standIn == null ? set : set.with(standIn, folded);
        boolean inCallers = headers.keepsCallersBody(set, reply);
        headers.write(exchange, messages, items, reply, converter);
        if (inCallers) {
            exchange.getMessage().setBody(reply ? callersBody(exchange) : ((RunKey) set.key()).callersBody());
        } else if (readsBody()) {
            headers.writeBody(exchange, messages, items, converter);
        } else {
            exchange.getMessage().setBody(null);
        }
        writeAttachments(exchange, set, folded);
        if (folded != null && shape instanceof StringShape) {
            // Its text is UTF-8, whatever the messages declared.
            exchange.removeProperty(Exchange.CHARSET_NAME);
            exchange.getMessage().removeHeader(Exchange.CHARSET_NAME);
        }
        return inCallers;
    }

    private void writeResult(Exchange exchange, ClosedSet set, @Nullable Object result, int count) {
        MessagePath block = paths.partsBlock();
        if (block != null && !paths.target().isWholeBody()) {
            block.remove(exchange);
        }
        paths.target().write(exchange, result);
        if (block != null && paths.target().isInsideBody()) {
            block.write(exchange, describeParts(set, count));
        }
        MessagePath countTarget = paths.countTarget();
        if (countTarget != null) {
            if (paths.target().holds(countTarget) && !(result instanceof Map)) {
                throw new CombineException("countTarget=" + countTarget + " would overwrite the result, which is at "
                        + paths.target() + " and has no fields. Put them side by side, as in"
                        + " target=body.items&countTarget=body.count, or put the count in a header.");
            }
            countTarget.write(exchange, count);
        }
    }

    /** What is kept of the body from before a fan-out or a split. Text that only looks like JSON has no fields to keep. */
    public @Nullable Object callersBody(Exchange caller) {
        ValueKind kind = ValueKind.of(caller.getMessage().getBody());
        if (paths.target().isWholeBody() || kind.isUsedUpByReading()) {
            return null;
        }
        if (writesBesideBody()) {
            return MessageView.withoutStreams(caller, ReadOptions.COPYING).body();
        }
        MessageView view = new MessageView(caller, ReadOptions.of(kind != ValueKind.COLLECTION, false));
        try {
            Object fields = view.structuredBody();
            return Values.isText(fields) ? null : fields;
        } catch (CollectException notJson) {
            return null;
        } finally {
            view.release();
        }
    }

    /** Whether the outgoing message has anything left of the body that it starts from. */
    public boolean readsBody() {
        return !paths.target().isWholeBody()
                && (paths.source() == paths.target()
                        || !(paths.source().isWholeBody() || paths.source().isWholeMessage()));
    }

    /** Makes what takes the bodies that one set lets go. */
    public Retention.EarlierBodies earlierBodies() {
        return headers.forSets(false).kind() == Headers.COMMON ? new HeaderRule.CommonBody(converter) : entry -> null;
    }

    /** Whether nothing is written to the body. */
    public boolean writesBesideBody() {
        MessagePath count = paths.countTarget();
        return !paths.target().isInBody() && (count == null || !count.isInBody());
    }

    private static void writeAttachments(Exchange exchange, ClosedSet set, @Nullable FoldedMessages folded) {
        List<Entry> messages =
                folded == null || folded.withAttachments().isEmpty() ? null : new ArrayList<>(folded.withAttachments());
        List<Entry> entries = set.entries().isEmpty() && set.last() != null ? List.of(set.last()) : set.entries();
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (Exchanges.hasAttachments(entry)) {
                messages = messages == null ? new ArrayList<>() : messages;
                messages.add(entry);
            }
        }
        if (messages != null) {
            Attachments.write(messages, exchange.getMessage());
        }
    }

    private static Map<String, @Nullable Object> describeParts(ClosedSet set, int count) {
        Map<String, @Nullable Object> block = new LinkedHashMap<>();
        block.put("arrayId", set.key().text());
        block.put("allElementsIncluded", set.complete() && count == set.expected());
        block.put("arrayLength", count);
        return block;
    }
}
