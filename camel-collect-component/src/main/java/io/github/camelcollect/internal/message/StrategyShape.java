package io.github.camelcollect.internal.message;

import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.engine.Entry;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** {@code combine=#bean}: feeds the items to one of Camel's strategies, each as the body of its own exchange. */
public final class StrategyShape implements Shape {
    private final CamelContext context;
    private final AggregationStrategy strategy;

    /** The result, of which the headers count as well as the body. */
    record Aggregated(Message message) {}

    public StrategyShape(CamelContext context, AggregationStrategy strategy) {
        this.context = context;
        this.strategy = CamelContextAware.trySetCamelContext(strategy, context);
        ServiceHelper.startService(strategy);
    }

    @Override
    public @Nullable Object combine(Input input) {
        Exchange result = null;
        for (Entry item : input.items()) {
            Exchange next = new DefaultExchange(context);
            Snapshots.restore(item.message(), next);
            next.getMessage().setBody(item.value());
            ExchangeHelper.prepareAggregation(result, next);
            result = strategy.aggregate(result, next);
            if (result != null && result.getException() != null) {
                throw new CombineException(
                        "the strategy failed on " + item.describe() + ": " + ErrorInfo.textOf(result.getException()),
                        result.getException());
            }
        }
        if (result == null) {
            return null;
        }
        strategy.onCompletion(result);
        return new Aggregated(result.getMessage());
    }
}
