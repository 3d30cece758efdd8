package io.github.camelcollect.collector;

import io.github.camelcollect.wiring.CollectorEndpoint;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.camel.Route;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.spi.ShutdownStrategy;
import org.apache.camel.support.service.ServiceHelper;

/**
 * Ends the open sets when Camel stops. Camel polls for pending work while all routes still run, and this is the only
 * time at which a set can be sent and still get through the routes after it. Sets end only once nothing else is
 * moving, so those that can still be completed are, and collectors end before the ones that they feed.
 */
final class Drain {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    /** Camel sleeps for a second between polls, so a short wait here is the quicker way to stop. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** How long before Camel forces the stop the sets that still wait are given up on. That is two polls at least. */
    private static final long LAST_CALL_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Collectors shared;
    private long beganAt = System.nanoTime();
    private long gaveUpAt;
    private boolean polled;
    private boolean drained;

    Drain(Collectors shared) {
        this.shared = shared;
    }

    static void waitBriefly(BooleanSupplier until) {
        long start = System.nanoTime();
        while (!until.getAsBoolean() && System.nanoTime() - start < PATIENCE_NANOS) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    synchronized int pending() {
        long start = System.nanoTime();
        if (!polled) {
            polled = true;
        } else if (!drained && start - gaveUpAt < PATIENCE_NANOS) {
            // Each collector's route asks in turn, and one wait for them all is enough.
            return 1;
        }
        // An exchange between a queue and its route shows nowhere, so quiet counts only when seen twice.
        for (boolean wasQuiet = drained;
                System.nanoTime() - start < PATIENCE_NANOS;
                LockSupport.parkNanos(POLL_NANOS)) {
            boolean quiet = isQuiet();
            List<Collector> open =
                    shared.all().stream().filter(Collector::hasSetsToEnd).toList();
            drained = quiet && wasQuiet && open.isEmpty();
            if (drained) {
                return 0;
            }
            boolean late = isRunningOutOfTime(beganAt);
            if (late) {
                shared.all().forEach(Collector::leaveStoredSets);
            }
            boolean endNow = (quiet && wasQuiet) || late;
            // Senders that await their sets are in flight, and there will be no quiet until those sets end.
            List<Collector> toEnd = endNow
                    ? firstInLine(open)
                    : open.stream().filter(each -> each.awaiting.get() > 0).toList();
            toEnd.forEach(Collector::endOpenSets);
            if (late && System.nanoTime() - beganAt > timeoutNanos() - LAST_CALL_NANOS) {
                shared.all().forEach(Collector::rescueWaitingSets);
            }
            wasQuiet = quiet && toEnd.isEmpty();
        }
        gaveUpAt = System.nanoTime();
        return 1;
    }

    /** Camel is about to stop its routes, and to start counting its timeout. */
    synchronized void begin() {
        shared.all().forEach(Collector::stopping);
        abandonStoppedCollectors();
        beganAt = System.nanoTime();
    }

    /** A route that is not running when Camel stops never will. What is held for it is discarded, while other routes still run. */
    private void abandonStoppedCollectors() {
        List<Collector> stopped = shared.all().stream()
                .filter(each -> !each.dispatcher.isRunning())
                .toList();
        stopped.forEach(Collector::abandon);
        long start = System.nanoTime();
        while (!stopped.stream().allMatch(each -> each.dispatcher.isIdle()) && !isRunningOutOfTime(start)) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private List<Collector> firstInLine(List<Collector> open) {
        List<Collector> unfed = open.stream()
                .filter(each -> open.stream().noneMatch(other -> other != each && shared.leadsTo(other, each)))
                .toList();
        return unfed.isEmpty() ? open : unfed;
    }

    private boolean isQuiet() {
        return shared.all().stream().allMatch(collector -> collector.dispatcher.isIdle())
                && shared.context.getRoutes().stream()
                        .filter(route -> !(route.getEndpoint() instanceof CollectorEndpoint))
                        .map(Route::getConsumer)
                        .noneMatch(consumer -> consumer instanceof ShutdownAware aware
                                && ServiceHelper.isStarted(consumer)
                                && aware.getPendingExchangesSize() > 0)
                && shared.context.getInflightRepository().size() == 0;
    }

    /** An exchange that hangs must not cost the open sets their turn before Camel forces the stop. */
    private boolean isRunningOutOfTime(long since) {
        return System.nanoTime() - since > timeoutNanos() / 2;
    }

    private long timeoutNanos() {
        ShutdownStrategy strategy = shared.context.getShutdownStrategy();
        return strategy.getTimeUnit().toNanos(strategy.getTimeout());
    }
}
