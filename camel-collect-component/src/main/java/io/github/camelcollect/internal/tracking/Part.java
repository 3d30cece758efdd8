package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Step;
import java.util.Objects;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * One part of a split or pass of a loop, and the mark that it starts with.
 *
 * <p>Most parts go straight to the collector that rejoins them, and have then nothing left to answer for. So where that is
 * all a part can reach, its {@link Run} is begun only when something asks for it: a step that makes copies, or an end that
 * comes before the send. A part is also the context of its own send and the callback of its own steps, which saves two objects.
 */
final class Part implements Mark, SendContext, AsyncCallback {
    private final SplitRun split;
    private final int index;
    private final Exchange exchange;
    private volatile @Nullable Branch branch;
    private volatile boolean delivered;
    /** Where the step that the part is at reports its end. */
    private @Nullable AsyncCallback afterStep;

    private boolean atLastStep;

    Part(SplitRun split, int index, Exchange exchange) {
        this.split = split;
        this.index = index;
        this.exchange = exchange;
    }

    /** Around one top-level step of a part. Camel has no place to hook a part as a whole, so the first begins it and the last ends it. */
    static Hook.Around around(Step child, Step split) {
        boolean first = split.children.indexOf(child) == 0;
        boolean last = split.children.indexOf(child) == split.children.size() - 1;
        return (exchange, callback, next) -> {
            TrackingState state = TrackingState.of(exchange);
            Part part = state == null || first ? null : of(state.mark);
            if (first && state != null && state.mark instanceof SplitRun begun) {
                part = begun.startPart(exchange);
                state.mark = part;
                state.rejection = null;
            }
            if (part == null || !part.split.step.id.equals(split.id)) {
                return next.process(exchange, callback);
            }
            part.afterStep = callback;
            part.atLastStep = last;
            return next.process(exchange, part);
        };
    }

    /** The part whose first branch this mark stands for, if it is one. */
    private static @Nullable Part of(@Nullable Mark mark) {
        if (mark instanceof Part part) {
            return part;
        }
        Branch branch = Mark.branchOf(mark);
        return branch != null && branch.owner instanceof Part part ? part : null;
    }

    @Override
    public Branch branch() {
        Branch begun = branch;
        return begun == null ? beginRun() : begun;
    }

    /** Whether this send needs no run. An open circuit breaker would have begun one, so it brings no rejection. */
    boolean goesStraightTo(TrackingListener collector, Exchange sent) {
        return branch == null && split.onlyTarget == collector && sent == exchange;
    }

    @Override
    public TrackedKey key() {
        return split.rejoiningAt(Objects.requireNonNull(split.onlyTarget)).key;
    }

    @Override
    public int partIndex() {
        return index;
    }

    @Override
    public int partCount() {
        return split.count();
    }

    @Override
    public boolean report() {
        return branch().report(exchange, Objects.requireNonNull(split.onlyTarget));
    }

    @Override
    public void delivered(int wireId) {
        delivered = true;
        Branch begun = branch;
        if (begun != null) {
            settle(begun);
        }
    }

    @Override
    public void done(boolean sync) {
        AsyncCallback callback = Objects.requireNonNull(afterStep);
        if (!atLastStep && !exchange.isRouteStop() && !Failures.hasFailed(exchange)) {
            callback.done(sync);
            return;
        }
        try {
            end();
        } finally {
            Branch begun = branch;
            if (begun == null) {
                callback.done(sync);
            } else {
                begun.run.goOn(exchange, callback, sync);
            }
        }
    }

    private void end() {
        Mark.put(exchange, split);
        if (Failures.mayBeRetried(exchange)) {
            split.mayBeRetried();
        }
        if (branch != null || !delivered) {
            branch().endAs(exchange);
        }
    }

    private synchronized Branch beginRun() {
        Branch begun = branch;
        if (begun == null) {
            begun = Run.startPart(split, index, exchange);
            begun.owner = this;
            branch = begun;
            if (delivered) {
                settle(begun);
            }
        }
        return begun;
    }

    private static void settle(Branch begun) {
        begun.delivered(begun.run.sets[0], 0);
    }
}
