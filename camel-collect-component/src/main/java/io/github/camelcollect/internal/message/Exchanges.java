package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** Puts what was kept of a message back on an exchange. */
public final class Exchanges {
    /** These describe the old body, or one attempt at delivering it. */
    private static final String[] STALE_HEADERS = {
        Exchange.CONTENT_LENGTH,
        Exchange.FILE_LENGTH,
        Exchange.REDELIVERED,
        Exchange.REDELIVERY_COUNTER,
        Exchange.REDELIVERY_MAX_COUNTER,
        Exchange.REDELIVERY_DELAY
    };

    private Exchanges() {}

    /** The message as it was sent. */
    public static void restore(Entry entry, Exchange exchange) {
        entry.forEachHeader(exchange.getMessage()::setHeader);
        restoreBody(entry, exchange);
        forEachProperty(entry, exchange::setProperty);
        entry.variables().forEach(exchange::setVariable);
        if (hasAttachments(entry)) {
            Attachments.write(List.of(entry), exchange.getMessage());
        }
    }

    /** The set with copies of its maps, lists and other values that a route could change. */
    public static ClosedSet withOwnValues(ClosedSet set, CamelContext context) {
        ValueCopier copier = new ValueCopier(new DefaultExchange(context), ReadOptions.COPYING);
        return set.with(set.entries().stream()
                .map(entry ->
                        entry.resources() == null && ValueKind.of(entry.value()).isCopied()
                                ? entry.as(entry.status(), copier.take(entry.value(), fresh -> {}), entry.details())
                                : entry)
                .toList());
    }

    public static void removeStale(Message message) {
        for (int i = 0; i < STALE_HEADERS.length && message.hasHeaders(); i++) {
            // To remove a header that is not there would still copy a map that several messages share.
            if (message.getHeaders().containsKey(STALE_HEADERS[i])) {
                message.removeHeader(STALE_HEADERS[i]);
            }
        }
    }

    /** Removes the headers that match, and all of the user's own properties. */
    public static void clear(Exchange exchange, Predicate<String> headers) {
        Message message = exchange.getMessage();
        if (message.hasHeaders()) {
            // The names are copied first, as the iterator of Camel 4.22's shared headers cannot remove safely.
            for (String name : message.getHeaders().keySet().toArray(String[]::new)) {
                if (headers.test(name)) {
                    message.removeHeader(name);
                }
            }
        }
        if (exchange.hasProperties()) {
            List.copyOf(exchange.getProperties().keySet()).stream()
                    .filter(Exchanges::isUsers)
                    .forEach(exchange::removeProperty);
        }
    }

    /** Frees something once the exchange is done, whether or not it failed. */
    public static void runAfter(Exchange exchange, Runnable release) {
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                release.run();
            }
        });
    }

    /** Sets a header of an outgoing message, unless it would no longer be true there. */
    public static void setHeader(Exchange exchange, String name, @Nullable Object value) {
        if (!isStale(name)) {
            exchange.getMessage().setHeader(name, value);
        }
    }

    public static void restoreBody(Entry entry, Exchange exchange) {
        if (entry.body() instanceof StreamCache spooled) {
            spooled.reset();
        }
        exchange.getMessage().setBody(entry.body());
        Object charset = entry.properties().get(Entry.CHARSET);
        if (charset != null) {
            exchange.setProperty(Exchange.CHARSET_NAME, charset);
        }
    }

    public static void forEachProperty(Entry entry, BiConsumer<String, Object> action) {
        if (!entry.properties().isEmpty()) {
            entry.properties().forEach((name, value) -> {
                if (isUsers(name)) {
                    action.accept(name, value);
                }
            });
        }
    }

    public static boolean hasAttachments(Entry entry) {
        return !entry.properties().isEmpty() && entry.properties().containsKey(Attachments.PROPERTY);
    }

    /** Camel's own properties say where an exchange is in its route, which means nothing on another. */
    static boolean isUsers(String property) {
        return !property.startsWith("Camel");
    }

    private static boolean isStale(String header) {
        for (String stale : STALE_HEADERS) {
            if (stale.equalsIgnoreCase(header)) {
                return true;
            }
        }
        return false;
    }
}
