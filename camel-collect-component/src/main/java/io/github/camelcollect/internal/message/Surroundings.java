package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.engine.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.trait.message.MessageTrait;
import org.jspecify.annotations.Nullable;

/**
 * All of a message but its body. The items of a list share their sender's.
 *
 * @param bytes how much of the heap one message is to count for them
 */
@SuppressWarnings("ArrayRecordComponent")
record Surroundings(
        @Nullable Object[] headerPairs, Map<String, Object> variables, Map<String, Object> properties, long bytes) {

    private static final int MAX_COPIED_BYTES = 64 << 10;

    static Surroundings of(
            Exchange exchange, boolean copies, Supplier<ValueCopier> copier, @Nullable Weighing weighing) {
        Message message = exchange.getMessage();
        @Nullable
        Object[] headers = message.hasHeaders() ? Snapshot.pairsOf(message.getHeaders()) : Snapshot.EMPTY.headerPairs();
        Map<String, Object> variables = exchange.hasVariables() ? variablesOf(exchange, copier, weighing) : Map.of();
        Map<String, Object> properties = exchange.hasProperties() ? usersProperties(exchange) : Map.of();
        if (copies) {
            for (int i = 1; i < headers.length; i += 2) {
                if (needsCopy(headers[i], exchange)) {
                    String name = (String) headers[i - 1];
                    headers[i] = copier.get().take(headers[i], fresh -> message.setHeader(name, fresh));
                }
            }
            copyValues(variables, exchange, copier, Exchange::setVariable);
            copyValues(properties, exchange, copier, Exchange::setProperty);
        }
        if (message.hasTrait(MessageTrait.ATTACHMENTS)) {
            properties = new HashMap<>(properties);
            properties.put(Attachments.PROPERTY, Attachments.read(exchange, copier.get()));
        }
        if (maySpool(exchange)) {
            StreamReader.forEachSpooled(
                    new @Nullable Object[] {headers, variables, properties},
                    spooled -> copier.get().streams().read(spooled));
        }
        return new Surroundings(
                headers,
                variables,
                properties,
                weighing == null ? 0 : weighing.inherited(headers, variables, properties));
    }

    private interface Setter {
        void set(Exchange exchange, String name, @Nullable Object value);
    }

    private static void copyValues(
            Map<String, Object> named, Exchange exchange, Supplier<ValueCopier> copier, Setter senders) {
        if (!named.isEmpty()) {
            named.replaceAll((name, value) -> needsCopy(value, exchange)
                    ? copier.get().take(value, fresh -> senders.set(exchange, name, fresh))
                    : value);
        }
    }

    /**
     * Whether the sender could change the value after the send. A large one is shared all the same. It is mostly a table
     * that every message refers to, or the message that was split, of which each part would take the whole size again.
     */
    private static boolean needsCopy(@Nullable Object value, Exchange exchange) {
        ValueKind kind = ValueKind.of(value);
        if (kind == ValueKind.IMMUTABLE || kind == ValueKind.SHARED || kind.endsWithExchange()) {
            return false;
        }
        boolean isPart = exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) != null;
        return HeapSize.of(value) < (isPart ? SharedValues.MIN_BYTES : MAX_COPIED_BYTES);
    }

    /** Whether a value that is not copied may have a stream on disk inside it. */
    static boolean maySpool(Exchange exchange) {
        return exchange.getContext().getStreamCachingStrategy().isSpoolEnabled()
                || (exchange.hasVariables()
                        && exchange.getVariable(CollectedSet.VARIABLE) instanceof SetView earlier
                        && earlier.holdsResources());
    }

    private static Map<String, Object> variablesOf(
            Exchange exchange, Supplier<ValueCopier> copier, @Nullable Weighing weighing) {
        Map<String, Object> variables = new HashMap<>(exchange.getVariables());
        variables.remove(ErrorInfo.VARIABLE);
        if (variables.get(CollectedSet.VARIABLE) instanceof SetView earlier
                && earlier.goesRound(weighing == null ? "" : weighing.collector())) {
            variables.remove(CollectedSet.VARIABLE);
        }
        variables.replaceAll((name, value) ->
                ValueKind.of(value) == ValueKind.CACHE ? copier.get().streams().read(value) : value);
        return variables;
    }

    private static Map<String, Object> usersProperties(Exchange exchange) {
        Map<String, Object> kept = null;
        for (Map.Entry<String, Object> property : exchange.getProperties().entrySet()) {
            if (Snapshots.isUsers(property.getKey())) {
                kept = kept == null ? new HashMap<>(4) : kept;
                kept.put(property.getKey(), property.getValue());
            }
        }
        return kept == null ? Map.of() : kept;
    }
}
