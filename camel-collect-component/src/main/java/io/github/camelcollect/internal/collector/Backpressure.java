package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.message.HeapSize;
import io.github.camelcollect.internal.message.SetView;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import org.apache.camel.Exchange;

/**
 * Keeps the collectors of a context within {@code maxMemory}. A send for which there is no room takes these steps, and
 * starts again after each that may have made some:
 *
 * <ol>
 *   <li>It waits while closed sets are on their way through a running route, for 30 seconds at most. It waits on its own
 *       thread, since a consumer whose thread came back would only take on the next message. With {@code keep=none} a part also waits
 *       for its turn.
 *   <li>It is let in if it completes a set.
 *   <li>It has the largest batches sent early. For want of any, a message for a batch leaves as one by itself.
 *   <li>It is refused.
 * </ol>
 *
 * <p>Some sends are how a full collector drains, and these may use a reserve of half the budget: one that completes a set
 * behind others, and one from a collector's route. In
 *
 * <pre>{@code from("collect:lines").to("collect:orders");}</pre>
 *
 * the sets of {@code lines} wait for that very send, so past the reserve it waits only for the route of {@code orders}.
 */
final class Backpressure {
    private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final MemoryBudget budget;
    private final Collection<Collector> collectors;

    /** Whether the sets of one collector lead to another. */
    private final BiPredicate<Collector, Collector> leadsTo;

    /** What a send asks room for. */
    interface Request {
        /** 0 for a message that goes straight to a database, and so may have to wait but is never refused. */
        long bytes();

        boolean letsSetOut();

        default Rule.Turn turn() {
            return Rule.Turn.NONE;
        }
    }

    Backpressure(MemoryBudget budget, Collection<Collector> collectors, BiPredicate<Collector, Collector> leadsTo) {
        this.budget = budget;
        this.collectors = collectors;
        this.leadsTo = leadsTo;
    }

    /**
     * Returns once the send may go on, or throws {@link CollectorFullException}.
     *
     * @return whether its batch is to be sent as soon as the message is in it
     */
    boolean admit(Collector target, Exchange sender, Request request) {
        return (!hasRoom(request.bytes()) || target.isCrowded()) && makeRoom(target, sender, request);
    }

    boolean hasRoom(long bytes) {
        return budget.hasRoom(bytes);
    }

    /** The collector that holds most. */
    Collector largest() {
        return Collections.max(collectors, Comparator.comparingLong(Collector::heldBytes));
    }

    /** The refusal of a message for which there is no room. */
    CollectorFullException full(long bytes) {
        String limit = "maxMemory=" + MemoryBudget.print(budget.limit());
        String raise = "raise camel.component.collect.maxMemory.";
        Collector most = largest();
        String holder = "collect:" + most.name() + " holds most, " + MemoryBudget.print(most.heldBytes());
        if (bytes > budget.limit()) {
            return new CollectorFullException(
                    "it takes " + MemoryBudget.print(bytes) + ", more than " + limit + " allows all collectors; "
                            + holder + ". Send less at once, choose a part of it with source, or " + raise);
        }
        return new CollectorFullException("the collectors are at " + limit + ", and " + holder + ", in "
                + most.openSets() + " open sets and " + most.inspector().waiting() + " that wait for its route. "
                + adviceFor(most) + ", or " + raise);
    }

    private static String adviceFor(Collector collector) {
        if (!collector.isRunning()) {
            return "Start that route";
        }
        return collector.hasBacklog()
                ? "Find out why that route is slow or stuck"
                : "Set a timeout so that incomplete sets end, hold less with source or keep, set a dataSource";
    }

    private boolean makeRoom(Collector target, Exchange sender, Request request) {
        SetView carried = sender.getVariable(CollectedSet.VARIABLE) instanceof SetView set ? set : null;
        List<Collector> inRouteOf = collectors.stream()
                .filter(each -> each.hasSetOnThisThread()
                        || (carried != null && carried.getCollector().equals(each.name()) && each.hasBacklog()))
                .toList();
        // A message's variables count the set that it comes from a second time.
        long limit = inRouteOf.isEmpty()
                ? budget.limit()
                : budget.withReserve() + (carried == null ? 0 : HeapSize.of(carried));
        Collection<Collector> awaited = inRouteOf.isEmpty()
                ? collectors
                : inRouteOf.stream().anyMatch(own -> own == target || leadsTo.test(target, own))
                        ? List.of()
                        : List.of(target);
        long start = System.nanoTime();
        collectors.forEach(Collector::beforeWaiting);
        while (true) {
            boolean mayWait = System.nanoTime() - start < MAX_WAIT_NANOS
                    && !Thread.currentThread().isInterrupted();
            boolean draining = mayWait && awaited.stream().anyMatch(Collector::isDraining);
            boolean crowded = mayWait && target.isCrowded() && target.isDraining() && awaited.contains(target);
            // While sets drain, a large message must not lose its turn to small ones for ever.
            long excess = budget.held() + (draining ? 0 : request.bytes()) - limit;
            boolean inReserve = budget.held() < Math.max(limit, budget.withReserve());
            Rule.Turn turn = request.turn();
            if (turn == Rule.Turn.NOW && inReserve) {
                return false;
            }
            if (crowded || (excess > 0 && (draining || (mayWait && turn == Rule.Turn.LATER)))) {
                LockSupport.parkNanos(POLL_NANOS);
                continue;
            }
            boolean mayClose = (target.isRunning() && !target.hasBacklog()) || inReserve;
            if (excess <= 0 || request.bytes() == 0 || (mayClose && request.letsSetOut())) {
                return false;
            }
            if (!sendBatchesEarly(target, awaited, excess)) {
                if (mayClose && target.sendsEarly()) {
                    return true;
                }
                throw full(request.bytes());
            }
        }
    }

    /** Another collector's batches are cut short only if that would make the room. */
    private boolean sendBatchesEarly(Collector target, Collection<Collector> awaited, long excess) {
        return awaited.stream()
                .filter(each ->
                        each.sendsEarly() && each.hasSetsToEnd() && (each == target || each.heldBytes() >= excess))
                .max(Comparator.comparingLong(Collector::heldBytes))
                .map(Collector::sendLargestBatches)
                .orElse(false);
    }
}
