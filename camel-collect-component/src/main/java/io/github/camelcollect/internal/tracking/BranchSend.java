package io.github.camelcollect.internal.tracking;

import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * The send of an exchange that is on a branch.
 *
 * @param set that of the nearest run that has one at the collector
 */
record BranchSend(
        Exchange exchange,
        TrackingListener collector,
        TrackingState state,
        Branch branch,
        @Nullable TrackedSet set) implements SendContext {

    @Override
    public boolean isInDynamicStep() {
        return state.mark instanceof DynamicHandoff handoff
                && handoff.caughtBefore == exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
    }

    @Override
    public @Nullable TrackedKey key() {
        if (set == null || !set.target.followsRuns()) {
            return null;
        }
        set.reach(exchange);
        return set.run.split != null && set.target.rejoins() ? set.run.split.rejoiningAt(collector).key : set.key();
    }

    @Override
    public int partIndex() {
        return Objects.requireNonNull(set).run.index;
    }

    @Override
    public int partCount() {
        return Objects.requireNonNull(Objects.requireNonNull(set).run.split).count();
    }

    @Override
    public @Nullable Throwable takeRejection() {
        Throwable rejection = state.rejection;
        state.rejection = null;
        return rejection;
    }

    @Override
    public void delivered(int wireId) {
        if (set != null) {
            branch.delivered(set, wireId);
        }
    }

    @Override
    public void awaitsReply() {
        branch.await(Objects.requireNonNull(set));
    }

    @Override
    public boolean report() {
        return branch.report(exchange, collector);
    }
}
