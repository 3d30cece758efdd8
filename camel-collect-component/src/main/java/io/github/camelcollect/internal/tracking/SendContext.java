package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.route.plan.Correlation;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** What tracking knows of an exchange that is being sent to a collector. */
public final class SendContext {

    private final Exchange exchange;
    private final TrackingListener collector;
    private final TrackingState state;
    private final Mark mark;

    private final @Nullable TrackedSet set;

    /** In place of the set, for a part that has come straight here and so has no run. */
    private final @Nullable Part straight;

    private SendContext(Exchange exchange, TrackingListener collector, TrackingState state, Mark mark) {
        this.exchange = exchange;
        this.collector = collector;
        this.state = state;
        this.mark = mark;
        straight = mark instanceof Part part ? part : null;
        set = straight == null ? branch().run.setAt(collector) : null;
    }

    /** Null for an exchange that is in no run. */
    public static @Nullable SendContext of(Exchange exchange, TrackingListener collector) {
        TrackingState state = TrackingState.of(exchange);
        if (state == null) {
            return null;
        }
        if (state.mark instanceof Part part && part.goesStraightTo(collector)) {
            return new SendContext(exchange, collector, state, part);
        }
        // A wire tap straight into a collector has no route at whose entry its branch could begin.
        Branch tapped = state.mark instanceof Handoff handoff ? handoff.redeem(HookPlanner.TAPPED_WIRE) : null;
        if (tapped != null) {
            state.mark = tapped;
            Completions.atOwnEnd(exchange, tapped::endAs);
        }
        Branch branch = Mark.branchOf(state.mark);
        return branch == null ? null : new SendContext(exchange, collector, state, branch);
    }

    /** Whether a dynamic step is making this send, and not the error handler of one of its recipients. */
    public boolean isInDynamicStep() {
        return state.mark instanceof Handoff handoff
                && handoff.dynamicStep != null
                && handoff.caughtBefore == exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
    }

    /** The key of the set of the nearest run or split that has one at this collector; null if none has. */
    public @Nullable TrackedKey key() {
        if (straight != null) {
            return straight.split.rejoiningAt(collector).key;
        }
        if (set == null || !set.target.followsRuns()) {
            return null;
        }
        set.reach(exchange);
        SplitRun split = set.run().split;
        return split != null && set.target.correlation() == Correlation.SPLIT
                ? split.rejoiningAt(collector).key
                : set.key();
    }

    public int partIndex() {
        return straight != null ? straight.index : Objects.requireNonNull(set).run().index;
    }

    public int partCount() {
        return (straight != null
                        ? straight.split
                        : Objects.requireNonNull(Objects.requireNonNull(set).run().split))
                .count();
    }

    /** Why this message is no answer, if an open circuit breaker rejected its call. Only the first wire after it is told. */
    public @Nullable Throwable takeRejection() {
        Throwable rejection = state.rejection;
        state.rejection = null;
        return rejection;
    }

    /** The slot needs no more from this run. An {@code auto} collector's one slot has the id 0. */
    public void delivered(int wireId) {
        if (straight != null) {
            straight.delivered();
        } else if (set != null) {
            branch().delivered(set, wireId);
        }
    }

    /** The exchange waits for the reply of its run's set. */
    public void awaitsReply() {
        branch().await(Objects.requireNonNull(set));
    }

    /** Lets a failed exchange speak for the slots that it owes. False if it owes none. */
    public boolean report() {
        return branch().report(exchange, collector);
    }

    private Branch branch() {
        return Objects.requireNonNull(mark.branch());
    }
}
