package io.github.camelcollect.internal.camel;

import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/** Tells the collector when one of its sets has entered the transaction that is to remove it. The hooks find this on the exchange. */
public final class TransactionStart implements SafeCopyProperty {
    private static final String KEY = "CamelCollectTransactionStart";

    private final Exchange exchange;
    private final String routeId;
    private final Runnable listener;

    /** An earlier step may call the same transacted route, and that transaction must leave the set alone. */
    private volatile boolean isDue;

    private TransactionStart(Exchange exchange, String routeId, Runnable listener) {
        this.exchange = exchange;
        this.routeId = routeId;
        this.listener = listener;
        isDue = routeId.equals(exchange.getFromRouteId());
    }

    /** The listener runs inside the transaction of this route, which is the collector's own or the one that its last step calls. */
    public static void listen(Exchange exchange, String routeId, Runnable listener) {
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, new TransactionStart(exchange, routeId, listener));
    }

    /** The hook for the first step inside a route's {@code transacted()}. */
    public static Hook.Around atFirstStepOf(String routeId) {
        return (exchange, callback, next) -> {
            TransactionStart start = on(exchange);
            try {
                if (start != null && start.isDue && start.routeId.equals(routeId)) {
                    start.listener.run();
                }
            } catch (RuntimeException e) {
                exchange.setException(e);
                callback.done(true);
                return true;
            }
            return next.process(exchange, callback);
        };
    }

    /** The hook for the last step of a collector's route, which calls the transacted one. */
    public static boolean atLastCall(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        TransactionStart start = on(exchange);
        if (start == null) {
            return next.process(exchange, callback);
        }
        start.isDue = true;
        return next.process(exchange, Hook.before(callback, () -> start.isDue = false));
    }

    /** Null for a copy, such as that of a wire tap. */
    private static @Nullable TransactionStart on(Exchange exchange) {
        TransactionStart start = exchange.getExchangeExtension().getSafeCopyProperty(KEY, TransactionStart.class);
        return start != null && start.exchange == exchange ? start : null;
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }
}
