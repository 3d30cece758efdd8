package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.wiring.StrategyStep;
import io.github.camelcollect.internal.wiring.StrategySteps;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.Service;
import org.jspecify.annotations.Nullable;

/** Camel's calls on a strategy, for the public types that differ only in how they are given options. */
public interface StrategyFacade extends AggregationStrategy, CamelContextAware, Service, Predicate, StrategySteps.User {
    /** The implementation, which is no part of the API. */
    Strategy strategy();

    /** Called by multicast, recipientList and split. */
    @Override
    default Exchange aggregate(@Nullable Exchange soFar, Exchange branch, Exchange input) {
        FanOut.of(strategy().in(input), this, input, soFar != null).add(branch);
        return input;
    }

    /** Called by aggregate, which starts from no exchange, and by enrich, which starts from one that holds no group. */
    @Override
    default Exchange aggregate(@Nullable Exchange old, Exchange next) {
        if (old != null && !Grouping.holdsGroup(old)) {
            return Enrichment.combine(strategy().in(old), old, next);
        }
        return strategy().in(next).grouping().add(old, next);
    }

    @Override
    default void timeout(Exchange input, int index, int total, long timeout) {
        // aggregate() gives no index, and says on the exchange what ended its group.
        if (index >= 0 && !Grouping.holdsGroup(input)) {
            FanOut.of(strategy().in(input), this, input, true).timedOut(total);
        }
    }

    @Override
    default void onCompletion(@Nullable Exchange result, Exchange input) {
        onCompletion(result);
        FanOut.complete(strategy().in(input), this, result, input);
    }

    @Override
    default void onCompletion(@Nullable Exchange group) {
        if (group != null && Grouping.holdsGroup(group)) {
            strategy().in(group).grouping().complete(group);
        }
    }

    @Override
    default void onOptimisticLockFailure(@Nullable Exchange old, Exchange attempt) {
        Grouping.abandon(attempt);
    }

    @Override
    default boolean canPreComplete() {
        return strategy().configured().settings().set().mode() == Mode.PROPERTY_CHANGE;
    }

    @Override
    default boolean preComplete(@Nullable Exchange old, Exchange next) {
        return old != null && strategy().in(next).grouping().endsBefore(old, next);
    }

    /** aggregate() needs no completion option with a strategy that is a predicate. A group says itself when it ends. */
    @Override
    default boolean matches(Exchange exchange) {
        return false;
    }

    @Override
    default void checkUse(StrategyStep step) {
        Uses.check(strategy().configured().settings(), step);
    }

    @Override
    default void setCamelContext(CamelContext context) {
        strategy().attach(context);
    }

    @Override
    default @Nullable CamelContext getCamelContext() {
        return strategy().context();
    }

    @Override
    default void start() {
        if (getCamelContext() != null) {
            strategy().configured();
        }
    }

    /** Other routes may still be using this instance. */
    @Override
    default void stop() {}
}
