package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.engine.Arrival;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** The place in its run of an exchange that is being sent to a collector. */
public final class Whereabouts {
    private final Exchange exchange;
    private final Mark mark;
    private final Branch branch;

    private Whereabouts(Exchange exchange, Mark mark, Branch branch) {
        this.exchange = exchange;
        this.mark = mark;
        this.branch = branch;
    }

    /** Null for an exchange that is in no run. */
    public static @Nullable Whereabouts of(Exchange exchange) {
        Mark mark = Mark.on(exchange);
        if (mark instanceof Handoff handoff) {
            // A wire tap straight into a collector has no route at whose entry its branch could begin.
            Branch tapped = handoff.redeem(HookPlanner.TAPPED_WIRE);
            if (tapped != null) {
                Mark.put(exchange, tapped);
                Entrance.atEndOf(exchange, tapped::end);
                return new Whereabouts(exchange, tapped, tapped);
            }
        }
        Branch branch = Mark.branchOf(mark);
        return mark == null || branch == null ? null : new Whereabouts(exchange, mark, branch);
    }

    /** Whether a dynamic step is making this send, and not the error handler of one of its recipients. */
    public boolean isInDynamicStep() {
        return mark instanceof Handoff handoff
                && handoff.dynamicStep != null
                && handoff.caughtBefore == exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
    }

    /** The key of this run's set at a {@code slots} collector, or null if sets there are not this run. */
    public @Nullable RunScope runAt(TrackingListener junction) {
        if (mark instanceof Handoff handoff && handoff.dynamicStep != null) {
            branch.run.reachedDynamically(junction, exchange);
        } else {
            branch.run.chooseSet(junction, exchange);
        }
        return branch.run.scopeFor(junction);
    }

    /** The key of the nearest enclosing split's set at an {@code auto} collector, or null outside any. */
    public @Nullable RunScope splitAt(TrackingListener junction) {
        Split split = branch.run.split;
        return split == null ? null : split.scopeFor(junction);
    }

    /** Whether the collector had one shared round when this run began, whatever the routes have become since. */
    public boolean beganInSharedRound(TrackingListener junction) {
        return branch.run.origin.possible.targets().stream()
                .anyMatch(target -> target.junction == junction && target.correlation == Correlation.SHARED);
    }

    public int partIndex() {
        return branch.run.index;
    }

    public int partCount() {
        Split split = branch.run.split;
        return split == null ? Arrival.UNKNOWN : split.count();
    }

    /** The slot needs no more from this run. An {@code auto} collector's one slot has the id 0. */
    public void delivered(TrackingListener junction, int wireId) {
        branch.run.delivered(junction, wireId);
    }

    /** Lets a failed exchange speak for the slots that it owes. False if it owes none. */
    public boolean report(Exchange exchange, TrackingListener junction) {
        return branch.report(exchange, junction);
    }
}
