package io.github.camelcollect.internal.camel;

import io.github.camelcollect.CollectException;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.support.ExchangeHelper;

/** The one answer to whether, and how finally, an exchange has failed. */
public final class Failures {

    private Failures() {}

    /** Whether the exchange has ended in an error, handled or not. */
    public static boolean hasFailed(Exchange exchange) {
        return isUnhandled(exchange)
                || Objects.equals(exchange.getExchangeExtension().getErrorHandlerHandled(), true);
    }

    /** Whether the error goes back to the exchange's source, which may then deliver the message again. */
    public static boolean isUnhandled(Exchange exchange) {
        return exchange.getException() != null || exchange.isRollbackOnly() || exchange.isRollbackOnlyLast();
    }

    /** Tells of such an error, which need not be an exception on the exchange. */
    public static void ifUnhandled(Exchange exchange, Consumer<Exception> action) {
        if (isUnhandled(exchange)) {
            action.accept(Objects.requireNonNullElseGet(
                    exchange.getException(), () -> new CollectException("its route marked it for rollback")));
        }
    }

    /** Whether an error handler further out has yet to see the exception, and may try the exchange again. */
    public static boolean mayBeRetried(Exchange exchange) {
        return exchange.getException() != null
                && !ExchangeHelper.isFailureHandled(exchange)
                && !exchange.getExchangeExtension().isRedeliveryExhausted();
    }

    /** Whether an error handler is sending the exchange, as a redelivery or from {@code onException}. */
    public static boolean isTriedAgain(Exchange exchange) {
        return isInErrorHandler(exchange)
                || (exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT) != null
                        && ExchangeHelper.isRedelivered(exchange));
    }

    /** Whether the exchange is in an {@code onException} block or on its way to a dead letter channel, and not just past a {@code doCatch}. */
    public static boolean isInErrorHandler(Exchange exchange) {
        return exchange.getProperty(ExchangePropertyKey.FATAL_FALLBACK_ERROR_HANDLER) instanceof Deque<?> handlers
                && !handlers.isEmpty();
    }

    /** Whether the exchange's last circuit breaker was open and had no fallback. Camel then goes on as if the call had been made. */
    public static boolean wasRejectedByBreaker(Exchange exchange) {
        return hasBreakerGivenUp(exchange)
                && Objects.equals(
                        exchange.getProperty(ExchangePropertyKey.CIRCUIT_BREAKER_RESPONSE_SHORT_CIRCUITED), true)
                && !Objects.equals(
                        exchange.getProperty(ExchangePropertyKey.CIRCUIT_BREAKER_RESPONSE_FROM_FALLBACK), true);
    }

    public static CollectException breakerRejection() {
        return new CollectException("its circuit breaker is open, and has no fallback");
    }

    /** Whether the steps in the exchange's last circuit breaker failed, timed out or never ran. */
    public static boolean hasBreakerGivenUp(Exchange exchange) {
        return Objects.equals(
                exchange.getProperty(ExchangePropertyKey.CIRCUIT_BREAKER_RESPONSE_SUCCESSFUL_EXECUTION), false);
    }
}
