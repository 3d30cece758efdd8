package io.github.camelcollect.wiring;

import io.github.camelcollect.engine.Wire;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** One message from a trigger, or one part of a split, with all its copies. Its lock also guards its branches. */
final class Run {
    final Origin origin;
    final @Nullable Split split;
    final int index;

    /** Whether the run has come to a dynamic fan-out. */
    volatile boolean dynamic;

    private final String id;
    private final long startedAt;
    /** For each slot of the origin: how many branches may still reach it, or {@link #SETTLED}. */
    private final int[] claims;

    private static final int SETTLED = -1;
    private static final RunScope[] NO_SCOPES = {};

    private final @Nullable RunScope[] scopes;
    private @Nullable Failure @Nullable [] failures;
    /** The collectors that the routes do not visibly lead to, but that the run has turned out to feed. */
    private List<Junction> engaged = List.of();

    private Run(Origin origin, Exchange exchange, @Nullable Split split, int index) {
        this.origin = origin;
        this.split = split;
        this.index = index;
        claims = origin.claims.clone();
        boolean hasSets = !origin.joined.isEmpty();
        scopes = hasSets ? new RunScope[origin.joined.size()] : NO_SCOPES;
        id = hasSets ? exchange.getExchangeId() : "";
        startedAt = hasSets ? origin.joined.get(0).target().junction.now() : 0;
    }

    /** Starts a run, and returns its first branch. */
    static Branch start(Origin origin, Exchange exchange, @Nullable Split split, int index) {
        Run run = new Run(origin, exchange, split, index);
        for (Origin.Joined joined : origin.joined) {
            Target target = joined.target();
            RunScope scope = !joined.dynamic() && target.hasDeadline() ? run.scopeFor(target.junction) : null;
            if (scope != null) {
                target.junction.begin(scope, exchange);
            }
        }
        return new Branch(run, origin.flow, origin.flow.possible().copyOfWays());
    }

    /** The indexes of the parts from the outermost split down to this run. */
    String path() {
        if (split == null) {
            return "";
        }
        return split.path.isEmpty() ? Integer.toString(index) : split.path + "." + index;
    }

    /** The key of this run's set at a {@code slots} collector, or null if sets there are not this run. */
    synchronized @Nullable RunScope scopeFor(Junction junction) {
        int at = origin.indexOfJoined(junction);
        if (at < 0) {
            return null;
        }
        Origin.Joined joined = origin.joined.get(at);
        if (scopes[at] == null && (dynamic || !joined.dynamic() || joined.target().stated)) {
            Target target = joined.target();
            Branch onward =
                    new Branch(this, joined.onward(), joined.onward().possible().copyOfWays());
            scopes[at] = new RunScope(id, startedAt, path(), target, onward);
        }
        return scopes[at];
    }

    /** Notes that a message of this run has reached a slot. */
    void delivered(Junction junction, int wireId) {
        boolean expected = false;
        synchronized (this) {
            int at = origin.indexOf(junction, wireId);
            if (at >= 0) {
                claims[at] = SETTLED;
                expected = origin.isVisiblyFed(at);
            }
        }
        if (!expected) {
            engage(junction);
        }
    }

    /** Notes that the run does feed a collector, and tells it what was held back while that was in doubt. */
    void engage(Junction junction) {
        synchronized (this) {
            if (engaged.contains(junction)) {
                return;
            }
            engaged = Stream.concat(engaged.stream(), Stream.of(junction)).toList();
        }
        if (split != null) {
            split.engage(junction);
        }
        settleUnclaimed(origin.possible);
    }

    /** Counts a claim on a slot as made, or with -1 as ended. The caller holds the lock. */
    void countClaim(Slot slot, int change) {
        int at = origin.possible.indexOf(slot.serial());
        if (at >= 0 && claims[at] != SETTLED) {
            claims[at] += change;
        }
    }

    /** Whether a slot is yet to be delivered or settled. The caller holds the lock. */
    boolean owes(Slot slot) {
        int at = origin.possible.indexOf(slot.serial());
        return at >= 0 && claims[at] != SETTLED;
    }

    /**
     * Notes that a branch failed on its way to a slot. The caller holds the lock.
     *
     * @param decisive whether to settle the slot although other branches hold claims on it
     */
    void fail(Slot slot, Failure failure, boolean decisive) {
        int at = origin.possible.indexOf(slot.serial());
        if (failures == null) {
            failures = new Failure[claims.length];
        }
        if (failures[at] == null || decisive) {
            failures[at] = failure;
        }
        if (decisive) {
            claims[at] = 0;
        }
    }

    /** Whether the collector of this slot takes skips and uncertain failures from this run. */
    boolean follows(Slot slot) {
        return slot.isRejoined() || scopeFor(slot.target().junction) != null;
    }

    /** Settles those of the slots that no branch can reach any more. Collectors are called outside the lock. */
    void settleUnclaimed(Reach slots) {
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.slot(i);
            Failure failure;
            synchronized (this) {
                int at = origin.possible.indexOf(slot.serial());
                if (at < 0 || claims[at] != 0) {
                    continue;
                }
                // A dynamic step could lead to any collector, which is no reason to tell them all of a skip.
                if (!slot.isRejoined() && !origin.isVisiblyFed(at) && !engaged.contains(slot.target().junction)) {
                    continue;
                }
                claims[at] = SETTLED;
                failure = failures == null ? null : failures[at];
            }
            settle(slot, failure);
        }
    }

    private void settle(Slot slot, @Nullable Failure failure) {
        Junction junction = slot.target().junction;
        Wire wire = slot.wire();
        if (slot.isRejoined()) {
            if (split != null) {
                split.settle(junction, index, failure);
            }
            return;
        }
        RunScope scope = scopeFor(junction);
        if (scope != null && wire != null) {
            junction.settleWire(scope, wire, failure);
        } else if (failure != null && slot.target().correlation != Correlation.RUN) {
            junction.failWire(wire, slot.sends().isEmpty() ? null : slot.sends().get(0), failure);
        }
    }
}
