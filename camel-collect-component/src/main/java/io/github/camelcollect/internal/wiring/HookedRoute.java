package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.CollectException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Channel;
import org.apache.camel.EndpointAware;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Navigate;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.impl.engine.CamelInternalProcessor;
import org.apache.camel.processor.errorhandler.ErrorHandlerSupport;
import org.apache.camel.spi.ErrorHandlerAware;
import org.apache.camel.spi.ErrorHandlerRedeliveryCustomizer;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.apache.camel.spi.InternalProcessor;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** A running route, and the hooks in it. */
final class HookedRoute {
    final Route route;

    private @Nullable Processor faultHandler;
    private boolean hooked;

    HookedRoute(Route route) {
        this.route = route;
    }

    /** Puts these hooks in place of the route's present ones. */
    void install(HookPlanner hooks, boolean consumesCollector) {
        if (hooks.isEmpty() && !consumesCollector && !hooked) {
            return;
        }
        hooked = !hooks.isEmpty();
        Map<String, Channel> channels = channels();
        for (String stepId : hooks.essential) {
            if (!channels.containsKey(stepId)) {
                throw unsupported("does not expose step '" + stepId + "'");
            }
        }
        if (hooks.watchesQueues) {
            QueueWatch.install(route.getCamelContext());
        }
        channels.forEach((stepId, channel) -> {
            List<Hook.Around> outside = new ArrayList<>(hooks.outside.getOrDefault(stepId, List.of()));
            Send wire = hooks.wires.get(stepId);
            if (wire != null && (wire.tagged() || isIntercepted(channel))) {
                outside.add(wire.tagging());
            }
            List<Hook.Around> inside = hooks.inside.getOrDefault(stepId, List.of());
            if (channel.getErrorHandler() instanceof ErrorHandlerRedeliveryCustomizer handler) {
                handler.changeOutput(Hook.rewrap(handler.getOutput(), inside));
            } else {
                outside.addAll(inside);
            }
            rewrap(channel, outside);
        });
        List<Hook.Around> entry = new ArrayList<>(hooks.entry);
        if (consumesCollector) {
            entry.add(HookedRoute::keepFailed);
            entry.add(faultGuard());
        }
        rewrap(route.getProcessor(), entry);
    }

    /** An interceptor's own steps wipe out Camel's note of the step that they intercept. */
    private boolean isIntercepted(Channel channel) {
        return !route.getInterceptStrategies().isEmpty()
                || !route.getCamelContext()
                        .getCamelContextExtension()
                        .getInterceptStrategies()
                        .isEmpty()
                || (channel.getNextProcessor() instanceof EndpointAware send
                        && send.getEndpoint() instanceof InterceptSendToEndpoint);
    }

    void stop() {
        ServiceHelper.stopService(faultHandler);
    }

    /**
     * Takes an exchange that comes with an exception to the route's error handler, past all its steps. The first step's
     * own handler will not do: a {@code doTry} has none, and under {@code noErrorHandler} the step would run.
     */
    Hook.Around faultGuard() {
        if (faultHandler == null) {
            // Camel forgets how to make a route's error handler once the context has started, so this one is kept.
            faultHandler = newFaultHandler();
        }
        ServiceHelper.startService(faultHandler);
        for (Processor onException : route.getOnExceptions()) {
            // Left on, the flag would make the routes that an unhandled onException calls skip their steps too.
            rewrap(onException, List.of((exchange, callback, next) -> {
                if (exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT) instanceof CollectException) {
                    exchange.getExchangeExtension().setRedeliveryExhausted(false);
                }
                return next.process(exchange, callback);
            }));
        }
        AsyncProcessor handler = AsyncProcessorConverterHelper.convert(faultHandler);
        return (exchange, callback, next) -> {
            if (exchange.getException() == null) {
                return next.process(exchange, callback);
            }
            // There is no step to try again.
            exchange.getExchangeExtension().setRedeliveryExhausted(true);
            return handler.process(exchange, callback);
        };
    }

    /** After {@code continued(true)} a raised set has nothing to continue with, and still counts as failed further on. */
    private static boolean keepFailed(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        if (exchange.getException() == null) {
            return next.process(exchange, callback);
        }
        return next.process(exchange, Hook.before(callback, () -> {
            if (!Failure.befell(exchange)) {
                exchange.getExchangeExtension().setErrorHandlerHandled(true);
            }
        }));
    }

    private Processor newFaultHandler() {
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
        if (!(ofRoute instanceof ErrorHandlerSupport handler && handler.supportTransacted())) {
            return ofRoute;
        }
        // transacted() makes its transaction the route's error handler, while the steps keep the one that was asked
        // for.
        return likeThatOfAStep(nothing);
    }

    private Processor likeThatOfAStep(Processor nothing) {
        return channels().values().stream()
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

    void rewrap(Processor holder, List<Hook.Around> hooks) {
        if (!(holder instanceof DelegateAsyncProcessor delegating)) {
            throw unsupported("builds routes from " + holder.getClass().getName());
        }
        Processor current = delegating.getProcessor();
        if (current != null) {
            delegating.setProcessor(Hook.rewrap(current, hooks));
        }
    }

    /** Every step of the route outside its error handlers, by its id in the model. */
    Map<String, Channel> channels() {
        Map<String, Channel> channels = new HashMap<>();
        Set<Processor> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Processor> toVisit = new ArrayDeque<>(route.getOnCompletions());
        toVisit.add(route.getProcessor());
        while (!toVisit.isEmpty()) {
            Processor processor = toVisit.remove();
            if (!seen.add(processor)) {
                continue;
            }
            if (processor instanceof Channel channel) {
                channels.putIfAbsent(stepIdOf(channel), channel);
            }
            if (processor instanceof Navigate<?> parent && parent.hasNext()) {
                parent.next().stream()
                        .filter(Processor.class::isInstance)
                        .forEach(child -> toVisit.add((Processor) child));
            }
        }
        return channels;
    }

    /** A channel does not give away its step, but it writes the step's id on each exchange that passes. */
    private String stepIdOf(Channel channel) {
        CamelInternalProcessor.NodeHistoryAdvice history = channel instanceof InternalProcessor internal
                ? internal.getAdvice(CamelInternalProcessor.NodeHistoryAdvice.class)
                : null;
        if (history == null) {
            throw unsupported("does not record the step that an exchange is at");
        }
        Exchange probe = new DefaultExchange(route.getCamelContext());
        try {
            history.before(probe);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeCamelException(e);
        }
        return String.valueOf(probe.getExchangeExtension().getHistoryNodeId());
    }

    private IllegalStateException unsupported(String what) {
        return new IllegalStateException("collect: cannot follow the messages of route '" + route.getId()
                + "', because Camel " + route.getCamelContext().getVersion() + " " + what
                + ". Use Camel 4.18 or 4.22, with its standard routing engine.");
    }
}
