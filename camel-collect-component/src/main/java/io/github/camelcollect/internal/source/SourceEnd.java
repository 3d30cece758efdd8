package io.github.camelcollect.internal.source;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.Suspension;
import io.github.camelcollect.internal.engine.Waiter;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * The end of one poll or one split, for {@code endWithSource}. It travels with their exchanges, and comes when the source has given
 * out its last message and the copies in queues are through too.
 *
 * <p>A split then waits for its batches, so that the steps after it run when its rows are written. It does not if it has put a part
 * in a queue, which is how a route says that it will not wait.
 */
public final class SourceEnd extends Acknowledgement implements SafeCopyProperty {
    private static final String KEY = "CamelCollectSourceEnd";

    /** Camel cannot take such a property off an exchange. */
    private static final SourceEnd NONE = new SourceEnd();

    private final Map<Object, Runnable> listeners = new ConcurrentHashMap<>();
    private final @Nullable SplitWait split;

    private SourceEnd(@Nullable SplitWait split) {

        this.split = split;
    }

    /** That of a poll. */
    SourceEnd() {
        this(null);
    }

    /** That of the nearest split or poll around the exchange, which may have ended; null if there is none. */
    public static @Nullable SourceEnd of(Exchange exchange) {
        SourceEnd found = exchange.getExchangeExtension().getSafeCopyProperty(KEY, SourceEnd.class);
        return found == NONE ? null : found;
    }

    /** The hook around a split. */
    static boolean aroundSplit(Exchange exchange, AsyncCallback callback, AsyncProcessor split) {
        SplitWait wait = new SplitWait();
        new SourceEnd(wait).process(exchange, sync -> wait.splitReturned(exchange, callback), split);
        return false;
    }

    /** What an owner has run at the end, which is made when first asked for. */
    @SuppressWarnings("unchecked")
    public <T extends Runnable> T listener(Object owner, Supplier<T> first) {
        return (T) listeners.computeIfAbsent(owner, unused -> first.get());
    }

    /** The split, if it waits for its messages. */
    public @Nullable Waiter waiter() {
        return split;
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    /** A copy of one of its exchanges goes on by itself, in a queue or a wire tap. */
    void leftBehind() {
        if (split != null) {
            split.waits = false;
        }
    }

    /** Has the exchange carry this through a processor, and then releases one use. */
    boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        SourceEnd outer = Objects.requireNonNullElse(of(exchange), NONE);
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, this);
        return next.process(exchange, Hook.before(callback, () -> {
            exchange.getExchangeExtension().setSafeCopyProperty(KEY, outer);
            users.release();
        }));
    }

    @Override
    protected void finish(@Nullable Exception rollBackFor) {
        listeners.values().forEach(Runnable::run);
    }

    /** What a split fails with if one of its batches has failed. */
    public static final class BatchFailedException extends CollectException {
        private static final long serialVersionUID = 1L;

        BatchFailedException(CollectException cause) {
            super(String.valueOf(cause.getMessage()), cause);
        }
    }

    private static final class SplitWait implements Waiter {
        private final CompletableFuture<@Nullable Exception> through = new CompletableFuture<>();

        /** The messages that are not yet through, and one more until the split has returned. */
        private final AtomicInteger pending = new AtomicInteger(1);

        private volatile boolean waits = true;
        private volatile @Nullable CollectException failure;

        void splitReturned(Exchange exchange, AsyncCallback callback) {
            finished();
            Suspension.resumeAfter(waits ? through : CompletableFuture.completedFuture(null), exchange, callback);
        }

        @Override
        public void expect() {
            pending.incrementAndGet();
        }

        @Override
        public void lost(CollectException why, boolean meant) {
            if (!meant && failure == null) {
                failure = new BatchFailedException(why);
            }
        }

        @Override
        public void finished() {
            if (pending.decrementAndGet() == 0) {
                through.complete(failure);
            }
        }
    }
}
