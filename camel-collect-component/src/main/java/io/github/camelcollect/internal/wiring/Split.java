package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.message.ErrorInfo;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.processor.MulticastProcessor;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a split or a loop, and the mark that its parts start with. Camel's own properties cannot stand in
 * for it: an inner split overwrites or inherits them, and two splits of one message share a correlation id.
 */
final class Split extends Mark {
    final String path;

    private final Step step;
    private final @Nullable Branch parent;
    private final Rejoining[] rejoinings;
    private final AtomicInteger started = new AtomicInteger();
    private final AtomicInteger made = new AtomicInteger();
    private final long beganAt = System.nanoTime();
    private volatile int count = Arrival.UNKNOWN;
    private boolean ended;
    private @Nullable String brokenBy;
    /** The claims of this attempt's sets on collectors further on, kept for the next attempt. */
    private @Nullable List<Branch> keptForRetry;

    /** One collector that the parts may go to. Where only a dynamic step leads to it, it hears nothing until one does. */
    private static final class Rejoining {
        final TrackingListener junction;
        final RunScope scope;
        final @Nullable Branch onward;
        final BitSet heldBack = new BitSet(0);
        final Map<Integer, Failure> heldBackFailures = new HashMap<>();
        volatile boolean engaged;

        Rejoining(TrackingListener junction, RunScope scope, @Nullable Branch onward) {
            this.junction = junction;
            this.scope = scope;
            this.onward = onward;
        }
    }

    /**
     * A collector that may rejoin the parts.
     *
     * @param visibly whether the routes show that the parts go there
     */
    record Rejoiner(Target target, Flow onward, boolean visibly) {}

    Split(Step step, List<Rejoiner> rejoiners, @Nullable Branch parent, Exchange exchange) {
        this.step = step;
        this.parent = parent;
        path = parent == null ? "" : parent.run.path();
        rejoinings = new Rejoining[rejoiners.size()];
        for (int i = 0; i < rejoinings.length; i++) {
            Rejoiner rejoiner = rejoiners.get(i);
            TrackingListener junction = rejoiner.target().junction;
            Branch onward = parent == null ? null : parent.fork(rejoiner.onward());
            RunScope scope = new RunScope(exchange.getExchangeId(), junction.now(), path, rejoiner.target(), onward);
            scope.noteTransaction(exchange.isTransacted());
            rejoinings[i] = new Rejoining(junction, scope, onward);
            if (rejoiner.visibly()) {
                rejoinings[i].engaged = true;
                junction.begin(scope, exchange);
            }
        }
    }

    @Override
    @Nullable
    Branch branch() {
        return parent;
    }

    /** How many parts there are, or {@link Arrival#UNKNOWN} so far. */
    int count() {
        return count;
    }

    void partMade() {
        made.incrementAndGet();
    }

    /** Starts the run of a part. Only here, before its first step, are Camel's properties sure to be this split's. */
    Branch startPart(Origin origin, Exchange part) {
        boolean loop = step.kind == Step.Kind.LOOP;
        int index = part.getProperty(
                loop ? ExchangePropertyKey.LOOP_INDEX : ExchangePropertyKey.SPLIT_INDEX, Integer.class);
        started.accumulateAndGet(index + 1, Math::max);
        if (count == Arrival.UNKNOWN && !step.is(Step.Trait.STREAMING)) {
            count = part.getProperty(
                    loop ? ExchangePropertyKey.LOOP_SIZE : ExchangePropertyKey.SPLIT_SIZE, Integer.class);
        } else if (!loop && Objects.equals(part.getProperty(ExchangePropertyKey.SPLIT_COMPLETE), true)) {
            count = index + 1;
        }
        return Run.start(origin, part, this, index);
    }

    @Nullable
    RunScope scopeFor(TrackingListener junction) {
        Rejoining rejoining = rejoiningAt(junction);
        return rejoining == null ? null : rejoining.scope;
    }

    void settle(TrackingListener junction, int index, @Nullable Failure failure) {
        Rejoining rejoining = rejoiningAt(junction);
        if (rejoining == null) {
            return;
        }
        if (!rejoining.engaged) {
            synchronized (this) {
                if (!rejoining.engaged) {
                    rejoining.heldBack.set(index);
                    if (failure != null) {
                        rejoining.heldBackFailures.put(index, new Failure(failure.cause(), null, null));
                    }
                    return;
                }
            }
        }
        junction.settlePart(rejoining.scope, index, count, failure);
    }

