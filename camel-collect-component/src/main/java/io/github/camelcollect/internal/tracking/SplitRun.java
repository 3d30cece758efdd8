package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.PartCounter;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Flow;
import io.github.camelcollect.internal.route.plan.RunScope;
import io.github.camelcollect.internal.route.plan.Target;
import io.github.camelcollect.internal.source.SourceEnd;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a split or a loop, and the mark that its parts start with. Camel's own properties cannot stand in for
 * it: an inner split overwrites or inherits them, and two splits of one message share a correlation id.
 *
 * <p>It counts the parts that start. If a split of 5 returns after 5 have, the collector waits for those 5. If it returns
 * after 2, with {@code stopOnException} or at its timeout, the collector waits for those 2 and then raises the set as
 * broken off.
 */
final class SplitRun implements Mark {

    final String path;
    final Step step;
    final RunScope partScope;
    /** The run whose sets the parts feed besides their own, if they feed any. */
    final @Nullable Run outerRun;

    /** The collector that rejoins the parts, if they can reach no other. */
    final @Nullable TrackingListener onlyTarget;

    private final Rejoining[] rejoinings;
    private final AtomicInteger started = new AtomicInteger();
    /** How many parts a parallel streaming split has made, of which some may be yet to start. */
    private final AtomicInteger made = new AtomicInteger();

    private final long beganAt;
    private final boolean parallel;
    private final boolean streaming;
    private final boolean waitsForBatches;

    /** Null once the split has ended, so that a late part keeps nothing else alive. */
    private volatile @Nullable Branch parent;

    private volatile int count = Arrival.UNKNOWN;
    /** The claims of this attempt's sets on collectors further on, kept for the next attempt. */
    private @Nullable List<Branch> keptForRetry;

