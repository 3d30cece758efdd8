package io.github.camelcollect;

import io.github.camelcollect.internal.strategy.Strategy;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.Service;
import org.jspecify.annotations.Nullable;

/** Passes Camel's calls on to the implementation, which the two public strategies must not show. */
sealed interface StrategyFacade extends AggregationStrategy, CamelContextAware, Service, Predicate
        permits CollectStrategy, CollectStrategyBean {
    private Strategy strategy() {
        return this instanceof CollectStrategy built ? built.strategy : ((CollectStrategyBean) this).strategy;
    }

    @Override
    default Exchange aggregate(@Nullable Exchange soFar, Exchange branch, Exchange input) {
        return strategy().addBranch(soFar, branch, input);
    }

    @Override
    default Exchange aggregate(@Nullable Exchange old, Exchange next) {
        return strategy().aggregate(old, next);
    }

    @Override
    default void timeout(Exchange input, int index, int total, long timeout) {
        strategy().timeout(input, index, total);
    }

    @Override
    default void onCompletion(@Nullable Exchange result, Exchange input) {
        strategy().completeFanOut(result, input);
    }

    @Override
    default void onCompletion(@Nullable Exchange group) {
        strategy().completeGroup(group);
    }

    @Override
    default void onOptimisticLockFailure(@Nullable Exchange old, Exchange attempt) {
        strategy().abandon(attempt);
    }

    @Override
    default boolean canPreComplete() {
        return strategy().canPreComplete();
    }

    @Override
    default boolean preComplete(@Nullable Exchange old, Exchange next) {
        return old != null && strategy().endsBefore(old, next);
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

    @Override
    default void start() {
        strategy().start();
    }

    /** Other routes may still be using this instance. */
    @Override
    default void stop() {}
}
