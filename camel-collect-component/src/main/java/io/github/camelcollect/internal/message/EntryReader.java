package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.combine.StructuredShape;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.FieldPath;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/**
 * Reads a message into an entry.
 *
 * @param failedWhen marks messages as failed; null where nothing is, not even one with an {@code errorInfo}
 * @param feedsStrategy whether the shape is a user's strategy, which sees more of an exchange than the others
 * @param partsBlock what is no part of a value, as it only says which part the message is
 */
public record EntryReader(
        MessagePath source,
        Shape shape,
        @Nullable Lookup keyBy,
        @Nullable Lookup sortBy,
        @Nullable Predicate<MessageView> failedWhen,
        @Nullable MessagePath partsBlock,
        boolean feedsStrategy) {

    /**
     * The entry of a message that was delivered, which may report a failure. This throws if its value does not fit the
     * shape. If it has none, it may yet be a marker, so that is left to {@link Entry#requireValue}.
     */
    public Entry read(MessageView message, Sender sender, @Nullable String parentPath) {
        Map<String, Object> errorInfo = null;
        if (failedWhen != null) {
            Exchange exchange = message.exchange();
            Object report = exchange.hasVariables() ? exchange.getVariable(ErrorInfo.VARIABLE) : null;
            if (report != null || failedWhen.test(message)) {
                message.keepBody();
                errorInfo = ErrorInfo.ofReport(report, message.body(), message);
            }
        }
        Status status = errorInfo == null ? Status.OK : Status.FAILED;
        Object value = errorInfo == null ? valueOf(message, sender) : reportedValue(message, sender, errorInfo);
        if (errorInfo == null && !(value instanceof Entry.Lack)) {
            shape.check(sender.name(), value);
        }
        Entry.Details details = details(message, sender, errorInfo, parentPath);
        return message.keepIn(
                new Entry(sender.name(), status, value, details),
                feedsStrategy ? StrategyShape.detailsOf(message) : Map.of());
    }

    /** The entry of a part that counts, but asks to be left out. */
    public Entry excluded(MessageView message, Sender sender, @Nullable String parentPath) {
        Entry.Details details = new Entry.Details(null, null, null, null, parentPath, sender.waiter());
        return message.keepIn(new Entry(sender.name(), Status.SKIPPED, Entry.NOTHING, details), Map.of());
    }

    /**
     * The entry of an exchange that failed. This never throws: what cannot be read of that exchange is left out.
     *
     * @param message the exchange as it failed, if it is at hand
     * @param ownWords whether an error handler sent it, so that it is the value
     */
    public Entry failed(
            @Nullable MessageView message,
            Sender sender,
            @Nullable Throwable cause,
            boolean ownWords,
            @Nullable String parentPath) {
        Entry entry = Entry.absent(sender.name(), Status.FAILED);
        Entry.Details details = Entry.Details.NONE;
        Object value = Entry.NOTHING;
        try {
            if (message != null) {
                message.keepBody();
                message.keepIn(entry, Map.of());
                details = details(message, sender, null, parentPath);
                value = ownWords ? valueOf(message, sender) : Entry.NOTHING;
            }
        } catch (RuntimeException unreadable) {
            value = Entry.NOTHING;
        }
        Map<String, Object> info =
                ErrorInfo.ofException(cause, message == null ? null : message.exchange(), entry.body(), !ownWords);
        return entry.as(
                Status.FAILED,
                value instanceof Entry.Lack ? ErrorInfo.payloadOf(info) : value,
                new Entry.Details(
                        info, details.label(), details.sortKey(), sender.matchOn(), parentPath, sender.waiter()));
    }

    /** An entry that is in no position, and holds only a message to copy. */
    public static Entry origin(Exchange exchange, ReadOptions options) {
        return MessageView.withoutStreams(exchange, options).toEntry();
    }

    /** What a value counts towards {@code maxBytes}: its size as it is held, or else as the text that it was sent in. */
    public long sizeOf(Entry entry, MessageView message, Sender sender) {
        Object value = entry.value();
        MessagePath path = sourceOf(sender);
        long bytes = value == null ? 0 : sizeOf(value);
        bytes = bytes < 0 ? sizeOf(path.in(message)) : bytes;
        if (bytes < 0 && path.isInBody() && message.cameAsText()) {
            return Bytes.size(Values.text(value, message));
        }
        if (bytes < 0) {
            throw new CollectException("maxBytes can measure only text and bytes, and this value is "
                    + Values.typeOf(value) + ". Marshal it before the send.");
        }
        return bytes;
    }

    private static long sizeOf(@Nullable Object value) {
        return value instanceof StreamCache spooled ? spooled.length() : Bytes.size(value);
    }

    private MessagePath sourceOf(Sender sender) {
        return Objects.requireNonNullElse(sender.source(), source);
    }

    /** A report of a failure must not fail in its turn for being an error page, and not what the shape needs. */
    private @Nullable Object reportedValue(MessageView message, Sender sender, Map<String, Object> errorInfo) {
        try {
            Object value = valueOf(message, sender);
            return value instanceof Entry.Lack ? ErrorInfo.payloadOf(errorInfo) : value;
        } catch (CollectException misfit) {
            return ErrorInfo.payloadOf(errorInfo);
        }
    }

    private @Nullable Object valueOf(MessageView message, Sender sender) {
        MessagePath path = sourceOf(sender);
        if (path.isWholeMessage() && shape instanceof StructuredShape) {
            return shape.admit(message.whole(message.parsesJson() ? message.parsedBody() : message.structuredBody()));
        }
        Object value;
        if (partsBlock != null && partsBlock.isInsideBody() && path.isWholeBody()) {
            value = partsBlock.removedFrom(message.structuredBody());
        } else {
            value = path.isWholeBody() && message.parsesJson() ? message.parsedBody() : path.take(message);
        }
        if (value == FieldPath.ABSENT) {
            return new Entry.Lack("source=" + path + " finds nothing in the message. Check the path and its letter"
                    + " case. If the value may be absent, filter such messages out, or make their wire optional.");
        }
        if (message.parsesJson() && !path.isInBody() && path.isWholeValue(message.exchange())) {
            value = message.parsed(value);
        }
        return shape.admit(Bytes.isBinary(value) ? message.decoded(value, shape::decode) : value);
    }

    private Entry.Details details(
            MessageView message, Sender sender, @Nullable Map<String, Object> errorInfo, @Nullable String parentPath) {
        if (errorInfo == null
                && keyBy == null
                && sortBy == null
                && parentPath == null
                && sender.matchOn() == null
                && sender.waiter() == null) {
            return Entry.Details.NONE;
        }
        return new Entry.Details(
                errorInfo,
                labelOf(message, sender),
                sortBy == null ? null : sortBy.sortKey(message),
                sender.matchOn(),
                parentPath,
                sender.waiter());
    }

    private @Nullable String labelOf(MessageView message, Sender sender) {
        if (keyBy == Lookup.WIRE) {
            return sender.name();
        }
        return keyBy == null ? null : keyBy.text(message);
    }
}
