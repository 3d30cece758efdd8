package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.HookedRoute;
import io.github.camelcollect.internal.route.model.Placeholders;
import io.github.camelcollect.internal.route.model.RouteReader;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.model.StepReader;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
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
final class StrategyRegistry extends LifecycleStrategySupport {
    /** Routes from one template share their steps' ids, so an id may have several uses. */
    private final Map<String, List<Use>> byStepId = new ConcurrentHashMap<>();

    private final Map<Route, HookedRoute> routes = new HashMap<>();
    /** What stands behind each public strategy. Both are held weakly, as each holds the other. */
    private final Map<Object, WeakReference<Strategy>> strategies = new WeakHashMap<>();

    private volatile boolean positionsMatter;

    /** The strategy is null if it is not in the registry, as a template's own bean is not. It may then be ours. */
    private record Use(
            Route route, StrategyStep step, @Nullable Object strategy) {}

    /** How a step names its strategy. */
    private record Choice(@Nullable Object bean, @Nullable String reference) {}

    static synchronized StrategyRegistry of(CamelContext context) {
        for (Object listener : context.getLifecycleStrategies()) {
            if (listener instanceof StrategyRegistry steps) {
                return steps;
            }
        }
        StrategyRegistry steps = new StrategyRegistry();
        context.addLifecycleStrategy(steps);
        return steps;
    }

    synchronized void register(Object facade, Strategy strategy) {
        strategies.put(facade, new WeakReference<>(strategy));
    }

    /** The step at which this exchange waits for its branches. */
    StrategyStep stepOf(Exchange input, Strategy strategy) {
        String stepId = input.getExchangeExtension().getHistoryNodeId();
        List<Use> named = stepId == null ? null : byStepId.get(stepId);
        if (named != null && named.size() == 1) {
            return named.get(0).step();
        }
        // An interceptor wipes the id out.
        Stream<Use> uses = named == null ? byStepId.values().stream().flatMap(List::stream) : named.stream();
        Route route = ExchangeHelper.getRoute(input);
        List<Use> found = uses.filter(
                        use -> use.route() == route && (use.strategy() == null || use.strategy() == strategy))
                .toList();
        return found.size() == 1 ? found.get(0).step() : StrategyStep.UNKNOWN;
    }

    @Override
    public synchronized void onRoutesAdd(Collection<Route> added) {
        for (Route route : added) {
            HookedRoute known = routes.get(route);
            // A route that starts after its context no longer refers to its definition.
            RouteDefinition model = ((ModelCamelContext) route.getCamelContext()).getRouteDefinition(route.getId());
            if (known != null) {
                // A route that is started again keeps what was read from it.
                known.faultGuard();
            } else if (model != null) {
                read(new HookedRoute(route), model);
            }
        }
    }

    @Override
    public synchronized void onRoutesRemove(Collection<Route> removed) {
        removed.stream().map(routes::remove).filter(Objects::nonNull).forEach(HookedRoute::stop);
        byStepId.replaceAll((id, uses) ->
                uses.stream().filter(use -> !removed.contains(use.route())).toList());
        byStepId.values().removeIf(List::isEmpty);
    }

    private void read(HookedRoute hooked, RouteDefinition model) {
        Placeholders placeholders = new Placeholders(hooked.route().getCamelContext(), model);
        Map<String, Boolean> splitsById = new HashMap<>();
        for (ProcessorDefinition<?> step :
                model.getOutputs().stream().flatMap(StrategyRegistry::walk).toList()) {
            Choice choice = choiceOf(step);
            if (choice != null && StrategyStep.fansOut(StepReader.read(step, placeholders))) {
                splitsById.put(step.getId(), step instanceof SplitDefinition);
            }
            if (choice != null) {
                note(hooked, step, choice, placeholders);
            }
        }
        hooked.guardPositions(splitsById, () -> positionsMatter);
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

    private void note(HookedRoute hooked, ProcessorDefinition<?> definition, Choice choice, Placeholders placeholders) {
        Object bean = choice.bean();
        String reference = choice.reference();
        if (bean == null && reference != null) {
            bean = placeholders.context().getRegistry().lookupByName(reference.replaceFirst("^#(bean:)?", ""));
        }
        WeakReference<Strategy> behind = strategies.get(bean);
        Strategy strategy = behind == null ? null : behind.get();
        if (strategy == null && (bean != null || reference == null)) {
            return;
        }
        StrategyStep step = StrategyStep.read(hooked, definition, placeholders);
        if (strategy != null) {
            try {
                StrategyChecks.check(strategy.settings(), step, definition, placeholders);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "Route '" + hooked.route().getId() + "', step '" + step.name() + "': " + e.getMessage(), e);
            }
        }
        routes.put(hooked.route(), hooked);
        if (definition instanceof AggregateDefinition) {
            guardOutput(hooked, step.name());
        } else {
            positionsMatter |= step.isUnordered()
                    || step.model().is(Step.Trait.PARALLEL)
                    || step.model().isRecipientList();
            List<Use> use = List.of(new Use(hooked.route(), step, strategy));
            byStepId.merge(
                    step.name(),
                    use,
                    (known, more) ->
                            Stream.concat(known.stream(), more.stream()).toList());
        }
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

    private static Stream<ProcessorDefinition<?>> walk(ProcessorDefinition<?> step) {
        return Stream.concat(
                Stream.of(step), RouteReader.childrenOf(step).stream().flatMap(StrategyRegistry::walk));
    }
}
