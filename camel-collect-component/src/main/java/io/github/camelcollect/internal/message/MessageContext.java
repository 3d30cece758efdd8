package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.engine.Entry;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.trait.message.MessageTrait;
import org.jspecify.annotations.Nullable;

/** Reads all of a message but its body into an entry: the headers, the variables, the user's properties and the attachments. */
final class MessageContext {
    /** From this size on, messages share one copy of a value for as long as it does not change. */
    private static final int MIN_SHARED_BYTES = 64 << 10;

    /** A part's value of this size is mostly the message that was split, and to compare that for each part would take too long. */
    private static final int MAX_BYTES_IN_PART = 1 << 20;

    private MessageContext() {}

    /** Gives the entry the message with this body, and returns how many bytes all but the body take. */
    static long read(MessageView view, Entry entry, @Nullable Object body) {
        Exchange exchange = view.exchange();
        Message message = exchange.getMessage();
        @Nullable Object[] headers = message.hasHeaders() ? Entry.pairsOf(message.getHeaders()) : Entry.NO_HEADERS;
        long bytes = 4L * headers.length;
        boolean plain = true;
        for (int i = headers.length - 2; i >= 0; i -= 2) {
            Object value = headers[i + 1];
            ValueKind kind = ValueKind.of(value);
            plain &= kind == ValueKind.IMMUTABLE;
            if (view.leavesOut(kind)) {
                @Nullable Object[] others = Arrays.copyOf(headers, headers.length - 2);
                System.arraycopy(headers, i + 2, others, i, others.length - i);
                headers = others;
            } else {
                if (kind.isCopied()) {
                    headers[i + 1] = copyOf(
                            value,
                            (String) headers[i],
                            view,
                            (own, name, fresh) -> own.getMessage().setHeader(name, fresh));
                }
                bytes += view.sizeOfCopy(headers[i + 1], value);
            }
        }
        if (plain
                && !exchange.hasVariables()
                && !exchange.hasProperties()
                && !message.hasTrait(MessageTrait.ATTACHMENTS)) {
            entry.keep(body, headers, Map.of(), Map.of());
            return bytes;
        }
        return bytes + readRest(view, entry, body, headers);
    }

    private static long readRest(MessageView view, Entry entry, @Nullable Object body, @Nullable Object[] headers) {
        Exchange exchange = view.exchange();
        Map<String, Object> variables = exchange.hasVariables() ? variablesOf(view) : Map.of();
        Map<String, Object> properties = exchange.hasProperties() ? usersProperties(exchange) : Map.of();
        long bytes = take(variables, view, Exchange::setVariable) + take(properties, view, Exchange::setProperty);
        if (exchange.getMessage().hasTrait(MessageTrait.ATTACHMENTS)) {
            properties = new HashMap<>(properties);
            properties.put(Attachments.PROPERTY, Attachments.read(exchange, view.copier()));
            bytes += view.sizeOf(properties.get(Attachments.PROPERTY), true);
        }
        if (maySpool(exchange)) {
            view.keepSpooled(new @Nullable Object[] {headers, variables, properties});
        }
        entry.keep(body, headers, variables, properties);
        return bytes;
    }

    /** Whether a value that is not copied may have a stream on disk inside it. */
    static boolean maySpool(Exchange exchange) {
        return exchange.getContext().getStreamCachingStrategy().isSpoolEnabled()
                || (exchange.hasVariables()
                        && exchange.getVariable(CollectedSet.VARIABLE) instanceof EarlierSet earlier
                        && earlier.holdsResources());
    }

    private interface Setter {
        void set(Exchange exchange, String name, @Nullable Object value);
    }

    /** Makes the values of a map ones that can be kept, and returns how many bytes they take. */
    private static long take(Map<String, Object> named, MessageView view, Setter senders) {
        if (named.isEmpty()) {
            return 0;
        }
        named.values().removeIf(value -> view.leavesOut(ValueKind.of(value)));
        long bytes = HeapSize.ofMap(named.size());
        for (Map.Entry<String, Object> field : named.entrySet()) {
            Object value = field.getValue();
            if (ValueKind.of(value).isCopied()) {
                field.setValue(copyOf(value, field.getKey(), view, senders));
            }
            bytes += view.sizeOfCopy(field.getValue(), value);
        }
        return bytes;
    }

    /** The value as it is now, which the sender could change after the send. */
    private static @Nullable Object copyOf(
            @Nullable Object value, @Nullable String name, MessageView view, Setter senders) {
        if (!view.options().copies()) {
            return value;
        }
        long size = HeapSize.of(value);
        boolean isPart = isPart(view.exchange());
        if (isPart && size >= MAX_BYTES_IN_PART) {
            return value;
        }
        Consumer<@Nullable Object> replace = fresh -> senders.set(view.exchange(), String.valueOf(name), fresh);
        return size < (isPart ? SharedValues.MIN_BYTES : MIN_SHARED_BYTES)
                ? view.take(value, replace)
                : SharedCopies.of(value, () -> view.take(value, replace));
    }

    private static boolean isPart(Exchange exchange) {
        return exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) != null;
    }

    private static Map<String, Object> variablesOf(MessageView view) {
        ReadOptions options = view.options();
        Map<String, Object> variables = new HashMap<>(view.exchange().getVariables());
        variables.remove(ErrorInfo.VARIABLE);
        // Each part of a split set would keep all the others alive, and a running total every set before it.
        if (variables.get(CollectedSet.VARIABLE) instanceof EarlierSet earlier
                && (!options.keepsEarlierSet()
                        || isPart(view.exchange())
                        || earlier.goesRound(options.shared() == null ? "" : options.shared().collector))) {
            variables.remove(CollectedSet.VARIABLE);
        }
        variables.replaceAll((name, value) ->
                ValueKind.of(value) == ValueKind.CACHE ? view.copier().streams().read(value) : value);
        return variables;
    }

    private static Map<String, Object> usersProperties(Exchange exchange) {
        Map<String, Object> kept = null;
        for (Map.Entry<String, Object> property : exchange.getProperties().entrySet()) {
            if (Exchanges.isUsers(property.getKey())) {
                kept = kept == null ? new HashMap<>(4) : kept;
                kept.put(property.getKey(), property.getValue());
            }
        }
        return kept == null ? Map.of() : kept;
    }
}