    void engage(TrackingListener junction) {
        Rejoining rejoining = rejoiningAt(junction);
        if (rejoining == null || rejoining.engaged) {
            return;
        }
        boolean endHeldBack;
        synchronized (this) {
            if (rejoining.engaged) {
                return;
            }
            rejoining.engaged = true;
            endHeldBack = ended;
        }
        rejoining.heldBack.stream()
                .forEach(index ->
                        junction.settlePart(rejoining.scope, index, count, rejoining.heldBackFailures.get(index)));
        if (endHeldBack) {
            junction.endSplit(rejoining.scope, started.get(), brokenBy);
        }
    }

    /** An error handler further out may yet run the split again, so this attempt must not settle any slot further on. */
    synchronized void mayBeRetried() {
        if (keptForRetry == null && !ended) {
            keptForRetry = Stream.of(rejoinings)
                    .flatMap(rejoining -> Stream.ofNullable(rejoining.engaged ? rejoining.onward : null))
                    .map(Branch::twin)
                    .toList();
        }
    }

    /** The split or loop has returned, with this exchange. */
    void end(Exchange exchange) {
        boolean retriable = !Failure.isFinal(exchange);
        if (retriable) {
            mayBeRetried();
        }
        List<Rejoining> engaged = new ArrayList<>(rejoinings.length);
        Map<Branch, Failure> failedUnheard = new HashMap<>(0);
        synchronized (this) {
            ended = true;
            brokenBy = whyBroken(exchange);
            if (brokenBy == null && count == Arrival.UNKNOWN) {
                // When its iterator ends in null, a parallel split returns with parts that are yet to start.
                started.accumulateAndGet(made.get(), Math::max);
            }
            for (Rejoining rejoining : rejoinings) {
                if (rejoining.engaged) {
                    engaged.add(rejoining);
                } else if (rejoining.onward != null && !rejoining.heldBackFailures.isEmpty()) {
                    // No set will tell of these failures, and to the collectors further on they must not look like a
                    // skip.
                    failedUnheard.put(
                            rejoining.onward,
                            rejoining.heldBackFailures.values().iterator().next());
                } else if (parent != null && rejoining.onward != null) {
                    parent.absorb(rejoining.onward);
                }
            }
        }
        for (Branch kept : Objects.requireNonNullElse(keptForRetry, List.<Branch>of())) {
            if (retriable && parent != null) {
                parent.absorb(kept);
            }
            kept.end((Failure) null);
        }
        failedUnheard.forEach(Branch::end);
        engaged.forEach(rejoining -> rejoining.junction.endSplit(rejoining.scope, started.get(), brokenBy));
    }

    private @Nullable String whyBroken(Exchange exchange) {
        if (started.get() == count) {
            return null;
        }
        // The failure of a part comes back as exhausted; that of the iterator or the expression does not.
        boolean failedItself = exchange.getException() != null
                && !exchange.getExchangeExtension().isRedeliveryExhausted();
        if (failedItself || (Failure.befell(exchange) && step.is(Step.Trait.MAY_BREAK_OFF))) {
            return ErrorInfo.textOf(ErrorInfo.causeOf(exchange));
        }
        if (step.kind == Step.Kind.LOOP) {
            boolean meantToEnd = count == Arrival.UNKNOWN || exchange.isRouteStop();
            return meantToEnd ? null : "Camel stopped before its last pass";
        }
        boolean partsLeft = count != Arrival.UNKNOWN || (step.is(Step.Trait.PARALLEL) && hasTimedOut(exchange));
        return partsLeft ? "it timed out or was stopped before its last part" : null;
    }

    /** Camel leaves no sign of a timeout, and a split that had one before any part started looks just like an empty one. */
    private boolean hasTimedOut(Exchange exchange) {
        return exchange.getContext().getProcessor(step.id) instanceof MulticastProcessor splitter
                && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beganAt) >= splitter.getTimeout();
    }

    private @Nullable Rejoining rejoiningAt(TrackingListener junction) {
        for (Rejoining rejoining : rejoinings) {
            if (rejoining.junction == junction) {
                return rejoining;
            }
        }
        return null;
    }
}
