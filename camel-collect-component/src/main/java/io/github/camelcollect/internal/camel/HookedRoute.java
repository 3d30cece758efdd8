package io.github.camelcollect.internal.camel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.camel.Channel;
import org.apache.camel.EndpointAware;
import org.apache.camel.Exchange;
import org.apache.camel.Navigate;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.impl.engine.CamelInternalProcessor;
import org.apache.camel.processor.MulticastProcessor;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.WireTapProcessor;
import org.apache.camel.spi.ErrorHandlerRedeliveryCustomizer;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.apache.camel.spi.InternalProcessor;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.apache.camel.util.ReflectionHelper;
import org.jspecify.annotations.Nullable;

/**
 * A running route, and the hooks in it.
 *
 * <p>Camel builds each step as {@code channel -> error handler -> processor}. A hook around the step replaces what the
 * channel delegates to, and one around each attempt what the error handler does. Both are a single write, so they are
 * safe while exchanges flow.
 */
public final class HookedRoute {

    private final Route route;
    private final FaultGuard faultGuard;
    private boolean hooked;

    public HookedRoute(Route route) {
        this.route = route;
        faultGuard = new FaultGuard(route, () -> channels().values());
    }

    public Route route() {
        return route;
    }

    /** Puts these hooks in place of the route's present ones. */
    public void install(RouteHooks hooks) {
        if (hooks.isEmpty() && !hooked) {
            return;
        }
        hooked = !hooks.isEmpty();
        Map<String, Channel> channels = channels();
        for (String stepId : hooks.required) {
            if (!channels.containsKey(stepId)) {
                throw CamelVersion.unsupported(route, "does not expose step '" + stepId + "'");
            }
        }
        channels.forEach((stepId, channel) -> {
            List<Hook.Around> outside = new ArrayList<>(hooks.outside.getOrDefault(stepId, List.of()));
            Hook.Around ifIntercepted = hooks.ifIntercepted.get(stepId);
            if (ifIntercepted != null && isIntercepted(channel)) {
                outside.add(ifIntercepted);
            }
            List<Hook.Around> inside = hooks.inside.getOrDefault(stepId, List.of());
            if (channel.getErrorHandler() instanceof ErrorHandlerRedeliveryCustomizer handler) {
                handler.changeOutput(Hook.rewrap(handler.getOutput(), inside));
            } else {
                outside.addAll(inside);
            }
            rewrap(route, channel, outside);
        });
        rewrap(route, route.getProcessor(), hooks.entry);
    }

    /** See {@link FaultGuard}. */
    public Hook.Around faultGuard() {
        faultGuard.start();
        return faultGuard;
    }

    /** Gives each of these fan-outs a {@link PositionGuard}, unless it has one. The value says whether it is a split. */
    public void guardPositions(Map<String, Boolean> fanOuts, BooleanSupplier restores) {
        Map<String, Channel> channels = fanOuts.isEmpty() ? Map.of() : channels();
        fanOuts.forEach((stepId, split) -> {
            if (channels.get(stepId) instanceof InternalProcessor channel
                    && channel.getAdvice(PositionGuard.class) == null) {
                channel.addAdvice(new PositionGuard(split, restores));
            }
        });
    }

    /** Hooks the steps after an {@code aggregate} as a whole. */
    public void hookAggregateOutput(String stepId, Hook.Around hook) {
        Channel aggregate = channels().get(stepId);
        if (aggregate != null
                && aggregate.getNextProcessor() instanceof Navigate<?> step
                && step.next().get(0) instanceof Processor output) {
            rewrap(route, output, List.of(hook));
        }
    }

    /** If this step is a wire tap, shows each of its copies to the processor before the copy leaves its thread. */
    public void prepareTappedCopies(String stepId, Processor processor) {
        Channel channel = channels().get(stepId);
        if (channel != null
                && channel.getNextProcessor() instanceof WireTapProcessor tap
                && !(tap.getOnPrepare() instanceof AfterOwn)) {
            tap.setOnPrepare(new AfterOwn(tap.getOnPrepare(), processor));
        }
    }

