package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.collector.inlet.Admission;
import io.github.camelcollect.internal.collector.outlet.CarriedSet;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.route.plan.Correlation;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the collectors of a context within {@code maxMemory}, and never changes a result to do so. A send for which the budget has
 * no room takes the first of these steps that applies, and starts again after each that may have made some:
 *
 * <ol>
 *   <li>It goes on if its collector is within its share, or if it is of that collector's oldest run.
 *   <li>It waits while the collector's own closed sets are on their way through a running route.
 *   <li>It goes on if it completes a set.
 *   <li>It has batches that may be cut anywhere sent early.
 *   <li>It waits while room may still come: from an older run, a timeout, or another collector's route.
 *   <li>It is refused.
 * </ol>
 *
 * <p>A sender waits on its own thread, as a consumer whose thread came back would only take on the next message.
 *
 * <p>A send that carries an earlier collector's set is not refused, as its messages have been accepted. In
 *
 * <pre>{@code from("collect:lines").split(body()).to("collect:orders");}</pre>
 *
 * {@code orders} takes every line, and if it fills up, it is the senders to {@code lines} that wait and are refused.
 */
final class Backpressure {
    private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    final MemoryBudget budget;

    private final Collection<Collector> collectors;

    /** Whether the sets of one collector lead to another. */
    private final BiPredicate<Collector, Collector> leadsTo;

    Backpressure(MemoryBudget budget, Collection<Collector> collectors, BiPredicate<Collector, Collector> leadsTo) {
        this.budget = budget;
        this.collectors = collectors;
        this.leadsTo = leadsTo;
    }

    /** As {@link Admission#waitForRoom}. */
    boolean waitForRoom(Collector target, Exchange sender, Admission.Request request) {
        return (!budget.hasRoom(request.bytes()) || target.gate.isCrowded())
                && new Wait(target, sender, request).untilRoom();
    }

    /** As {@link Admission#requireRoom}. A run counts as the oldest here, as there is no waiting for its turn. */
    void requireRoom(Collector target, OpenSet set, long bytes) {
        boolean fits = budget.hasRoom(bytes)
                || target.heldBytes() + bytes <= share()
                || (set.key instanceof RunKey && fitsAsRun(set.heapBytes() + bytes));
        if (!fits) {
            throw full(bytes);
        }
    }

    /** The collectors whose sets a send carries on. Those sets wait for the send. */
    List<Collector> carriedBy(Exchange sender) {
        String earlier = CarriedSet.collectorOf(sender);
        return collectors.stream()
                .filter(each -> each.name().equals(earlier) || each.dispatcher.hasSetOnThisThread())
                .toList();
    }

    /** Whether a collector's route could be waiting for a send that carries the sets of these. */
    boolean dependsOn(Collector collector, List<Collector> carried) {
        return carried.stream().anyMatch(own -> own == collector || leadsTo.test(collector, own));
    }

    /** The collector that holds most. */
    Collector largest() {
        return Collections.max(collectors, Comparator.comparingLong(Collector::heldBytes));
    }

    /** What each collector may hold whatever the others do: an even share of half the budget. */
    private long share() {
        return budget.limit()
                / 2
                / Math.max(1, collectors.stream().filter(Collector::isInUse).count());
    }

    private boolean fitsAsRun(long bytes) {
        return bytes <= budget.limit() && hasHeapLeft();
    }

    /** Past this point nothing is let in for any reason, as running out of memory would lose every set. */
    private boolean hasHeapLeft() {
        return budget.held() < 2 * Math.max(budget.limit(), MemoryBudget.DEFAULT_LIMIT);
    }

    private CollectorFullException full(long bytes) {
        String limit = "maxMemory=" + MemoryBudget.print(budget.limit());
        String raise = "raise camel.component.collect.maxMemory.";
        Collector most = largest();
        String holder = "collect:" + most.name() + " holds most, " + MemoryBudget.print(most.heldBytes());
        if (bytes > budget.limit()) {
            return new CollectorFullException(
                    "it takes " + MemoryBudget.print(bytes) + ", more than " + limit + " allows all collectors; "
                            + holder + ". Send less at once, choose a part of it with source, or " + raise);
        }
        return new CollectorFullException(
                "the collectors are at " + limit + ", and " + holder + ", in " + most.openSets() + " open sets and "
                        + most.dispatcher.waiting() + " that wait for its route. " + adviceFor(most) + ", or " + raise);
    }

    private static String adviceFor(Collector collector) {
        if (!collector.dispatcher.isRunning()) {
            return "Start that route";
        }
        if (collector.dispatcher.hasBacklog()) {
            return "Find out why that route is slow or stuck";
        }
        return collector.setup.get().settings().mode().isBatch()
                ? "Its batches cannot be cut short, as that would change their result. Make them smaller, hold less with source or keep, set a dataSource"
                : "Set a timeout so that incomplete sets end, hold less with source or keep, set a dataSource";
    }

    /** One send for which there is no room. */
    private final class Wait {
        private final Collector target;
        private final Admission.Request request;
        private final long share = share();

        private final List<Collector> carried;

        /** The target, and the collectors that its sets go on to. */
        private final List<Collector> chain;

        private final long beganAt = System.nanoTime();
        private final long beganByClock;
        private long deadline = beganAt + MAX_WAIT_NANOS;
        private @Nullable RunKey oldestRun;

