package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.route.model.CollectorRef;
import java.util.Objects;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * One part of a split or pass of a loop, and the mark that it starts with.
 *
 * <p>Most parts go straight to the collector that rejoins them, and have then nothing left to answer for. So where that is
 * all a part can reach, its {@link Run} is begun only when something asks for it: a step that makes copies, or an end that
 * comes before the send.
 */
final class Part implements Mark, AsyncCallback {
    final SplitRun split;
    final int index;
    private final Exchange exchange;
    private volatile @Nullable Branch branch;
    private volatile boolean delivered;
    /** Where the step that the part is at reports its end. A part is its own callback, which saves an object for each step. */
    private @Nullable AsyncCallback afterStep;

    private boolean atLastStep;

    Part(SplitRun split, int index, Exchange exchange) {
        this.split = split;
        this.index = index;
        this.exchange = exchange;
    }

    /** The part whose first branch this mark stands for, if it is one. */
    static @Nullable Part of(@Nullable Mark mark) {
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

    /** Whether a send to this collector needs no run. */
    boolean goesStraightTo(CollectorRef collector) {
        return branch == null && split.onlyTarget == collector;
    }

    /** It has got to the one collector that it can reach. */
    void delivered() {
        delivered = true;
        Branch begun = branch;
        if (begun != null) {
            settle(begun);
        }
    }

    AsyncCallback atStep(AsyncCallback callback, boolean last) {
        afterStep = callback;
        atLastStep = last;
        return this;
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
        begun.delivered(begun.run.ownSets()[0], 0);
    }
}
