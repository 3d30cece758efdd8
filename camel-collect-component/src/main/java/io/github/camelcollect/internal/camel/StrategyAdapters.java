package io.github.camelcollect.internal.camel;

import java.util.function.BiFunction;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.processor.aggregate.AggregationStrategyBeanAdapter;
import org.apache.camel.processor.aggregate.AggregationStrategyBiFunctionAdapter;

/** Makes a strategy of a bean, as Camel does for the {@code aggregationStrategy} of a step. */
public final class StrategyAdapters {
    private StrategyAdapters() {}

    @SuppressWarnings("unchecked")
    public static AggregationStrategy of(Object bean) {
        if (bean instanceof AggregationStrategy strategy) {
            return strategy;
        }
        return bean instanceof BiFunction<?, ?, ?> function
                ? new AggregationStrategyBiFunctionAdapter((BiFunction<Exchange, Exchange, Object>) function)
                : new AggregationStrategyBeanAdapter(bean);
    }
}