    /** The same for a recipient list. Once started, it has passed its {@code onPrepare} on to a processor with no setter. */
    public void prepareCopies(String stepId, Processor processor) {
        Channel channel = channels().get(stepId);
        for (Processor part : channel == null ? List.<Processor>of() : processorsIn(List.of(channel))) {
            if (part instanceof RecipientList list && !(list.getOnPrepare() instanceof AfterOwn)) {
                list.setOnPrepare(new AfterOwn(list.getOnPrepare(), processor));
                try {
                    Object started = ReflectionHelper.getField(
                            RecipientList.class.getDeclaredField("recipientListProcessor"), list);
                    if (started != null) {
                        ReflectionHelper.setField(
                                MulticastProcessor.class.getDeclaredField("onPrepare"), started, list.getOnPrepare());
                    }
                } catch (NoSuchFieldException e) {
                    throw CamelVersion.unsupported(
                            route, "does not show the copies of recipient list '" + stepId + "'");
                }
            }
        }
    }

    private record AfterOwn(@Nullable Processor own, Processor ours) implements Processor {
        @Override
        public void process(Exchange copy) throws Exception {
            if (own != null) {
                own.process(copy);
            }
            ours.process(copy);
        }
    }

    public void stop() {
        faultGuard.stop();
    }

    static void rewrap(Route route, Processor holder, List<Hook.Around> hooks) {
        if (!(holder instanceof DelegateAsyncProcessor delegating)) {
            throw CamelVersion.unsupported(
                    route, "builds routes from " + holder.getClass().getName());
        }
        Processor current = delegating.getProcessor();
        if (current != null) {
            delegating.setProcessor(Hook.rewrap(current, hooks));
        }
    }

    private boolean isIntercepted(Channel channel) {
        return !route.getInterceptStrategies().isEmpty()
                || !route.getCamelContext()
                        .getCamelContextExtension()
                        .getInterceptStrategies()
                        .isEmpty()
                || (channel.getNextProcessor() instanceof EndpointAware send
                        && send.getEndpoint() instanceof InterceptSendToEndpoint);
    }

    /** Every step of the route outside its error handlers, by its id in the model. */
    private Map<String, Channel> channels() {
        Map<String, Channel> channels = new HashMap<>();
        List<Processor> roots = new ArrayList<>(route.getOnCompletions());
        roots.add(route.getProcessor());
        for (Processor processor : processorsIn(roots)) {
            if (processor instanceof Channel channel) {
                channels.putIfAbsent(stepIdOf(channel), channel);
            }
        }
        return channels;
    }

    /** These processors and all inside them, the outer ones first. */
    private static List<Processor> processorsIn(List<Processor> roots) {
        List<Processor> found = new ArrayList<>(roots);
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int i = 0; i < found.size(); i++) {
            if (found.get(i) instanceof Navigate<?> parent && parent.hasNext()) {
                parent.next().stream()
                        .filter(child -> child instanceof Processor && seen.add(child))
                        .forEach(child -> found.add((Processor) child));
            }
        }
        return found;
    }

    /** A channel does not give away its step, but it writes the step's id on each exchange that passes. */
    private String stepIdOf(Channel channel) {
        CamelInternalProcessor.NodeHistoryAdvice history = channel instanceof InternalProcessor internal
                ? internal.getAdvice(CamelInternalProcessor.NodeHistoryAdvice.class)
                : null;
        if (history == null) {
            throw CamelVersion.unsupported(route, "does not record the step that an exchange is at");
        }
        Exchange probe = new DefaultExchange(route.getCamelContext());
        try {
            history.before(probe);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeCamelException(e);
        }
        return String.valueOf(probe.getExchangeExtension().getHistoryNodeId());
    }
}
