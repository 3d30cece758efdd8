package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.WireList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** {@code mode=latest}: every wire is sticky, so once each has a value, each arrival sends the newest of each. */
public final class LatestRule extends SlotsRule {
    public LatestRule(Limits limits, Supplier<WireList> currentRoster, UnaryOperator<ClosedSet> copier) {
        super(Mode.LATEST, limits, currentRoster, OnDuplicate.REPLACE, copier);
    }

    /** A message that failed on its way is no value, and would spoil every set until the next of its wire. */
    @Override
    public boolean acceptIfEmpty(OpenSet set, Arrival arrival, long now, Effects effects) {
        return false;
    }

    @Override
    public void noteFailure(OpenSet set, Arrival failed, long now, Effects effects) {}

    /** A run never skips a wire here, so an optional one is simply not waited for. */
    @Override
    boolean isFull(OpenSet set, WireList roster) {
        return hasAll(set, roster, wire -> !wire.optional());
    }

    /** Sending a set frees nothing. Only replacing a value does. */
    @Override
    boolean completes(OpenSet set, Arrival arrival) {
        Entry previous = set.get(arrival.position());
        return previous != null && previous.bytes() >= arrival.entry().bytes();
    }

    /** A timeout forgets a key that has fallen quiet. */
    @Override
    boolean stays(OpenSet set, Entry entry, CompletedBy cause) {
        return !cause.gaveUp();
    }
}
