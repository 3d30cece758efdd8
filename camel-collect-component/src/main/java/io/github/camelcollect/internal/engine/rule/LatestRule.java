package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.Collect.OnDuplicate;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.WireList;
import java.util.List;
import java.util.function.Supplier;

/** {@code mode=latest}: slots that stay filled. Once every wire has a value, each arrival sends the newest of each. */
public final class LatestRule extends SlotsRule {
    public LatestRule(Limits limits, Supplier<WireList> currentRoster) {
        super(Mode.LATEST, limits, currentRoster, OnDuplicate.REPLACE);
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
    boolean isFull(OpenSet set) {
        return hasAll(set, wire -> !wire.optional());
    }

    /** Sending a set frees nothing. Only replacing a value does. */
    @Override
    boolean completes(OpenSet set, Arrival arrival) {
        Entry previous = set.get(arrival.position());
        return previous != null && previous.bytes() >= arrival.entry().bytes();
    }

    @Override
    void close(OpenSet set, CompletedBy cause, long now, Effects effects) {
        List<Entry> held = set.entriesToClose();
        boolean news = !set.sent || !cause.gaveUp();
        int last = set.lastPosition;
        ClosedSet closed = takeOut(set, held, cause);
        if (cause.gaveUp()) {
            shut(set, cause, now);
        } else {
            set.roster = closed.roster();
            carry(
                    set,
                    held.stream().map(entry -> entry.carriedTo(entry.index())).toList());
            set.lastPosition = set.filled == 0 ? -1 : last;
        }
        sendOrDrop(set, closed, news, effects);
    }
}
