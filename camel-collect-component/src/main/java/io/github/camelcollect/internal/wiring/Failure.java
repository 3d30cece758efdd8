package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.message.ErrorInfo;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.support.ExchangeHelper;
import org.jspecify.annotations.Nullable;

/**
 * How a branch failed.
 *
 * @param exchange a copy of the exchange as it failed, or null if it was not kept
 * @param reportedTo the collector to which an error handler sent that exchange, to speak for itself
 */
public record Failure(
        @Nullable Throwable cause,
        @Nullable Exchange exchange,
        @Nullable TrackingListener reportedTo) {

    /** Whether the exchange has ended in an error, handled or not. */
    static boolean befell(Exchange exchange) {
        return exchange.getException() != null
                || Objects.equals(exchange.getExchangeExtension().getErrorHandlerHandled(), true)
                || exchange.isRollbackOnly()
                || exchange.isRollbackOnlyLast();
    }

    /** Whether no error handler further out will try the exchange again. */
    static boolean isFinal(Exchange exchange) {
        return exchange.getException() == null
                || ExchangeHelper.isFailureHandled(exchange)
                || exchange.getExchangeExtension().isRedeliveryExhausted();
    }

    /** For a branch whose exchange Camel's pool took back while it was still running. */
    static Failure recycled() {
        return new Failure(
                new CollectException("its multicast timed out or stopped, and Camel recycled its pooled exchange"),
                null,
                null);
    }

    /** Lets go of a report that fills no slot. */
    void discard() {
        if (reportedTo != null && exchange != null) {
            reportedTo.discardReport(exchange);
        }
    }

    static Failure of(Exchange exchange, @Nullable TrackingListener reportedTo) {
        return new Failure(ErrorInfo.causeOf(exchange), exchange.copy(), reportedTo);
    }
}
