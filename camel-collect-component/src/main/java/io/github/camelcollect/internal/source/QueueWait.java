package io.github.camelcollect.internal.source;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Suspension;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.spi.UnitOfWork;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the exchange of a consumer that cannot be held from ending while a copy of it is in a queue or a wire tap on its way to a
 * stored collector. If the copy fails, so does the exchange. No set holds this, so the consumer never waits for its own next message.
 */
final class QueueWait extends Acknowledgement {

    /** Nothing tells of a copy in a queue that somebody purges, or whose route is removed. */
    private static final int MAX_MINUTES = 5;

    private final UnitOfWork work;
    private final Queue<Consumer<Exchange>> atRouteEnd = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<@Nullable Exception> stored = new CompletableFuture<>();

    private QueueWait(UnitOfWork work) {
        this.work = work;
    }

    static @Nullable QueueWait of(Exchange exchange) {
        SourceReading reading = SourceReading.of(exchange);
        return reading == null ? null : reading.queueWait;
    }

    /** The hook around the consumer's route, inside the one that begins its reading. */
    static boolean aroundRoute(Exchange exchange, AsyncCallback callback, AsyncProcessor route) {
        QueueWait wait = new QueueWait(exchange.getUnitOfWork());
        Objects.requireNonNull(SourceReading.of(exchange)).queueWait = wait;
        route.process(exchange, sync -> Suspension.resumeLast(() -> wait.routeEnded(exchange), exchange, callback));
        return false;
    }

    /** Acts when a sender ends. For the consumer's own exchange that is the end of its route, or it would wait for itself. */
    static void atEndOf(Exchange sender, Consumer<Exchange> action) {
        QueueWait wait = of(sender);
        if (wait != null && wait.work == sender.getUnitOfWork()) {
            wait.atRouteEnd.add(action);
        } else {
            Completions.atOwnEnd(sender, action);
        }
    }

    private CompletableFuture<@Nullable Exception> routeEnded(Exchange exchange) {
        atRouteEnd.forEach(action -> action.accept(exchange));
        // A send that waits for its reply leaves its followers on the sender.
        Follower.allOn(exchange).forEach(follower -> follower.onDone(exchange));
        users.release();
        return stored.orTimeout(MAX_MINUTES, TimeUnit.MINUTES)
                .exceptionally(
                        timeout -> new CollectException(
                                "The message is not acknowledged, as after " + MAX_MINUTES
                                        + " minutes it is still in a queue on its way to a collector. Check the queue's route."));
    }

    @Override
    protected void finish(@Nullable Exception rollBackFor) {
        stored.complete(rollBackFor);
    }
}