        Wait(Collector target, Exchange sender, Admission.Request request) {
            this.target = target;
            this.request = request;
            beganByClock = target.clock.getAsLong();
            carried = carriedBy(sender);
            chain = collectors.stream()
                    .filter(each -> each == target || leadsTo.test(target, each))
                    .toList();
        }

        boolean untilRoom() {
            collectors.forEach(each -> each.dispatcher.beforeWaiting());
            for (; ; waitBriefly()) {
                long held = budget.held();
                boolean mayWait =
                        System.nanoTime() < deadline && !Thread.currentThread().isInterrupted();
                boolean draining = mayWait && chain.stream().anyMatch(each -> mayWaitFor(each) && each.isDraining());
                if (draining && target.gate.isCrowded()) {
                    continue;
                }
                // While sets drain, a large message must not lose its turn to small ones for ever.
                long excess = held
                        + (draining ? 0 : request.bytes())
                        - (carried.isEmpty() ? budget.limit() : budget.withReserve());
                if (excess <= 0) {
                    return false;
                }
                boolean inReserve = held < budget.withReserve();
                // A split further on takes its own turns, and gets no room unless its parts get through here.
                boolean blocked = !inReserve
                        && chain.stream()
                                .anyMatch(each -> each != target
                                        && each.heldBytes() > share
                                        && !each.layout().correlation().equals(Correlation.SPLIT));
                Rule.Turn turn = request.turn();
                if (!blocked
                        && (isWithinShare()
                                || (turn == Rule.Turn.NOW && inReserve)
                                || (turn == Rule.Turn.NONE && isOfOldestRun()))) {
                    sendBatchesEarly(excess, false);
                    return false;
                }
                if (draining || (mayWait && turn == Rule.Turn.LATER)) {
                    continue;
                }
                boolean mayClose =
                        inReserve || (!blocked && target.dispatcher.isRunning() && !target.dispatcher.hasBacklog());
                if (request.bytes() == 0 || (mayClose && request.letsSetOut())) {
                    return false;
                }
                if (sendBatchesEarly(excess, !blocked)) {
                    continue;
                }
                if (mayClose && target.sendsEarly()) {
                    return true;
                }
                // A set may have got through its route since this round began, and then there is another.
                if (!mayWait || !(roomMayCome() || budget.held() < held)) {
                    if (carried.isEmpty() || !hasHeapLeft()) {
                        throw full(request.bytes());
                    }
                    return false;
                }
            }
        }

        /** While no route is making room, only silence can, by ending the windows of {@code eventTime}. It must then go on counting. */
        private void waitBriefly() {
            if (collectors.stream().noneMatch(Collector::isDraining)) {
                LockSupport.parkNanos(POLL_NANOS);
                return;
            }
            target.sets.silence.pause();
            LockSupport.parkNanos(POLL_NANOS);
            target.sets.silence.resume();
        }

        private boolean isWithinShare() {
            return target.heldBytes() + request.bytes() <= share;
        }

        /** Runs that each fit must not all fail for each other, so they take turns. Each turn begins the others' wait anew. */
        private boolean isOfOldestRun() {
            if (!(request.key() instanceof RunKey run)) {
                return false;
            }
            RunKey oldest = Objects.requireNonNullElse(target.gate.oldestRun(), run);
            if (!oldest.equals(oldestRun)) {
                oldestRun = oldest;
                deadline = System.nanoTime() + MAX_WAIT_NANOS;
            }
            // A part that waited on a pool's thread could keep the oldest run from ever getting one.
            return (oldest.equals(run) || run.sharesThreads())
                    && fitsAsRun(target.sets.memory.read(run, OpenSet::heapBytes) + request.bytes());
        }

        /** Another collector's batches are cut short only if it is past its share, and that would make the room. */
        private boolean sendBatchesEarly(long excess, boolean targetsToo) {
            return collectors.stream()
                    .filter(each -> each.sendsEarly() && each.hasSetsInMemory() && !each.dispatcher.hasBacklog())
                    .filter(each -> each == target ? targetsToo : each.heldBytes() > Math.max(share, excess - 1))
                    .max(Comparator.comparingLong(Collector::heldBytes))
                    .map(each -> each.sets.sendLargestBatches())
                    .orElse(false);
        }

        private boolean roomMayCome() {
            if (request.bytes() > budget.limit()) {
                return false;
            }
            long micros = TimeUnit.NANOSECONDS.toMicros(deadline - System.nanoTime());
            // A test's clock may stand still, and then no set comes any nearer to its time.
            boolean clockMoves =
                    System.nanoTime() - beganAt < 5 * POLL_NANOS || target.clock.getAsLong() != beganByClock;
            // A send that carries a set waits for no other collector, whose own sets could be waiting for this one's.
            return (oldestRun != null && !oldestRun.equals(request.key()))
                    || (carried.isEmpty()
                            && collectors.stream()
                                    .filter(each -> each.heldBytes() > share && mayWaitFor(each))
                                    .anyMatch(each ->
                                            each.isDraining() || (clockMoves && each.sets.hasSetDueWithin(micros))));
        }

        private boolean mayWaitFor(Collector other) {
            return !dependsOn(other, carried) && (chain.contains(other) || !leadsTo.test(other, target));
        }
    }
}