    /**
     * Around a split or a loop whose parts lead to a collector.
     *
     * @param part the scope of each part
     * @param waitsForBatches whether {@code endWithSource} has the split go on until its batches are through
     */
    record Around(Step step, RunScope part, List<RunScope.Owned> rejoiners, boolean waitsForBatches)
            implements Hook.Around {
        @Override
        public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
            TrackingState state = TrackingState.on(exchange);
            Mark mark = state.mark;
            SplitRun split = new SplitRun(this, Mark.branchOf(mark), exchange);
            state.mark = split;
            state.parts = split.parallel && split.streaming ? PartCounter.calling(split.made::incrementAndGet) : null;
            return next.process(exchange, sync -> split.leave(exchange, mark, callback, sync));
        }
    }

    private SplitRun(Around plan, @Nullable Branch parent, Exchange exchange) {
        this.step = plan.step();
        this.parent = parent;
        waitsForBatches = plan.waitsForBatches();
        parallel = step.is(Step.Trait.PARALLEL);
        streaming = step.is(Step.Trait.STREAMING);
        path = parent == null ? "" : parent.run.path();
        partScope = parent == null
                ? plan.part()
                : Objects.requireNonNull(plan.part().within(parent.run.scope).first());
        outerRun = parent == null || partScope.outer == null ? null : parent.run;
        Target only = partScope.onlyRejoiner();
        onlyTarget = only == null ? null : TrackingListener.of(only);
        beganAt = step.startTime();
        rejoinings = new Rejoining[plan.rejoiners().size()];
        for (int i = 0; i < rejoinings.length; i++) {
            Target target = plan.rejoiners().get(i).target();
            Flow onward = plan.rejoiners().get(i).onward();
            boolean declared = partScope.declaresAny(target);
            Branch goingOn = null;
            if (parent != null && onward.matters()) {
                goingOn = declared ? parent.fork(onward) : parent.forkUnplanned(onward, false);
            }
            rejoinings[i] = new Rejoining(target, goingOn, path, exchange, declared);
            if (parallel) {
                rejoinings[i].key.shareThreads();
            }
        }
    }

    @Override
    public @Nullable Branch branch() {
        return parent;
    }

    /**
     * How many parts there are, or {@link Arrival#UNKNOWN} so far. A split that waits for its batches tells only at its end, so that
     * its summary comes after them.
     */
    int count() {
        return waitsForBatches ? Arrival.UNKNOWN : count;
    }

    /** Starts a part. Only here, before its first step, are Camel's properties sure to be this split's. */
    Part startPart(Exchange part) {
        boolean loop = step.kind == Step.Kind.LOOP;
        int index = (Integer) part.getProperty(loop ? ExchangePropertyKey.LOOP_INDEX : ExchangePropertyKey.SPLIT_INDEX);
        if (parallel) {
            started.accumulateAndGet(index + 1, Math::max);
        } else {
            // Each part, and then the end, comes after the one before, so this needs no fence.
            started.setPlain(index + 1);
        }
        if (count == Arrival.UNKNOWN && !streaming) {
            count = part.getProperty(
                    loop ? ExchangePropertyKey.LOOP_SIZE : ExchangePropertyKey.SPLIT_SIZE, Integer.class);
        } else if (count == Arrival.UNKNOWN
                && !loop
                && Objects.equals(part.getProperty(ExchangePropertyKey.SPLIT_COMPLETE), true)) {
            count = index + 1;
        }
        Part begun = new Part(this, index, part);
        if (onlyTarget == null) {
            begun.branch();
        }
        return begun;
    }

    /** An error handler further out may yet run the split again, so this attempt must not settle any slot further on. */
    synchronized void mayBeRetried() {
        if (keptForRetry == null && parent != null) {
            keptForRetry = Stream.of(rejoinings)
                    .map(Rejoining::twinOfOnward)
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    /** The split or loop has returned. The exchange goes on once the sets that have left are through their routes. */
    private void leave(Exchange exchange, @Nullable Mark before, AsyncCallback callback, boolean sync) {
        try {
            TrackingState state = TrackingState.on(exchange);
            state.parts = null;
            state.mark = before;
            end(exchange);
        } finally {
            AsyncCallback next = callback;
            for (Rejoining rejoining : rejoinings) {
                next = rejoining.key.before(next, exchange);
            }
            next.done(sync);
        }
    }

    private void end(Exchange exchange) {
        boolean retriable = Failures.mayBeRetried(exchange);
        if (retriable) {
            mayBeRetried();
        }
        Branch caller;
        synchronized (this) {
            caller = parent;
            parent = null;
        }
        if (hasLeftPartsBehind(exchange)) {
            started.set(count);
        }
        String brokenBy = whyBroken(exchange);
        if (brokenBy == null && count == Arrival.UNKNOWN) {
            // When its iterator ends in null, a parallel split returns with parts that are yet to start.
            started.accumulateAndGet(made.get(), Math::max);
        }
        for (Branch kept : Objects.requireNonNullElse(keptForRetry, List.<Branch>of())) {
            if (retriable && caller != null) {
                caller.absorb(kept);
            }
            kept.end(null);
        }
        for (Rejoining rejoining : rejoinings) {
            rejoining.end(started.get(), brokenBy, caller);
        }
    }

    /**
     * A parallel fan-out can return before its later copies have begun. Camel checks that all the copies sent so far are
     * back, and only then that all have been sent. If the first copy is quick, and its thread is held up between the two
     * checks, the step ends while the others wait for a thread. They still run, so the set waits for them.
     */
    private boolean hasLeftPartsBehind(Exchange exchange) {
        return parallel
                && started.get() < count
                && !Failures.hasFailed(exchange)
                && !exchange.isRouteStop()
                && !step.hasTimedOut(beganAt);
    }

    private @Nullable String whyBroken(Exchange exchange) {
        // The failure of a part comes back as exhausted; that of the iterator or the expression does not.
        boolean failedItself = exchange.getException() != null
                && !exchange.getExchangeExtension().isRedeliveryExhausted();
        boolean batchFailed = exchange.getException() instanceof SourceEnd.BatchFailedException;
        if (started.get() == count && !batchFailed) {
            return null;
        }
        if (batchFailed || failedItself || (Failures.hasFailed(exchange) && step.is(Step.Trait.MAY_BREAK_OFF))) {
            return ErrorInfo.textOf(ErrorInfo.causeOf(exchange));
        }
        if (step.kind == Step.Kind.LOOP) {
            boolean meantToEnd = count == Arrival.UNKNOWN || exchange.isRouteStop();
            return meantToEnd ? null : "Camel stopped before its last pass";
        }
        boolean partsLeft = count != Arrival.UNKNOWN
                || step.hasTimedOut(beganAt)
                || (exchange.isRouteStop() && step.is(Step.Trait.MAY_BREAK_OFF));
        return partsLeft ? "it timed out or was stopped before its last part" : null;
    }

    Rejoining rejoiningAt(CollectorRef collector) {
        for (Rejoining rejoining : rejoinings) {
            if (rejoining.collector == collector) {
                return rejoining;
            }
        }
        throw new IllegalStateException("collect:" + collector.name() + " does not rejoin " + step.id);
    }
}
