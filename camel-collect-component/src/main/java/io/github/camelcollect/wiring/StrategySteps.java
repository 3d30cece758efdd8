package io.github.camelcollect.wiring;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.model.AggregationStrategyAwareDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.spi.InternalProcessor;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/** The steps of one context that use a strategy of this library. They are read as each route is added. */
public final class StrategySteps extends LifecycleStrategySupport {
    private final List<Use> uses = new CopyOnWriteArrayList<>();
    private final Map<String, List<Use>> byStepId = new ConcurrentHashMap<>();
    private volatile boolean positionsMatter;

    /** A strategy of this library. */
    public interface User {
        /** Throws {@link IllegalArgumentException} if the strategy's options do not fit the step. */
        void checkUse(StrategyStep step);
    }

    private record Use(
            HookedRoute hooked, StrategyStep step, @Nullable Object strategy) {}

    /** How a step names its strategy. */
    private record Choice(@Nullable Object bean, @Nullable String reference) {}

    private StrategySteps() {}

    public static synchronized StrategySteps of(CamelContext context) {
        for (Object listener : context.getLifecycleStrategies()) {
            if (listener instanceof StrategySteps steps) {
                return steps;
            }
        }
        StrategySteps steps = new StrategySteps();
        context.addLifecycleStrategy(steps);
        return steps;
    }

    /** The indexes of the split parts that enclose the fan-out that this exchange is at, as in {@code 1.0}. */
    public static String pathOf(Exchange input, StrategyStep step) {
        return step.kind() == StrategyStep.Kind.SPLIT ? PositionGuard.pathAround(input) : PositionGuard.pathOf(input);
    }

    /** The step at which this exchange waits for its branches. */
    public StrategyStep stepOf(Exchange input, User strategy) {
        String stepId = input.getExchangeExtension().getHistoryNodeId();
        List<Use> named = stepId == null ? null : byStepId.get(stepId);
        if (named != null && named.size() == 1) {
            return named.get(0).step();
        }
        // Routes from one template share their steps' ids, and an interceptor wipes the id out.
        Route route = ExchangeHelper.getRoute(input);
        List<Use> found = (named == null ? uses : named)
                .stream()
                        .filter(use -> use.hooked().route == route && use.step().kind() != StrategyStep.Kind.AGGREGATE)
                        .filter(use -> use.strategy() == null || use.strategy() == strategy)
                        .toList();
        return found.size() == 1 ? found.get(0).step() : StrategyStep.UNKNOWN;
    }

    @Override
    public synchronized void onRoutesAdd(Collection<Route> routes) {
        for (Route route : routes) {
            if (route.getRoute() instanceof RouteDefinition model) {
                forget(route);
                read(new HookedRoute(route), model);
            }
        }
    }

    @Override
    public synchronized void onRoutesRemove(Collection<Route> routes) {
        routes.forEach(this::forget);
    }

    private void read(HookedRoute hooked, RouteDefinition model) {
        List<ProcessorDefinition<?>> steps = model.getOutputs().stream()
                .flatMap(StrategySteps::walk)
                .filter(step -> choiceOf(step) != null)
                .toList();
        Map<String, ?> channels = steps.isEmpty() ? Map.of() : hooked.channels();
        for (ProcessorDefinition<?> step : steps) {
            boolean split = step instanceof SplitDefinition;
            if ((split || step instanceof MulticastDefinition || step instanceof RecipientListDefinition)
                    && channels.get(step.getId()) instanceof InternalProcessor channel
                    && channel.getAdvice(PositionGuard.class) == null) {
                channel.addAdvice(new PositionGuard(split, () -> positionsMatter));
            }
            note(hooked, step, Objects.requireNonNull(choiceOf(step)));
        }
    }

    private static @Nullable Choice choiceOf(ProcessorDefinition<?> step) {
        if (step instanceof MulticastDefinition multicast) {
            return new Choice(multicast.getAggregationStrategyBean(), multicast.getAggregationStrategy());
        } else if (step instanceof SplitDefinition split) {
            return new Choice(split.getAggregationStrategyBean(), split.getAggregationStrategy());
        } else if (step instanceof RecipientListDefinition<?> list) {
            return new Choice(list.getAggregationStrategyBean(), list.getAggregationStrategy());
        }
        return step instanceof AggregationStrategyAwareDefinition<?> other
                ? new Choice(other.getAggregationStrategyBean(), other.getAggregationStrategyRef())
                : null;
    }

    private void note(HookedRoute hooked, ProcessorDefinition<?> definition, Choice choice) {
        Object strategy = choice.bean();
        String reference = choice.reference();
        if (strategy == null && reference != null) {
            strategy =
                    hooked.route.getCamelContext().getRegistry().lookupByName(reference.replaceFirst("^#(bean:)?", ""));
        }
        // A strategy that is not in the registry, such as a template's own bean, may be ours as well.
        if (!(strategy instanceof User) && (strategy != null || reference == null)) {
            return;
        }
        StrategyStep step = StrategyStep.read(hooked, definition);
        if (strategy instanceof User user) {
            try {
                user.checkUse(step);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "Route '" + hooked.route.getId() + "', step '" + step.name() + "': " + e.getMessage(), e);
            }
        }
        positionsMatter |= step.isUnordered() || step.kind() == StrategyStep.Kind.RECIPIENT_LIST;
        Use use = new Use(hooked, step, strategy);
        uses.add(use);
        index(step.name());
    }

    private void forget(Route route) {
        for (Use use : List.copyOf(uses)) {
            if (use.hooked().route == route) {
                use.hooked().stop();
                uses.remove(use);
                index(use.step().name());
            }
        }
    }

    private void index(String stepId) {
        List<Use> named =
                uses.stream().filter(use -> use.step().name().equals(stepId)).toList();
        byStepId.compute(stepId, (id, earlier) -> named.isEmpty() ? null : named);
    }

    private static Stream<ProcessorDefinition<?>> walk(ProcessorDefinition<?> step) {
        return Stream.concat(
                Stream.of(step), OutlineReader.childrenOf(step).stream().flatMap(StrategySteps::walk));
    }
}
