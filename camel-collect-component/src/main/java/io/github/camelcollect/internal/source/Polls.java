package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Hook;
import java.util.Objects;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each poll of a batch consumer its {@link SourceEnd}. It does not go by {@code CamelBatchComplete}, as a consumer may
 * skip its last message, such as a file that is locked.
 */
final class Polls extends WrappedPollStrategy implements Hook.Around {
    private @Nullable SourceEnd current;

    Polls(ScheduledPollConsumer consumer) {
        super(consumer);
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        return join().process(exchange, callback, next);
    }

    private synchronized SourceEnd join() {
        SourceEnd poll = Objects.requireNonNullElseGet(current, SourceEnd::ofPoll);
        current = poll;
        poll.users.retain();
        return poll;
    }

    @Override
    void endPoll() {
        SourceEnd ended;
        synchronized (this) {
            ended = current;
            current = null;
        }
        if (ended != null) {
            ended.users.release();
        }
    }
}
