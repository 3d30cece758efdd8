package io.github.camelcollect;

import io.github.camelcollect.internal.strategy.AggregateAdapter;
import io.github.camelcollect.internal.strategy.Combiner;
import io.github.camelcollect.internal.strategy.FanOut;
import io.github.camelcollect.internal.strategy.Strategy;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.Service;
import org.jspecify.annotations.Nullable;

/** Tells apart the steps that call a strategy, and passes each on to the part that the two public strategies must not show. */
sealed interface StrategyFacade extends AggregationStrategy, CamelContextAware, Service, Predicate
        permits CollectStrategy, CollectStrategyBean {
    private Strategy strategy() {
        return this instanceof CollectStrategy built ? built.strategy : ((CollectStrategyBean) this).strategy;
    }

    private Combiner in(Exchange exchange) {
        return strategy().in(exchange.getContext());
    }

    /** Called by multicast, recipientList and split. */
    @Override
    default Exchange aggregate(@Nullable Exchange soFar, Exchange branch, Exchange input) {
        FanOut.of(in(input), input, soFar != null).add(branch, input);
        return input;
    }

    /** Called by aggregate, which starts from no exchange, and by enrich, which starts from one that holds no group. */
    @Override
    default Exchange aggregate(@Nullable Exchange old, Exchange next) {
        return old != null && !AggregateAdapter.holdsGroup(old)
                ? in(old).enrich(old, next)
                : in(next).aggregates().add(old, next);
    }

    @Override
    default void timeout(Exchange input, int index, int total, long timeout) {
        // aggregate() gives no index, and says on the exchange what ended its group.
        if (index >= 0 && !AggregateAdapter.holdsGroup(input)) {
            FanOut.of(in(input), input, true).timedOut(total);
        }
    }

    @Override
    default void onCompletion(@Nullable Exchange result, Exchange input) {
        onCompletion(result);
        FanOut.complete(in(input), result, input);
    }

    @Override
    default void onCompletion(@Nullable Exchange group) {
        if (group != null && AggregateAdapter.holdsGroup(group)) {
            in(group).aggregates().complete(group);
        }
    }

    @Override
    default void onOptimisticLockFailure(@Nullable Exchange old, Exchange attempt) {
        AggregateAdapter.abandon(attempt);
    }

    @Override
    default boolean canPreComplete() {
        return strategy().settings().set().changeOn() != null;
    }

    @Override
    default boolean preComplete(@Nullable Exchange old, Exchange next) {
        return old != null && in(next).aggregates().endsBefore(old, next);
    }

    /** aggregate() needs no completion option with a strategy that is a predicate. A group says itself when it ends. */
    @Override
    default boolean matches(Exchange exchange) {
        return false;
    }

    @Override
    default void setCamelContext(CamelContext context) {
        strategy().attach(context, this);
    }

    @Override
    default @Nullable CamelContext getCamelContext() {
        return strategy().context();
    }

    /** Reads the options, so that wrong ones are refused now. */
    @Override
    default void start() {
        if (strategy().context() != null) {
            strategy().settings();
        }
    }

    /** Other routes may still be using this instance. */
    @Override
    default void stop() {}
}
