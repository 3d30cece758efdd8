package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.engine.Entry;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.trait.message.MessageTrait;
import org.jspecify.annotations.Nullable;

/** Reads all of a message but its body into an entry: the headers, the variables, the user's properties and the attachments. */
final class MessageContext {
    private static final int MAX_COPIED_BYTES = 64 << 10;

    private MessageContext() {}

    /** Gives the entry the message with this body, and returns how many bytes all but the body take. */
    static long read(MessageView view, Entry entry, @Nullable Object body) {
        Exchange exchange = view.exchange();
        Message message = exchange.getMessage();
        @Nullable Object[] headers = message.hasHeaders() ? Entry.pairsOf(message.getHeaders()) : Entry.NO_HEADERS;
        long bytes = 4L * headers.length;
        for (int i = headers.length - 2; i >= 0; i -= 2) {
            Object value = headers[i + 1];
            ValueKind kind = ValueKind.of(value);
            if (view.leavesOut(kind)) {
                @Nullable Object[] others = Arrays.copyOf(headers, headers.length - 2);
                System.arraycopy(headers, i + 2, others, i, others.length - i);
                headers = others;
                continue;
            }
            if (kind != ValueKind.IMMUTABLE && needsCopy(value, view)) {
                String name = (String) headers[i];
                headers[i + 1] = view.take(value, fresh -> message.setHeader(name, fresh));
            }
            bytes += view.sizeOf(headers[i + 1], true);
        }
        Map<String, Object> variables = exchange.hasVariables() ? variablesOf(view) : Map.of();
        Map<String, Object> properties = exchange.hasProperties() ? usersProperties(exchange) : Map.of();
        bytes += take(variables, view, Exchange::setVariable) + take(properties, view, Exchange::setProperty);
        if (message.hasTrait(MessageTrait.ATTACHMENTS)) {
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
        named.replaceAll((name, value) ->
                needsCopy(value, view) ? view.take(value, fresh -> senders.set(view.exchange(), name, fresh)) : value);
        return HeapSize.ofMap(named.size())
                + named.values().stream()
                        .mapToLong(value -> view.sizeOf(value, true))
                        .sum();
    }

    /**
     * Whether the sender could change the value after the send. A large one is shared all the same. It is mostly a table that every
     * message refers to, or the message that was split, of which each part would take the whole size again.
     */
    private static boolean needsCopy(@Nullable Object value, MessageView view) {
        return view.options().copies()
                && ValueKind.of(value).isCopied()
                && HeapSize.of(value) < (isPart(view.exchange()) ? SharedValues.MIN_BYTES : MAX_COPIED_BYTES);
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
