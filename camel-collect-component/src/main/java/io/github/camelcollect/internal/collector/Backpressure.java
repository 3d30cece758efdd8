package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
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

    private static final long TEMPLATE_MAX_WAIT_MICROS = TimeUnit.SECONDS.toMicros(1);
    private static final long MAX_WAIT_MICROS = TimeUnit.SECONDS.toMicros(30);
    private static final int MAX_NESTING = 16;

    private final Dispatcher dispatcher;
    private final Workers workers;
    private final String name;
    private final BooleanSupplier feedsItself;

    Backpressure(Dispatcher dispatcher, Workers workers, String name, BooleanSupplier feedsItself) {
        this.dispatcher = dispatcher;
        this.workers = workers;
        this.name = name;
        this.feedsItself = feedsItself;
    }

    /** Sets off what a send let out. Its sender goes on once those sets have been through the route, or a backlog on its key has. */
    boolean dispatchFor(Exchange sender, @Nullable SetKey key, List<Job> jobs, AsyncCallback callback) {
        Job backlog = jobs.isEmpty() ? backlogOf(key) : null;
        if (jobs.isEmpty() && backlog == null) {
            callback.done(true);
            return true;
        }
        Job last = backlog == null ? jobs.get(jobs.size() - 1) : backlog;
        boolean inTransaction = Transactions.isActive(sender.isTransacted());
        boolean inLine = backlog != null || last.isQueued();
        boolean here = !inTransaction && !isNestedDeeply(sender);
        boolean waits = here
                && (inLine
                        ? mayWaitInLine(sender) && holdInLine(last, sender, callback)
                        : dispatcher.holdBack(last, callback));
        if (inTransaction && (inLine || isFarBehind()) && mayWaitInLine(sender)) {
            Transactions.waitAfterwards(sender, resume -> holdInLine(last, sender, resume));
        }
        for (int i = 0; i < jobs.size(); i++) {
            dispatcher.dispatch(jobs.get(i), here);
        }
        if (!waits) {
            callback.done(true);
        }
        return !waits;
    }

    /** A sender begins to wait for its set, with {@code await=true}. */
    void beginAwait(Exchange sender) {
        if (isFromOwnRoute(sender)) {
            throw new CollectException(
                    "with await=true, the collector's own route would wait for itself. Remove await.");
        }
        dispatcher.beforeWaiting();
        dispatcher.countAwaitingSenders(1);
    }

    void endAwait() {
        dispatcher.countAwaitingSenders(-1);
    }

    /** The job that a sender to this key should wait for, if the route has fallen behind. */
    private @Nullable Job backlogOf(@Nullable SetKey key) {
        if (dispatcher.waiting() == 0 || key == null) {
            return null;
        }
        Job last = dispatcher.lastInLine(key);
        if (last != null && last.isQueued()) {
            return last;
        }
        return isFarBehind() ? dispatcher.lastUnattended() : null;
    }

    private boolean isFarBehind() {
        return dispatcher.waiting() > UNATTENDED_BACKLOG;
    }

    /** Whether the collector's route sends this, by a step or from a bean on the route's thread. */
    private boolean isFromOwnRoute(Exchange sender) {
        return beganAtCollector(sender) && (sender.getFromRouteId() != null || dispatcher.setsOnThisThread() > 0);
    }

    /** Whether the route has sent to itself so often in a row that one more set on this thread risks its stack. */
    private boolean isNestedDeeply(Exchange sender) {
        return beganAtCollector(sender) && dispatcher.setsOnThisThread() >= MAX_NESTING;
    }

    private boolean mayWaitInLine(Exchange sender) {
        if (beganAtCollector(sender) && (sender.getFromRouteId() != null || dispatcher.waiting() < TEMPLATE_BACKLOG)) {
            return false;
        }
        return dispatcher.setsOnThisThread() == 0 && !feedsItself.getAsBoolean();
    }

    /** Has a sender resumed when a job that is behind others is done, or it has waited long enough. False if it need not wait. */
    private boolean holdInLine(Job job, Exchange sender, AsyncCallback resume) {
        dispatcher.beforeWaiting();
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        if (!dispatcher.holdBack(job, sync -> over.complete(true))) {
            return false;
        }

        Future<?> limit = workers.schedule(
                beganAtCollector(sender) ? TEMPLATE_MAX_WAIT_MICROS : MAX_WAIT_MICROS,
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
        CollectorEndpoint from = CollectorEndpoint.of(sender.getFromEndpoint());
        return from != null && from.getName().equals(name);
    }
}
