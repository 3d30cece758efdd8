package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.CurrentStep;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.camel.PositionGuard;
import io.github.camelcollect.internal.route.model.RouteReader;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.AggregationStrategyAwareDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/** The steps of one context that use a strategy of this library. They are read as each route is added. */
public final class StrategySteps extends LifecycleStrategySupport {
    private final List<Use> uses = new CopyOnWriteArrayList<>();
    private final Map<String, List<Use>> byStepId = new ConcurrentHashMap<>();
    private volatile boolean positionsMatter;

    /** What stands behind each public strategy. Both are held weakly, as each holds the other. */
    private final Map<Object, WeakReference<User>> users = new WeakHashMap<>();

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

    public synchronized void register(Object facade, User user) {
        users.put(facade, new WeakReference<>(user));
    }

    /** The step at which this exchange waits for its branches. */
    public StrategyStep stepOf(Exchange input, User strategy) {
        String stepId = CurrentStep.idOf(input);
        List<Use> named = stepId == null ? null : byStepId.get(stepId);
        if (named != null && named.size() == 1) {
            return named.get(0).step();
        }
        // Routes from one template share their steps' ids, and an interceptor wipes the id out.
        Route route = ExchangeHelper.getRoute(input);
        List<Use> found = (named == null ? uses : named)
                .stream()
                        .filter(use ->
                                use.hooked().route() == route && use.step().kind() != StrategyStep.Kind.AGGREGATE)
                        .filter(use -> use.strategy() == null || use.strategy() == strategy)
                        .toList();
        return found.size() == 1 ? found.get(0).step() : StrategyStep.UNKNOWN;
    }

    @Override
    public synchronized void onRoutesAdd(Collection<Route> routes) {
        for (Route route : routes) {
            // A route that is started again keeps what was read from it.
            uses.stream()
                    .filter(use -> use.hooked().route() == route)
                    .forEach(use -> use.hooked().faultGuard());
            read(route);
        }
    }

    @Override
    public synchronized void onRoutesRemove(Collection<Route> routes) {
        for (Use use : List.copyOf(uses)) {
            Route route = use.hooked().route();
            if (routes.contains(route)) {
                use.hooked().stop();
                forget(use);
            }
        }
    }

    private void read(Route route) {
        RouteDefinition model = ((ModelCamelContext) route.getCamelContext()).getRouteDefinition(route.getId());
        if (model == null || uses.stream().anyMatch(use -> use.hooked().route() == route)) {
            return;
        }
        HookedRoute hooked = new HookedRoute(route);
        List<ProcessorDefinition<?>> steps = model.getOutputs().stream()
                .flatMap(StrategySteps::walk)
                .filter(step -> choiceOf(step) != null)
                .toList();
        hooked.guardPositions(
                steps.stream()
                        .filter(step -> step instanceof SplitDefinition
                                || step instanceof MulticastDefinition
                                || step instanceof RecipientListDefinition)
                        .collect(Collectors.toMap(
                                ProcessorDefinition::getId,
                                step -> step instanceof SplitDefinition,
                                (one, same) -> one)),
                () -> positionsMatter);
        for (ProcessorDefinition<?> step : steps) {
            if (note(hooked, step, Objects.requireNonNull(choiceOf(step))) && step instanceof AggregateDefinition) {
                guardOutput(hooked, step.getId());
            }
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

    /** Returns false for a step whose strategy is not one of ours. */
    private boolean note(HookedRoute hooked, ProcessorDefinition<?> definition, Choice choice) {
        Object strategy = choice.bean();
        String reference = choice.reference();
        if (strategy == null && reference != null) {
            strategy = hooked.route()
                    .getCamelContext()
                    .getRegistry()
                    .lookupByName(reference.replaceFirst("^#(bean:)?", ""));
        }
        WeakReference<User> behind = users.get(strategy);
        strategy = behind == null ? strategy : behind.get();
        // A strategy that is not in the registry, such as a template's own bean, may be ours as well.
        if (!(strategy instanceof User) && (strategy != null || reference == null)) {
            return false;
        }
        StrategyStep step = StrategyStep.read(hooked, definition);
        if (strategy instanceof User user) {
            try {
                user.checkUse(step);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "Route '" + hooked.route().getId() + "', step '" + step.name() + "': " + e.getMessage(), e);
            }
        }
        positionsMatter |= step.isUnordered() || step.isParallel() || step.kind() == StrategyStep.Kind.RECIPIENT_LIST;
        Use use = new Use(hooked, step, strategy);
        uses.add(use);
        index(step.name());
        return true;
    }

    private void forget(Use use) {
        uses.remove(use);
        index(use.step().name());
    }

    /** Takes a group that cannot be sent to the error handler, past the steps after the {@code aggregate}. */
    private static void guardOutput(HookedRoute hooked, String stepId) {
        Hook.Around guard = hooked.faultGuard();
        hooked.hookAggregateOutput(
                stepId,
                (exchange, callback, next) -> exchange.getException() instanceof CollectException
                        ? guard.process(exchange, callback, next)
                        : next.process(exchange, callback));
    }

    private void index(String stepId) {
        List<Use> named =
                uses.stream().filter(use -> use.step().name().equals(stepId)).toList();
        byStepId.compute(stepId, (id, earlier) -> named.isEmpty() ? null : named);
    }

    private static Stream<ProcessorDefinition<?>> walk(ProcessorDefinition<?> step) {
        return Stream.concat(
                Stream.of(step), RouteReader.childrenOf(step).stream().flatMap(StrategySteps::walk));
    }
}
