package io.github.camelcollect.internal.strategy;

import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** What an exchange says of errors, before shareUnitOfWork copies a branch's over it. onFail decides on those. */
record ErrorState(
        @Nullable Boolean handled,
        boolean failureHandled,
        @Nullable Object caught,
        @Nullable Object endpoint,
        @Nullable Object route) {

    static final ErrorState NONE = new ErrorState(null, false, null, null, null);

    static ErrorState of(Exchange exchange) {
        return new ErrorState(
                exchange.getExchangeExtension().getErrorHandlerHandled(),
                exchange.getExchangeExtension().isFailureHandled(),
                exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT),
                exchange.getProperty(ExchangePropertyKey.FAILURE_ENDPOINT),
                exchange.getProperty(ExchangePropertyKey.FAILURE_ROUTE_ID));
    }

    void restore(Exchange exchange) {
        if (exchange.getException() == null && equals(of(exchange))) {
            return;
        }
        exchange.setException(null);
        exchange.getExchangeExtension().setErrorHandlerHandled(handled);
        exchange.getExchangeExtension().setFailureHandled(failureHandled);
        restore(exchange, ExchangePropertyKey.EXCEPTION_CAUGHT, caught);
        restore(exchange, ExchangePropertyKey.FAILURE_ENDPOINT, endpoint);
        restore(exchange, ExchangePropertyKey.FAILURE_ROUTE_ID, route);
    }

    private static void restore(Exchange exchange, ExchangePropertyKey key, @Nullable Object value) {
        if (value == null) {
            exchange.removeProperty(key);
        } else {
            exchange.setProperty(key, value);
        }
    }
}
