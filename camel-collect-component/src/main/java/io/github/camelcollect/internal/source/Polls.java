package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Hook;
import java.util.Objects;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.spi.PollingConsumerPollStrategy;
import org.apache.camel.support.DefaultPollingConsumerPollStrategy;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Goes around a consumer's poll strategy, to learn when each poll begins and ends. {@code CamelBatchComplete} would not do, as a
 * consumer may skip its last message, such as a file that is locked. As the hook around the route, this gives each poll its
 * {@link SourceEnd}.
 */
final class Polls implements PollingConsumerPollStrategy, Hook.Around {

    /** Null unless the consumer's files are held. */
    volatile @Nullable HeldFiles files;

    private final PollingConsumerPollStrategy strategy;
    private @Nullable SourceEnd current;

    private Polls(ScheduledPollConsumer consumer) {
        strategy = Objects.requireNonNullElseGet(consumer.getPollStrategy(), DefaultPollingConsumerPollStrategy::new);
    }

    static Polls of(ScheduledPollConsumer consumer) {
        Polls polls = consumer.getPollStrategy() instanceof Polls known ? known : new Polls(consumer);
        consumer.setPollStrategy(polls);
        return polls;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        return join().process(exchange, callback, next);
    }

    @Override
    public boolean begin(Consumer consumer, Endpoint endpoint) {
        if (files != null) {
            files.beginPoll();
        }
        boolean polls = strategy.begin(consumer, endpoint);
        if (!polls) {
            end();
        }
        return polls;
    }

    @Override
    public void commit(Consumer consumer, Endpoint endpoint, int polledMessages) {
        strategy.commit(consumer, endpoint, polledMessages);
        end();
    }

    @Override
    public boolean rollback(Consumer consumer, Endpoint endpoint, int retryCounter, Exception cause) throws Exception {
        try {
            return strategy.rollback(consumer, endpoint, retryCounter, cause);
        } finally {
            end();
        }
    }

    private synchronized SourceEnd join() {
        current = Objects.requireNonNullElseGet(current, SourceEnd::new);
        current.users.retain();
        return current;
    }

    private void end() {
        SourceEnd ended;
        synchronized (this) {
            ended = current;
            current = null;
        }
        if (ended != null) {
            ended.users.release();
        }
        if (files != null) {
            files.endPoll();
        }
    }
}
