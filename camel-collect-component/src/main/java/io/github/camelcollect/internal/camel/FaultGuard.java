package io.github.camelcollect.internal.camel;

import io.github.camelcollect.CollectException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Channel;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.processor.errorhandler.ErrorHandlerSupport;
import org.apache.camel.spi.ErrorHandlerAware;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * Takes an exchange that comes with an exception to the route's error handler, past all its steps. The first step's
 * own handler will not do: a {@code doTry} has none, and under {@code noErrorHandler} the step would run.
 */
final class FaultGuard implements Hook.Around {

    private final Route route;
    private final Supplier<Collection<Channel>> steps;
    private volatile @Nullable AsyncProcessor handler;

    FaultGuard(Route route, Supplier<Collection<Channel>> steps) {
        this.route = route;
        this.steps = steps;
    }

    void start() {
        if (handler == null) {
            // Camel forgets how to make a route's error handler once the context has started, so this one is kept.
            handler = AsyncProcessorConverterHelper.convert(newHandler());
        }
        ServiceHelper.startService(handler);
        for (Processor onException : route.getOnExceptions()) {
            // Left on, the flag would make the routes that an unhandled onException calls skip their steps too.
            HookedRoute.rewrap(route, onException, List.of((exchange, callback, next) -> {
                if (exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT) instanceof CollectException) {
                    exchange.getExchangeExtension().setRedeliveryExhausted(false);
                }
                return next.process(exchange, callback);
            }));
        }
    }

    void stop() {
        ServiceHelper.stopService(handler);
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        if (exchange.getException() == null) {
            return next.process(exchange, callback);
        }
        // There is no step to try again.
        exchange.getExchangeExtension().setRedeliveryExhausted(true);
        return Objects.requireNonNull(handler).process(exchange, callback);
    }

    private Processor newHandler() {
        Processor nothing = exchange -> {};
        if (route.getErrorHandlerFactory() == null) {
            // A supervising controller adds its routes after the context has started.
            return likeThatOfAStep(nothing);
        }
        Processor ofRoute;
        try {
            ofRoute = route.getCamelContext().getCamelContextExtension().createErrorHandler(route, nothing);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeCamelException(e);
        }
        // transacted() makes its transaction the route's error handler, while the steps keep the one asked for.
        return ofRoute instanceof ErrorHandlerSupport made && made.supportTransacted()
                ? likeThatOfAStep(nothing)
                : ofRoute;
    }

    private Processor likeThatOfAStep(Processor nothing) {
        return steps.get().stream()
                .flatMap(channel -> channel.getNextProcessor() instanceof ErrorHandlerAware fanOut
                        ? Stream.of(channel.getErrorHandler(), fanOut.getErrorHandler())
                        : Stream.of(channel.getErrorHandler()))
                .<Processor>mapMulti((ofStep, found) -> {
                    if (ofStep instanceof ErrorHandlerSupport asked && !asked.supportTransacted()) {
                        found.accept(asked.clone(nothing));
                    }
                })
                .findFirst()
                .orElse(nothing);
    }
}
