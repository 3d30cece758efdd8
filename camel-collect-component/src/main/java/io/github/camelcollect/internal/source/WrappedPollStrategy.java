package io.github.camelcollect.internal.source;

import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.PollingConsumerPollStrategy;
import org.apache.camel.support.DefaultPollingConsumerPollStrategy;
import org.apache.camel.support.ScheduledPollConsumer;

/** A poll strategy of ours, around the one that a consumer had. */
abstract class WrappedPollStrategy implements PollingConsumerPollStrategy {
    private final PollingConsumerPollStrategy strategy;

    WrappedPollStrategy(ScheduledPollConsumer consumer) {
        strategy = Objects.requireNonNullElseGet(consumer.getPollStrategy(), DefaultPollingConsumerPollStrategy::new);
    }

    /** The consumer's strategy of this type, which it is given if it has none. */
    static <T extends WrappedPollStrategy> T install(ScheduledPollConsumer consumer, Class<T> type, Supplier<T> first) {
        for (Object each = consumer.getPollStrategy(); each instanceof WrappedPollStrategy ours; each = ours.strategy) {
            if (type.isInstance(ours)) {
                return type.cast(ours);
            }
        }
        T made = first.get();
        consumer.setPollStrategy(made);
        return made;
    }

    /** The poll is over, however it went. */
    abstract void endPoll();

    @Override
    public boolean begin(Consumer consumer, Endpoint endpoint) {
        boolean polls = strategy.begin(consumer, endpoint);
        if (!polls) {
            endPoll();
        }
        return polls;
    }

    @Override
    public final void commit(Consumer consumer, Endpoint endpoint, int polledMessages) {
        strategy.commit(consumer, endpoint, polledMessages);
        endPoll();
    }

    @Override
    public final boolean rollback(Consumer consumer, Endpoint endpoint, int retryCounter, Exception cause)
            throws Exception {
        try {
            return strategy.rollback(consumer, endpoint, retryCounter, cause);
        } finally {
            endPoll();
        }
    }
}
