package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.wiring.CollectorEndpoint;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Decides which senders wait for a route that has fallen behind. One that the route itself caused would wait for itself,
 * and a bean on another thread cannot be told from any other sender, so each wait in line also ends by itself.
 */
final class Backpressure {
    /** How many sets may wait for a thread before senders are slowed whose own key has no line. */
    private static final int UNATTENDED_BACKLOG = 10_000;
    /** How many sets may wait before a template is slowed, which is how the route's own beans mostly send. */
    private static final int TEMPLATE_BACKLOG = 64;

    private static final long TEMPLATE_PATIENCE_MICROS = TimeUnit.SECONDS.toMicros(1);
    private static final long PATIENCE_MICROS = TimeUnit.SECONDS.toMicros(30);
    private static final int MAX_NESTING = 16;

    private final Collector collector;
    private final Dispatcher dispatcher;

    Backpressure(Collector collector) {
        this.collector = collector;
        this.dispatcher = collector.dispatcher;
    }

    /** The job that a sender to this key should wait for, if the route has fallen behind. */
    @Nullable
    Job backlogOf(@Nullable SetKey key) {
        if (dispatcher.waiting() == 0 || key == null) {
            return null;
        }
        Job last = dispatcher.lastInLine(key);
        if (last != null && last.isQueued()) {
            return last;
        }
        return isFarBehind() ? dispatcher.lastUnattended() : null;
    }

    boolean isFarBehind() {
        return dispatcher.waiting() > UNATTENDED_BACKLOG;
    }

    /** Whether the collector's route sends this, by a step or from a bean on the route's thread. */
    boolean isFromOwnRoute(Exchange sender) {
        return beganAtCollector(sender) && (sender.getFromRouteId() != null || dispatcher.setsOnThisThread() > 0);
    }

    /** Whether the route has sent to itself so often in a row that one more set on this thread risks its stack. */
    boolean isNestedDeeply(Exchange sender) {
        return beganAtCollector(sender) && dispatcher.setsOnThisThread() >= MAX_NESTING;
    }

    boolean mayWaitInLine(Exchange sender) {
        if (beganAtCollector(sender) && (sender.getFromRouteId() != null || dispatcher.waiting() < TEMPLATE_BACKLOG)) {
            return false;
        }
        return dispatcher.setsOnThisThread() == 0 && !collector.shared.leadsTo(collector, collector);
    }

    /** Has a sender resumed when a job that is behind others is done, or its patience ends. False if it need not wait. */
    boolean holdInLine(Job job, Exchange sender, AsyncCallback resume) {
        dispatcher.beforeWaiting();
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        if (!dispatcher.holdBack(job, sync -> over.complete(true))) {
            return false;
        }
        Workers workers = collector.shared.workers;
        Future<?> limit = workers.schedule(
                beganAtCollector(sender) ? TEMPLATE_PATIENCE_MICROS : PATIENCE_MICROS,
                () -> workers.execute(() -> over.complete(true)));
        var unused = over.thenRun(() -> {
            if (limit != null) {
                limit.cancel(false);
            }
            resume.done(false);
        });
        return true;
    }

    /** True of the route's exchanges, and of those that a template makes for this collector, which have no route. */
    private boolean beganAtCollector(Exchange sender) {
        return sender.getFromEndpoint() instanceof CollectorEndpoint from && from.junction() == collector.settlements;
    }
}
