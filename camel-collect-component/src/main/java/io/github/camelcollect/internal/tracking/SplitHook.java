package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.PartCounter;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.RunScope;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;

/**
 * Around a split or a loop whose parts lead to a collector.
 *
 * @param part the scope of each part
 * @param rejoiners the collectors that may rejoin the parts, each with where its set goes on to
 * @param waitsForBatches whether {@code endWithSource} has the split go on until its batches are through
 */
record SplitHook(Step step, RunScope part, List<RunScope.Owned> rejoiners, boolean waitsForBatches)
        implements Hook.Around {

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        TrackingState state = TrackingState.on(exchange);
        Mark mark = state.mark;
        SplitRun split = new SplitRun(this, Mark.branchOf(mark), exchange);
        state.mark = split;
        state.parts = step.is(Step.Trait.PARALLEL) && step.is(Step.Trait.STREAMING)
                ? PartCounter.calling(split.made::incrementAndGet)
                : null;
        return next.process(exchange, sync -> {
            try {
                TrackingState after = TrackingState.on(exchange);
                after.parts = null;
                after.mark = mark;
                split.end(exchange);
            } finally {
                split.goOn(exchange, callback, sync);
            }
        });
    }
}
