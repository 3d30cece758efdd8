package io.github.camelcollect.internal.camel;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.spi.CamelInternalProcessorAdvice;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a branch's own position through a fan-out inside that branch. Camel copies the inner fan-out's last position
 * over it, and the outer one could then not put its branches in order.
 *
 * @param restores whether any strategy in the context goes by these positions
 */
public record PositionGuard(boolean split, BooleanSupplier restores)
        implements CamelInternalProcessorAdvice<@Nullable Object[]> {
    /** The indexes of the parts around the innermost split, while an exchange is in a nested one. */
    private static final String PATH = "CamelCollectSplitPath";

    private static final List<ExchangePropertyKey> OF_SPLIT =
            List.of(ExchangePropertyKey.SPLIT_INDEX, ExchangePropertyKey.SPLIT_COMPLETE);
    private static final List<ExchangePropertyKey> OF_MULTICAST = List.of(
            ExchangePropertyKey.MULTICAST_INDEX,
            ExchangePropertyKey.MULTICAST_COMPLETE,
            ExchangePropertyKey.RECIPIENT_LIST_ENDPOINT);

    public static String pathAround(Exchange exchange) {
        return exchange.getProperty(PATH) instanceof String path ? path : "";
    }

    public static String pathOf(Exchange exchange) {
        Object index = exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX);
        if (index == null) {
            return "";
        }
        String around = pathAround(exchange);
        return around.isEmpty() ? index.toString() : around + "." + index;
    }

    @Override
    public @Nullable Object @Nullable [] before(Exchange exchange) {
        List<ExchangePropertyKey> keys = keys();
        if (exchange.getProperty(keys.get(0)) == null
                || exchange.getProperty(ExchangePropertyKey.CORRELATION_ID) == null) {
            return null;
        }
        @Nullable Object[] saved = new Object[keys.size() + 1];
        for (int i = 0; i < keys.size(); i++) {
            saved[i] = exchange.getProperty(keys.get(i));
        }
        if (split) {
            saved[keys.size()] = exchange.getProperty(PATH);
            exchange.setProperty(PATH, pathOf(exchange));
        }
        return saved;
    }

    @Override
    public void after(Exchange exchange, @Nullable Object @Nullable [] saved) {
        if (saved == null) {
            return;
        }
        List<ExchangePropertyKey> keys = keys();
        if (split) {
            exchange.setProperty(PATH, saved[keys.size()]);
        }
        for (int i = 0; i < keys.size() && restores.getAsBoolean(); i++) {
            if (saved[i] != null) {
                exchange.setProperty(keys.get(i), saved[i]);
            }
        }
    }

    private List<ExchangePropertyKey> keys() {
        return split ? OF_SPLIT : OF_MULTICAST;
    }
}
