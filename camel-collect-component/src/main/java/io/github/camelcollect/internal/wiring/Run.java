package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.engine.Wire;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** One message from a trigger, or one part of a split, with all its copies. Its lock also guards its branches. */
final class Run {
    final Origin origin;
    final @Nullable Split split;
    final int index;

    private boolean transacted;
    private final String id;
    private final long startedAt;
    /** For each slot of the origin: how many branches may still reach it, {@link #FAILED} or {@link #SETTLED}. */
    private final int[] claims;

    private static final int SETTLED = -1;
    /** Failed whatever other branches claim, so that their ends no longer count, and yet to be told to its collector. */
    private static final int FAILED = -2;

    private static final RunScope[] NO_SCOPES = {};

    private final @Nullable RunScope[] scopes;

    /** The collectors at which the run could have had a set of its own, and has joined the shared round instead. */
    private @Nullable BitSet inSharedRound;

    private @Nullable Failure @Nullable [] failures;
    /** The collectors that the routes do not visibly lead to, but that the run has turned out to feed. */
    private List<TrackingListener> engaged = List.of();
    /** The routes that make a whole set and that the run has called, by id, and the dynamic steps that it has passed. */
    private @Nullable Set<Object> visited;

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

    /** What a branch's end lets out is sent from its thread, which may be in that exchange's transaction. */
    void noteTransaction(Exchange exchange) {
        if (exchange.isTransacted()) {
            transacted = true;
        }
    }

    /** Whether an exchange is on a branch of this run. */
    boolean has(Exchange exchange) {
        return Mark.on(exchange) instanceof Branch branch && branch.run == this;
    }

    /** False if the run has been there before. */
    synchronized boolean visit(Object place) {
        visited = visited == null ? new HashSet<>(2) : visited;
        return visited.add(place);
    }

    synchronized void forgetVisit(Object place) {
        if (visited != null) {
            visited.remove(place);
        }
    }

    private synchronized Set<Object> visited() {
        return visited == null ? Set.of() : Set.copyOf(visited);
    }

    /** The key of this run's set at a {@code slots} collector, or null if sets there are not this run. */
    @Nullable
    RunScope scopeFor(TrackingListener junction) {
        int at = origin.indexOfJoined(junction);
        if (at < 0) {
            return null;
        }
        // A scope is never replaced, and is safe to share without the lock.
        RunScope scope = scopes[at];
        return scope == null ? scopeOpenedAt(at) : scope;
    }

    private synchronized @Nullable RunScope scopeOpenedAt(int at) {
        Origin.Joined joined = origin.joined.get(at);
        if (scopes[at] == null && (!joined.dynamic() || joined.target().stated)) {
            openScope(at);
        }
        return scopes[at];
    }

    /** Notes that a dynamic step has sent the exchange towards these slots, whose sets are then this run if they can be. */
    void reachedDynamically(Reach slots, Exchange exchange) {
        slots.targets().forEach(target -> reachedDynamically(target.junction, exchange));
    }

    void reachedDynamically(TrackingListener junction, Exchange exchange) {
        int at = origin.indexOfJoined(junction);
        Origin.Joined joined = at < 0 ? null : origin.joined.get(at);
        RunScope scope = null;
        synchronized (this) {
            if (joined != null && joined.dynamic() && !engaged.contains(junction)) {
                if (isUndecided(at)) {
                    openScope(at);
                }
                scope = scopes[at];
            }
        }
        engage(junction);
        if (joined != null && scope != null) {
            if (joined.target().hasDeadline()) {
                junction.begin(scope, exchange);
            }
            reachedDynamically(joined.onward().declared(), exchange);
        }
    }

    /** The same as {@link #chooseSet} for each collector of these slots. */
    void chooseSets(Reach slots, Exchange exchange) {
        if (origin.anyDynamic) {
            slots.targets().forEach(target -> chooseSet(target.junction, exchange));
        }
    }

    /**
     * An exchange needs its set before any dynamic step has led to that collector. The set is this run if one is going
     * to. The choice holds for the rest of the run, so that its messages meet either way.
     */
    void chooseSet(TrackingListener junction, Exchange exchange) {
        int at = origin.anyDynamic ? origin.indexOfJoined(junction) : -1;
        if (at < 0 || scopeFor(junction) != null || !isUndecided(at)) {
            return;
        }
        if (origin.isSentOnTo(origin.joined.get(at).target(), exchange, visited())) {
            reachedDynamically(junction, exchange);
        } else {
            forgo(at);
        }
    }

    /** Whether the routes visibly lead to a collector, or the run has turned out to feed it. */
    synchronized boolean feeds(Target target) {
        return origin.declared.contains(target.slots.get(0)) || engaged.contains(target.junction);
    }

