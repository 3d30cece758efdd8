package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.Snapshot;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/** Puts what was kept of a message back on an exchange. */
public final class Snapshots {
    /** These describe the old body, or one attempt at delivering it. */
    private static final String[] STALE_HEADERS = {
        Exchange.CONTENT_LENGTH,
        Exchange.FILE_LENGTH,
        Exchange.REDELIVERED,
        Exchange.REDELIVERY_COUNTER,
        Exchange.REDELIVERY_MAX_COUNTER,
        Exchange.REDELIVERY_DELAY
    };

    private Snapshots() {}

    /** The message as it was sent. */
    public static void restore(Snapshot snapshot, Exchange exchange) {
        snapshot.forEachHeader(exchange.getMessage()::setHeader);
        restoreBodyAndProperties(snapshot, exchange);
        snapshot.variables().forEach(exchange::setVariable);
    }

    /** The message as the start of an outgoing one: without its variables, or headers that would no longer be true. */
    public static void restoreForSet(Snapshot snapshot, Exchange exchange) {
        Message message = exchange.getMessage();
        snapshot.forEachHeader((name, value) -> {
            if (!isStale(name)) {
                message.setHeader(name, value);
            }
        });
        restoreBodyAndProperties(snapshot, exchange);
    }

    public static void removeStale(Message message) {
        removeHeaders(message, Snapshots::isStale);
    }

    /** The names are copied first, as the iterator of Camel 4.22's shared headers cannot remove safely. */
    public static void removeHeaders(Message message, Predicate<String> unwanted) {
        if (message.hasHeaders()) {
            for (String name : message.getHeaders().keySet().toArray(String[]::new)) {
                if (unwanted.test(name)) {
                    message.removeHeader(name);
                }
            }
        }
    }

    /** Like {@link #restoreForSet}, onto an exchange without stale headers that mostly has the very same ones. */
    public static void layOver(Snapshot snapshot, Exchange exchange) {
        if (hasHeadersOf(snapshot, exchange.getMessage())) {
            restoreBodyAndProperties(snapshot, exchange);
        } else {
            restoreForSet(snapshot, exchange);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean hasHeadersOf(Snapshot snapshot, Message message) {
        @Nullable Object[] pairs = snapshot.headerPairs();
        if (pairs.length == 0 || pairs.length != 2 * message.getHeaders().size()) {
            return pairs.length == 0;
        }
        int next = 0;
        for (Map.Entry<String, Object> header : message.getHeaders().entrySet()) {
            if (header.getKey() != pairs[next++] || header.getValue() != pairs[next++]) {
                return false;
            }
        }
        return true;
    }

    public static boolean isStale(String header) {
        for (String stale : STALE_HEADERS) {
            if (stale.equalsIgnoreCase(header)) {
                return true;
            }
        }
        return false;
    }

    private static void restoreBodyAndProperties(Snapshot snapshot, Exchange exchange) {
        if (snapshot.body() instanceof StreamCache spooled) {
            spooled.reset();
        }
        exchange.getMessage().setBody(snapshot.body());
        if (!snapshot.properties().isEmpty()) {
            snapshot.properties().forEach(exchange::setProperty);
        }
    }
}
