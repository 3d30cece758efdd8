package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.collector.inlet.Addition;
import io.github.camelcollect.internal.collector.inlet.Admission;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.route.plan.Correlation;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * One send for which {@code maxMemory} has no room. Nothing is done for it that would change a result. It
 * takes the first of these steps that applies, and starts again after each that may have made some:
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

    private final Collector target;
    private final List<? extends Addition> messages;
    private final long bytes;
    private final MemoryBudget budget;
    private final Collection<Collector> collectors;
    private final long share;

    /** The collectors whose sets the send carries on. */
    private final List<Collector> carried;

    /** The target, and the collectors that its sets go on to. */
    private final List<Collector> chain;

    private final long beganAt = System.nanoTime();
    private final long beganByClock;
    private long deadline = beganAt + MAX_WAIT_NANOS;
    private @Nullable RunKey oldestRun;
    private boolean pausesSilence;

    Backpressure(Collector target, Exchange sender, List<? extends Addition> messages, long bytes) {
        this.target = target;
        this.messages = messages;
        this.bytes = bytes;
        budget = target.budget();
        collectors = target.registry.all();
        share = target.gate.share();
        carried = target.gate.carriedBy(sender);
        chain = collectors.stream()
                .filter(each -> each == target || target.leadsTo(each))
                .toList();
        beganByClock = target.context.clock.getAsLong();
    }

    /** As {@link Admission#waitForRoom}. */
    boolean untilRoom() {
        collectors.forEach(each -> each.dispatcher.beforeWaiting());
        try {
            return takeSteps();
        } finally {
            pauseSilence(false);
        }
    }

    private boolean takeSteps() {
        for (; ; waitBriefly()) {
            long held = budget.held();
            boolean mayWait =
                    System.nanoTime() < deadline && !Thread.currentThread().isInterrupted();
            boolean draining = mayWait && chain.stream().anyMatch(each -> mayWaitFor(each) && each.isDraining());
            if (draining && target.gate.isCrowded()) {
                continue;
            }
            // While sets drain, a large message must not lose its turn to small ones for ever.
            long needed = held + (draining ? 0 : bytes);
            long excess = needed - (carried.isEmpty() ? budget.limit() : budget.withReserve());
            if (excess <= 0) {
                return false;
            }
            boolean inReserve = held < budget.withReserve();
            boolean blocked = !inReserve && chain.stream().anyMatch(this::blocksTarget);
            Rule.Turn turn = messages.size() == 1 ? messages.get(0).turn() : Rule.Turn.NONE;
            boolean goesOn = target.heldBytes() + bytes <= share || (turn == Rule.Turn.NOW && inReserve);
            if (!blocked && (goesOn || (turn == Rule.Turn.NONE && isOfOldestRun()))) {
                sendBatchesEarly(excess, false);
                return false;
            }
            if (draining || (mayWait && turn == Rule.Turn.LATER)) {
                continue;
            }
            boolean mayClose =
                    inReserve || (!blocked && target.dispatcher.isRunning() && !target.dispatcher.hasBacklog());
            if (bytes == 0 || (mayClose && letsSetOut())) {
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
                if (carried.isEmpty() || !target.gate.hasHeapLeft()) {
                    throw target.gate.full(bytes);
                }
                return false;
            }
        }
    }

    /** While no route is making room, only silence can, by ending the windows of {@code eventTime}. It must then go on counting. */
    private void waitBriefly() {
        pauseSilence(collectors.stream().anyMatch(Collector::isDraining));
        LockSupport.parkNanos(POLL_NANOS);
    }

    /** A pause lasts from one round into the next, as on a busy machine the time between two waits may be long. */
    private void pauseSilence(boolean pause) {
        if (pause && !pausesSilence) {
            target.sets.silence.pause();
        } else if (!pause && pausesSilence) {
            target.sets.silence.resume();
        }
        pausesSilence = pause;
    }

    /** A message that completes a set frees at least one other, so of a list half must. */
    private boolean letsSetOut() {
        return 2 * messages.stream().filter(Addition::letsSetOut).count() >= messages.size();
    }

    /** A split further on takes its own turns, and gets no room unless its parts get through here. */
    private boolean blocksTarget(Collector later) {
        return later != target && later.heldBytes() > share && later.layout().correlation() != Correlation.SPLIT;
    }

    /** Runs that each fit must not all fail for each other, so they take turns. Each turn begins the others' wait anew. */
    private boolean isOfOldestRun() {
        if (messages.size() != 1 || !(messages.get(0).key() instanceof RunKey run)) {
            return false;
        }
        RunKey oldest = Objects.requireNonNullElse(target.gate.oldestRun(), run);
        if (!oldest.equals(oldestRun)) {
            oldestRun = oldest;
            deadline = System.nanoTime() + MAX_WAIT_NANOS;
        }
        // A part that waited on a pool's thread could keep the oldest run from ever getting one.
        return (oldest.equals(run) || run.sharesThreads())
                && target.gate.fitsAsRun(target.sets.memory.read(run, OpenSet::heapBytes) + bytes);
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
        if (bytes > budget.limit()) {
            return false;
        }
        long micros = TimeUnit.NANOSECONDS.toMicros(deadline - System.nanoTime());
        // A test's clock may stand still, and then no set comes any nearer to its time.
        boolean clockMoves =
                System.nanoTime() - beganAt < 5 * POLL_NANOS || target.context.clock.getAsLong() != beganByClock;
        // A set is due first and then drains. Asking in that order finds it even if it moves on in between.
        Predicate<Collector> mayFree = each -> each.heldBytes() > share
                && mayWaitFor(each)
                && ((clockMoves && each.sets.hasSetDueWithin(micros)) || each.isDraining());
        // A send that carries a set waits for no other collector, whose own sets could be waiting for this one's.
        return (oldestRun != null && !oldestRun.equals(messages.get(0).key()))
                || (carried.isEmpty() && collectors.stream().anyMatch(mayFree));
    }

    private boolean mayWaitFor(Collector other) {
        return !other.gate.isAwaitedBy(carried) && (chain.contains(other) || !other.leadsTo(target));
    }
}
