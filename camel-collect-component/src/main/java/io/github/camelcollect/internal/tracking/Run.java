package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.plan.RunScope;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.route.plan.Target;
import io.github.camelcollect.internal.source.SourceReading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * One pass through a {@link RunScope}, with all the copies of its exchange, and the sets that are its own.
 *
 * <p>Runs nest. Say that a route calls a fan-out into {@code collect:x} twice, and that this fan-out also has one of the
 * wires of {@code collect:y}. Each call is a run with its own set at {@code x}. At {@code y} it uses the set of the run
 * around it, so it shares that run's lock.
 */
final class Run {

    private static final TrackedSet[] NO_SETS = {};

    final RunScope scope;
    /** Guards this run's branches and sets, and those of the runs that share sets with it. */
    final Run lock;
    /** The split of which this is a part, if it is one. */
    final @Nullable SplitRun split;

    final int index;
    /** Its own sets, of those that exist so far. */
    volatile TrackedSet[] sets = NO_SETS;

    /** The run of the scope's {@link RunScope#outer}. */
    private final @Nullable Run outer;

    private final String outerPath;
    /** On the lock's run: the branches that a dynamic step may yet send on. */
    private List<Branch> dynamicBranches = List.of();

    private final String id;
    private final long startedAt;
    private final @Nullable SourceReading reading;
    private volatile boolean offThread;

    private Run(RunScope scope, @Nullable Run caller, @Nullable SplitRun split, int index, Exchange exchange) {
        this.scope = scope;
        this.split = split;
        this.index = index;
        outerPath = split != null ? split.path : caller == null ? "" : caller.path();
        Run found = caller;
        while (found != null && found.scope != scope.outer) {
            found = found.outer;
        }
        outer = found;
        lock = found == null ? this : found.lock;
        // Only the key of a per-run set needs these.
        Target perRun = scope.firstPerRun;
        id = perRun == null ? "" : exchange.getExchangeId();
        startedAt = perRun == null ? 0 : TrackingListener.of(perRun).now();
        reading = perRun == null ? null : SourceReading.of(exchange);
    }

    /** Starts the run of a trigger's message, or of a call from another run, and returns its first branch. */
    static Branch start(RunScope scope, @Nullable Run caller, Exchange exchange) {
        return new Run(scope, caller, null, 0, exchange).begin(caller, exchange);
    }

    static Branch startPart(SplitRun split, int index, Exchange part) {
        return new Run(split.partScope, split.outerRun, split, index, part).begin(null, part);
    }

    private Branch begin(@Nullable Run caller, Exchange exchange) {
        Branch first;
        if (outer == null) {
            // No other thread knows of this run yet, and it shares no set.
            first = claimFirst();
        } else {
            synchronized (lock) {
                first = claimFirst();
            }
        }
        List<RunScope.Owned> expected = scope.expected;
        for (int i = 0; i < expected.size(); i++) {
            Target target = expected.get(i).target();
            if (target.isPerRun() && target.hasDeadline()) {
                TrackedSet callers = caller == null ? null : caller.existingSetAt(target.collector());
                open(expected.get(i)).startDeadline(callers, exchange);
            }
            List<Slot> outOfSight = scope.outOfSight(target);
            if (!outOfSight.isEmpty()) {
                open(expected.get(i)).awaitOutOfSight(outOfSight);
            }
        }
        return first;
    }

    private Branch claimFirst() {
        List<RunScope.Owned> expected = scope.expected;
        for (int i = 0; i < expected.size(); i++) {
            open(expected.get(i)).expect();
        }
        return new Branch(this, scope.flow);
    }

    /** This run's own set at a collector. Unless that exists already, the caller holds the lock. */
    private TrackedSet open(RunScope.Owned owned) {
        TrackedSet own = ownSetAt(owned.target().collector());
        if (own == null) {
            own = new TrackedSet(this, owned.target());
            TrackedSet[] more = Arrays.copyOf(sets, sets.length + 1);
            more[more.length - 1] = own;
            sets = more;
            own.onward = owned.onward().matters() ? new Branch(this, owned.onward()) : null;
        }
        return own;
    }

    /** The indexes of the parts from the outermost split down to this run. */
    String path() {
        if (split == null) {
            return outerPath;
        }
        return outerPath.isEmpty() ? Integer.toString(index) : outerPath + "." + index;
    }

    boolean isWithin(Run other) {
        return this == other || (outer != null && outer.isWithin(other));
    }

    TrackedKey newKey(Target target, @Nullable Branch onward) {
        return new TrackedKey(id, startedAt, path(), target, onward, reading);
    }

    /** The set that this run's messages go to at a collector: its own, or that of a run further out. Null if there is none. */
    @Nullable
    TrackedSet setAt(CollectorRef collector) {
        TrackedSet own = ownSetAt(collector);
        if (own != null) {
            return own;
        }
        RunScope.Owned owned = scope.owned(collector);
        if (owned == null) {
            return outer == null ? null : outer.setAt(collector);
        }
        synchronized (lock) {
            return open(owned);
        }
    }

    /** The same, but null for one that only a dynamic step could lead to, and none has. */
    @Nullable
    TrackedSet existingSetAt(CollectorRef collector) {
        TrackedSet own = ownSetAt(collector);
        return own != null || outer == null || scope.owned(collector) != null ? own : outer.existingSetAt(collector);
    }

    /** Notes that an exchange is on its way to these collectors' wires. */
    void reach(List<Target> targets, Exchange exchange) {
        for (int i = 0; i < targets.size(); i++) {
            TrackedSet set = setAt(targets.get(i).collector());
            if (set != null) {
                set.reach(exchange);
            }
        }
    }

    /** Settles every slot that no branch can reach any more, here and further out. Call it without the lock. */
    void settleUnclaimed() {
        for (TrackedSet set : sets) {
            set.settleUnclaimed();
        }
        if (outer != null) {
            outer.settleUnclaimed();
        }
    }

    /** The run's exchange has come to its end. It goes on once the run's own sets that have left are through their routes. */
    void goOn(Exchange exchange, AsyncCallback callback, boolean sync) {
        AsyncCallback next = callback;
        for (TrackedSet set : sets) {
            next = set.before(next, exchange);
        }
        next.done(sync);
    }

    /** From now on, sets that this run settles go through their route on another thread. */
    void settleOffThread() {
        lock.offThread = true;
    }

    boolean settlesOffThread() {
        return lock.offThread;
    }

    void addDynamic(Branch branch) {
        if (lock.dynamicBranches.isEmpty()) {
            lock.dynamicBranches = new ArrayList<>(2);
        }
        lock.dynamicBranches.add(branch);
    }

    void removeDynamic(Branch branch) {
        lock.dynamicBranches.remove(branch);
    }

    /** Whether a dynamic step of a live branch could still lead to this slot of the set. The caller holds the lock. */
    boolean mayBeReachedDynamically(TrackedSet set, Slot slot) {
        for (Branch branch : lock.dynamicBranches) {
            if (branch.awaited != set
                    && branch.flow.dynamic().contains(slot)
                    && branch.run.existingSetAt(slot.target().collector()) == set) {
                return true;
            }
        }
        return false;
    }

    private @Nullable TrackedSet ownSetAt(CollectorRef collector) {
        for (TrackedSet set : sets) {
            if (set.target.collector() == collector) {
                return set;
            }
        }
        return null;
    }
}
