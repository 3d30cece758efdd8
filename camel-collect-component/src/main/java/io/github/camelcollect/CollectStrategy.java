package io.github.camelcollect;

import io.github.camelcollect.internal.strategy.Strategy;
import java.util.Map;
import org.apache.camel.Expression;

/**
 * A shape as an {@code AggregationStrategy}, for {@code multicast}, {@code recipientList}, {@code split}, {@code enrich}
 * and {@code aggregate}. Start with a method of {@link Collect}. One instance serves any number of threads and routes.
 *
 * <p>In {@code aggregate} it also ends each group, given {@link #slots}, {@link #auto}, {@link #parts},
 * {@link #propertyChange} or {@link #completionPredicate}.
 */
public final class CollectStrategy extends CollectOptions<CollectStrategy> implements StrategyFacade {
    final Strategy strategy;

    CollectStrategy(Map<String, Object> options) {
        super(options, CollectStrategy::new);
        strategy = new Strategy(() -> options);
    }

    /** Lets the set go on without these branches when they are skipped, fail or miss the timeout. */
    public CollectStrategy optional(String... names) {
        return with("optional", String.join(",", names));
    }

    /** In {@code aggregate}, ends a group when {@code wireBy} has given each of these names. */
    public CollectStrategy slots(String wireBy, String... names) {
        return wires(names).with("wireBy", wireBy);
    }

    public CollectStrategy slots(Expression wireBy, String... names) {
        return wires(names).with("wireBy", wireBy);
    }
}