    private synchronized boolean isUndecided(int at) {
        return scopes[at] == null && (inSharedRound == null || !inSharedRound.get(at));
    }

    private void openScope(int at) {
        Origin.Joined joined = origin.joined.get(at);
        scopes[at] = new RunScope(id, startedAt, path(), joined.target(), onwardFrom(joined));
    }

    private Branch onwardFrom(Origin.Joined joined) {
        return new Branch(this, joined.onward(), joined.onward().possible().copyOfWays());
    }

    /** The run will have no set of its own at a collector, so it will not go on from there. */
    private void forgo(int at) {
        synchronized (this) {
            if (!isUndecided(at)) {
                return;
            }
            inSharedRound = inSharedRound == null ? new BitSet() : inSharedRound;
            inSharedRound.set(at);
        }
        Origin.Joined joined = origin.joined.get(at);
        if (joined.onward().matters()) {
            onwardFrom(joined).end((Failure) null);
        }
    }

    /** The next collector on the way that only a dynamic step could lead to, and that none can any more; or -1. */
    private synchronized int nextOutOfReach(int from) {
        for (int at = from; at < scopes.length; at++) {
            if (origin.joined.get(at).dynamic() && !isAnyClaimed(origin.slotsOfJoined(at))) {
                return at;
            }
        }
        return -1;
    }

    private boolean isAnyClaimed(int[] places) {
        for (int at : places) {
            if (claims[at] > 0) {
                return true;
            }
        }
        return false;
    }

    /** Notes that a message of this run has reached a slot. */
    void delivered(TrackingListener junction, int wireId) {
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
    void engage(TrackingListener junction) {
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

    /** Counts a claim on one of the slots as made, or with -1 as ended. The caller holds the lock. */
    void countClaim(Reach slots, int index, int change) {
        int at = origin.possible.indexOf(slots, index);
        if (at >= 0 && claims[at] >= 0) {
            claims[at] += change;
        }
    }

    /** Whether one of the slots is yet to be delivered, settled or failed for good. */
    boolean owes(Reach slots, int index) {
        int at = origin.possible.indexOf(slots, index);
        return at >= 0 && claims[at] >= 0;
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
            claims[at] = FAILED;
        }
    }

    /** Whether the collector of this slot takes skips and uncertain failures from this run. */
    boolean follows(Slot slot) {
        return slot.isRejoined() || scopeFor(slot.target().junction) != null;
    }

    /** Settles those of the slots that no branch can reach any more. Collectors are called outside the lock. */
    void settleUnclaimed(Reach slots) {
        for (int i = takeUnclaimed(slots, 0); i >= 0; i = takeUnclaimed(slots, i + 1)) {
            // The failure of a settled slot no longer changes.
            @Nullable Failure[] known = failures;
            settle(slots.slot(i), known == null ? null : known[origin.possible.indexOf(slots, i)]);
        }
        for (int at = origin.anyDynamic ? nextOutOfReach(0) : -1; at >= 0; at = nextOutOfReach(at + 1)) {
            Target target = origin.joined.get(at).target();
            RunScope stated = target.stated ? scopeFor(target.junction) : null;
            if (stated == null) {
                forgo(at);
            } else if (!feeds(target)) {
                stated.abandon(null);
            }
        }
    }

    /** Marks the next of the slots that no branch can reach as settled, and returns its index; or -1. */
    private synchronized int takeUnclaimed(Reach slots, int from) {
        for (int i = from; i < slots.size(); i++) {
            int at = origin.possible.indexOf(slots, i);
            Slot slot = slots.slot(i);
            // A dynamic step could lead to any collector, which is no reason to tell them all of a skip.
            if (at >= 0
                    && (claims[at] == 0 || claims[at] == FAILED)
                    && (slot.isRejoined() || origin.isVisiblyFed(at) || engaged.contains(slot.target().junction))) {
                claims[at] = SETTLED;
                return i;
            }
        }
        return -1;
    }

    private void settle(Slot slot, @Nullable Failure failure) {
        TrackingListener junction = slot.target().junction;
        Wire wire = slot.wire();
        if (slot.isRejoined()) {
            if (split != null) {
                split.settle(junction, index, failure);
            }
            return;
        }
        RunScope scope = scopeFor(junction);
        if (scope != null && wire != null) {
            scope.noteTransaction(transacted);
            junction.settleWire(scope, wire, failure);
        } else if (failure != null && slot.target().correlation != Correlation.RUN) {
            junction.failWire(wire, slot.sends().isEmpty() ? null : slot.sends().get(0), failure);
        }
    }
}
