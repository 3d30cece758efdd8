package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.camel.Timing;
import io.github.camelcollect.internal.collector.shared.Workers;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Route;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.spi.ShutdownStrategy;
import org.apache.camel.support.service.ServiceHelper;

/**
 * Ends the open sets when Camel stops. Camel polls for pending work while all routes still run, and this is the only
 * time at which a set can be sent and still get through the routes after it. Sets end only once nothing else is
 * moving, so those that can still be completed are, and collectors end before the ones that they feed. Camel cannot
 * stop an application's own threads, so in the end their sends are refused, as they could no longer be delivered.
 */
final class ShutdownDrain {

    /** Camel sleeps for a second between polls, so a short wait here is the quicker way to stop. */
    private static final long MAX_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** For this long before Camel forces the stop, sends are refused. Its second half is left to {@code discardUri}. */
    private static final long LAST_CALL_NANOS = TimeUnit.SECONDS.toNanos(4);

    /** How often a set may come round to its own collector, as one that always does would never let Camel stop. */
    private static final int MAX_LOOPS = 5;

    private final CamelContext context;
    private final Collection<Collector> collectors;
    /** How often each collector has had sets to end while nothing was moving. */
    private final Map<Collector, Integer> rounds = new HashMap<>();

    private long beganAt = System.nanoTime();
    private long gaveUpAt = beganAt - MAX_POLL_NANOS;
    private boolean drained;
    private boolean refusing;

    ShutdownDrain(CamelContext context, Collection<Collector> collectors) {
        this.context = context;
        this.collectors = collectors;
    }

    synchronized int pending() {
        long start = System.nanoTime();
        if (!drained && start - gaveUpAt < MAX_POLL_NANOS) {
            // Each collector's route asks in turn, and one wait for them all is enough.
            return 1;
        }
        // An exchange between a queue and its route shows nowhere, so quiet counts only when seen twice.
        for (boolean wasQuiet = drained; keepsLooking(start); LockSupport.parkNanos(Workers.POLL_NANOS)) {
            boolean quiet = isQuiet();
            List<Collector> open =
                    collectors.stream().filter(Collector::hasSetsInMemory).toList();
            drained = quiet && wasQuiet && open.isEmpty();
            if (drained && (refusing || stepsHoldMessages())) {
                return 0;
            }
            if (drained) {
                // Whatever got in before this is seen by two more looks.
                refuseSends();
                drained = false;
                wasQuiet = false;
            } else {
                boolean endedAny = endSets(open, quiet && wasQuiet);
                wasQuiet = quiet && !endedAny;
            }
        }
        gaveUpAt = System.nanoTime();
        return 1;
    }

    /** Near the end Camel is not let go to sleep, as it could wake too late for the last call. */
    private boolean keepsLooking(long since) {
        long now = System.nanoTime();
        boolean nearEnd =
                now - beganAt > lastCallNanos() - Timing.SHUTDOWN_POLL_NANOS && now - beganAt < timeoutNanos();
        return (now - since < MAX_POLL_NANOS || nearEnd)
                && !Thread.currentThread().isInterrupted();
    }

    private boolean endSets(List<Collector> open, boolean quiet) {
        boolean late = isRunningOutOfTime(beganAt);
        boolean lastCall = System.nanoTime() - beganAt > lastCallNanos();
        if (late) {
            collectors.forEach(Collector::leaveStoredSets);
        }
        if (lastCall) {
            refuseSends();
        }
        // Senders that await their sets are in flight, and there will be no quiet until those sets end.
        List<Collector> toEnd = quiet || late
                ? firstInLine(open)
                : open.stream().filter(each -> each.inlets.hasAwaitingSenders()).toList();
        if (quiet) {
            toEnd.forEach(each -> rounds.merge(each, 1, Integer::sum));
            toEnd.stream().filter(this::isFedFromOutside).forEach(this::refuseSendsUpTo);
            toEnd.stream().filter(each -> extraRounds(each) > MAX_LOOPS).forEach(each -> each.gate.refuseEverything());
        }
        (lastCall ? open : toEnd).forEach(each -> each.sets.endInMemory());
        if (System.nanoTime() - beganAt > (lastCallNanos() + timeoutNanos()) / 2) {
            // Camel is about to force the stop, after which discardUri may take nothing.
            collectors.stream()
                    .filter(each -> each.context.setupOrNull() != null
                            && each.context.settings().discardUri() != null)
                    .forEach(each -> each.dispatcher.discardWaiting());
        }
        return !toEnd.isEmpty();
    }

