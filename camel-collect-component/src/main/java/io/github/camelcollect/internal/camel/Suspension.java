package io.github.camelcollect.internal.camel;

import io.github.camelcollect.CollectException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Ordered;
import org.apache.camel.spi.UnitOfWork;
import org.jspecify.annotations.Nullable;

/** Has an exchange wait for a collector's route, which may be running on another thread. */
public final class Suspension {
    private Suspension() {}

    /**
     * Lets the exchange go on once the outcome is known, and fails it with that outcome unless it has failed already. It holds no
     * thread meanwhile.
     *
     * <p>An exchange in a transaction must stay on its thread, and may hold a lock that the collector's route needs. So it goes on at
     * once, and the wait comes at the very end of its unit of work. By then {@code transacted()} has committed, and the consumer has
     * yet to acknowledge.
     */
    public static void resumeAfter(
            CompletableFuture<@Nullable Exception> outcome, Exchange exchange, AsyncCallback callback) {
        resume(() -> outcome, Ordered.HIGHEST, exchange, callback);
    }

    /** The same, for an outcome that is asked for only after any other wait that was put off to the end of the unit of work. */
    public static void resumeLast(
            Supplier<CompletableFuture<@Nullable Exception>> outcome, Exchange exchange, AsyncCallback callback) {
        resume(outcome, Ordered.HIGHEST + 1, exchange, callback);
    }

    private static void resume(
            Supplier<CompletableFuture<@Nullable Exception>> outcome,
            int order,
            Exchange exchange,
            AsyncCallback callback) {
        // The copies of a split or a multicast end inside the transaction too. Camel gives them their origin's unit of
        // work.
        UnitOfWork work =
                exchange.getProperty(ExchangePropertyKey.STREAM_CACHE_UNIT_OF_WORK) instanceof UnitOfWork origin
                        ? origin
                        : exchange.getUnitOfWork();
        if (work != null && Transactions.isActive(exchange.isTransacted())) {
            work.addSynchronization(Completions.notHandedOver(order, ended -> fail(ended, await(outcome.get()))));
            callback.done(false);
            return;
        }
        var unused = outcome.get().thenAccept(failure -> {
            fail(exchange, failure);
            callback.done(false);
        });
    }

    private static @Nullable Exception await(CompletableFuture<@Nullable Exception> outcome) {
        try {
            return outcome.get();
        } catch (InterruptedException | ExecutionException e) {
            Thread.currentThread().interrupt();
            return new CollectException("The wait for the collector's route was interrupted.", e);
        }
    }

    private static void fail(Exchange exchange, @Nullable Exception failure) {
        if (failure != null && exchange.getException() == null) {
            exchange.setException(failure);
            // The collector's route has had its redeliveries. More here would run every part of a split again.
            exchange.getExchangeExtension().setRedeliveryExhausted(true);
        }
    }
}
