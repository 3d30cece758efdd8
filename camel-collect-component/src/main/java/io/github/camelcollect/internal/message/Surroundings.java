package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.engine.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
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

    static Surroundings of(Exchange exchange, Supplier<ValueCopier> copier, @Nullable Weighing weighing) {
        Message message = exchange.getMessage();
        @Nullable
        Object[] headers = message.hasHeaders() ? Snapshot.pairsOf(message.getHeaders()) : Snapshot.EMPTY.headerPairs();
        Map<String, Object> variables = exchange.hasVariables() ? variablesOf(exchange, copier, weighing) : Map.of();
        Map<String, Object> properties = exchange.hasProperties() ? usersProperties(exchange) : Map.of();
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