    /** The sets that this stop ends can fill a collector again only once for each other collector, unless it is in a loop. */
    private boolean isFedFromOutside(Collector collector) {
        return extraRounds(collector) > 0 && !collector.leadsTo(collector);
    }

    private int extraRounds(Collector collector) {
        return rounds.getOrDefault(collector, 0) - rounds.size();
    }

    private void refuseSendsUpTo(Collector last) {
        collectors.stream()
                .filter(each -> each == last || each.leadsTo(last))
                .forEach(each -> each.gate.refuseNewWork());
    }

    private void refuseSends() {
        refusing = true;
        collectors.forEach(each -> each.gate.refuseNewWork());
    }

    /** Camel is about to stop its routes, and to start counting its timeout. */
    synchronized void begin() {
        collectors.forEach(each -> each.sets.ifStored(JdbcStore::stopLooking));
        abandonStoppedCollectors();
        beganAt = System.nanoTime();
    }

    /** A route that is not running when Camel stops never will. What is held for it is discarded, while other routes still run. */
    private void abandonStoppedCollectors() {
        List<Collector> stopped =
                collectors.stream().filter(each -> !each.dispatcher.isRunning()).toList();
        stopped.forEach(Collector::abandon);
        long start = System.nanoTime();
        while (!stopped.stream().allMatch(each -> each.dispatcher.isIdle()) && !isRunningOutOfTime(start)) {
            LockSupport.parkNanos(Workers.POLL_NANOS);
        }
    }

    private List<Collector> firstInLine(List<Collector> open) {
        List<Collector> unfed = open.stream()
                .filter(each -> open.stream().noneMatch(other -> other != each && other.leadsTo(each)))
                .toList();
        return unfed.isEmpty() ? open : unfed;
    }

    private boolean isQuiet() {
        return collectors.stream().allMatch(collector -> collector.inlets.isIdle() && collector.dispatcher.isIdle())
                && context.getRoutes().stream()
                        .map(Route::getConsumer)
                        .filter(consumer -> consumer != null && CollectorEndpoint.of(consumer.getEndpoint()) == null)
                        .noneMatch(consumer -> consumer instanceof ShutdownAware aware
                                && ServiceHelper.isStarted(consumer)
                                && aware.getPendingExchangesSize() > 0)
                && context.getInflightRepository().size() == 0;
    }

    /** Camel also waits for such steps as {@code aggregate().completeAllOnStop()}, which may yet send to a collector. */
    private boolean stepsHoldMessages() {
        return context.getRoutes().stream()
                .flatMap(route -> route.getServices().stream())
                .flatMap(service -> ServiceHelper.getChildServices(service).stream())
                .anyMatch(step -> step instanceof ShutdownAware aware
                        && !(step instanceof Consumer)
                        && aware.getPendingExchangesSize() > 0);
    }

    /** An exchange that hangs must not cost the open sets their turn before Camel forces the stop. */
    private boolean isRunningOutOfTime(long since) {
        return System.nanoTime() - since > timeoutNanos() / 2;
    }

    private long lastCallNanos() {
        return timeoutNanos() - Math.min(LAST_CALL_NANOS, timeoutNanos() / 4);
    }

    private long timeoutNanos() {
        ShutdownStrategy strategy = context.getShutdownStrategy();
        return strategy.getTimeUnit().toNanos(strategy.getTimeout());
    }
}
