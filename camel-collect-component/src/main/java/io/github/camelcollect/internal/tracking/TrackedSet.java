package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.LostExchanges;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.route.plan.Target;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * One run's set at one collector: for each slot, how many branches may still reach it. The run's lock guards it.
 *
 * <p>Say that two arms may reach one slot, so that its count is 2. The first arm throws: the failure is noted, and the
 * count is 1. If the second delivers, the slot is settled and the note is forgotten. If it ends without a send, the count
 * is 0, and the collector is told of the failure. With no such note, it would be told of a skip.
 */
final class TrackedSet {

    /** Delivered, or told to the collector as failed or skipped. */
    private static final int SETTLED = -1;
    /** Failed whatever other branches claim, and yet to be told. */
    private static final int FAILED = -2;

    final Target target;
    final Run run;
    /** It holds the claims of the set's own route, so that collectors further on wait for the set. */
    @Nullable
    Branch onward;

    private final int[] claims;

    /** How many open slots have no claim, or have failed. While none has, there is no need for the lock. */
    private volatile int unclaimed;

    private @Nullable BranchFailure @Nullable [] failures;
    private volatile State state = State.UNEXPECTED;
    private volatile @Nullable TrackedKey key;

    /** The entries into routes that may each be this set's whole fan-out. See {@link ScopeHook}. */
    private List<ScopeHook.Visit> visits = List.of();

    private enum State {
        /** The run may have no set here, so the collector is told nothing. */
        UNEXPECTED,
        /** The routes visibly lead here, though perhaps only through calls that have sets of their own. */
        EXPECTED,
        /** An exchange is on its way to a wire, or has been there. */
        REACHED
    }

    TrackedSet(Run run, Target target) {
        this.run = run;
        this.target = target;
        claims = new int[target.slots().size()];
        unclaimed = claims.length;
    }

    void expect() {
        if (state == State.UNEXPECTED) {
            state = State.EXPECTED;
        }
    }

    /** Waits for wires that only a bean can lead to, for as long as any exchange of the run exists. */
    void awaitOutOfSight(List<Slot> slots) {
        synchronized (run.lock) {
            slots.forEach(slot -> count(slot.index(), 1));
        }
        TrackedKey waiting = key();
        TrackingListener collector = listener();
        Cleaner.Cleanable unused = LostExchanges.whenUnreachable(run, () -> {
            waiting.leaveOffThread();
            slots.forEach(
                    slot -> collector.settleWire(waiting, Objects.requireNonNull(slot.wire()), BranchFailure.lost()));
        });
    }

    /** A call has had a set of its own in this one's place, so a failure or a skip before the next call is no set's. */
    void supersede() {
        if (state == State.EXPECTED) {
            state = State.UNEXPECTED;
        }
    }

    /** Lets a route that is entered from this run fill the set. False if an earlier entry came for the same slots. */
    boolean lendTo(ScopeHook.Visit visit, Run caller) {
        synchronized (run.lock) {
            if (visits.stream().anyMatch(earlier -> earlier.keepsOut(visit, caller, target))) {
                return false;
            }
            visits = Stream.concat(visits.stream().filter(ScopeHook.Visit::counts), Stream.of(visit))
                    .toList();
            return true;
        }
    }

    /** A later entry begins a set of its own. If that is a retry, the slots that this attempt leaves empty have failed. */
    void failIfRetried(Exchange entering) {
        if (Failures.isTriedAgain(entering)) {
            synchronized (run.lock) {
                IntStream.range(0, claims.length)
                        .filter(this::isOpen)
                        .forEach(index -> fail(index, BranchFailure.causedBy(ErrorInfo.causeOf(entering)), false));
            }
        }
    }

    /** Opens the set at its collector. The first call to have a set of its own takes over the caller's, and its time. */
    void startDeadline(@Nullable TrackedSet callers, Exchange origin) {
        TrackedKey taken = null;
        if (callers != null) {
            synchronized (callers.run.lock) {
                taken = callers.isUnused() && callers.state == State.EXPECTED ? callers.key : null;
                callers.key = taken == null ? callers.key : null;
            }
        }
        key = taken;
        if (taken == null) {
            listener().begin(key(), origin);
        } else if (!taken.passTo(onward) && onward != null) {
            onward.end(null);
        }
    }

    void reach(Exchange exchange) {
        if (state == State.REACHED) {
            return;
        }
        synchronized (run.lock) {
            state = State.REACHED;
            if (key == null && target.isPerRun() && !target.hasDeadline()) {
                key = run.newKey(target, onward);
            }
        }
        if (run.split != null && target.rejoins()) {
            run.split.rejoiningAt(target.collector()).reach(run.split.count(), exchange);
        } else if (target.isPerRun()) {
            if (target.hasDeadline() && key == null) {
                listener().begin(key(), exchange);
            }
            if (onward != null) {
                run.reach(onward.flow.declared().targets(), exchange);
            }
        }
    }

    /** The key of a per-run set. */
    TrackedKey key() {
        TrackedKey known = key;
        if (known != null) {
            return known;
        }
        synchronized (run.lock) {
            known = Objects.requireNonNullElseGet(key, () -> run.newKey(target, onward));
            key = known;
            return known;
        }
    }

    /** As {@link TrackedKey#before}. */
    AsyncCallback before(AsyncCallback callback, Exchange exchange) {
        TrackedKey known = key;
        return known == null ? callback : known.before(callback, exchange);
    }

    /** Where a slot is, which may be of a later plan than this set's; or -1. */
    int indexOf(Slot slot) {
        return slot.target().equals(target) ? slot.index() : target.indexOf(slot.wireId());
    }

    boolean isOpen(int index) {
        return index >= 0 && claims[index] >= 0;
    }

    boolean isExpected() {
        return state != State.UNEXPECTED;
    }

    int claimsOn(int index) {
        return Math.max(0, claims[index]);
    }

    /** Whether nothing has been delivered, or noted, for any slot. */
    boolean isUnused() {
        for (int count : claims) {
            if (count == SETTLED) {
                return false;
            }
        }
        return failures == null;
    }

    /** Counts a claim as made, or with -1 as ended. */
    void count(int index, int change) {
        if (isOpen(index)) {
            setClaims(index, claims[index] + change);
        }
    }

    /** Settles the slot of a wire, and returns its index or -1. The caller holds the lock. */
    int delivered(int wireId) {
        int index = target.indexOf(wireId);
        if (index >= 0 && claims[index] != SETTLED) {
            setClaims(index, SETTLED);
        }
        return index;
    }

    /**
     * Notes that a branch failed on its way to an open slot.
     *
     * @param decisive whether to settle the slot although other branches may still reach it
     */
    void fail(int index, BranchFailure failure, boolean decisive) {
        if (failures == null) {
            failures = new BranchFailure[claims.length];
        }
        if (failures[index] == null || decisive) {
            failures[index] = failure;
        }
        if (decisive) {
            setClaims(index, FAILED);
        }
    }

    /** Tells the collector of each slot that no branch can reach. Call it without the lock. */
    void settleUnclaimed() {
        for (int i = unclaimed == 0 ? -1 : takeUnclaimed(0); i >= 0; i = takeUnclaimed(i + 1)) {
            // The failure of a settled slot no longer changes.
            @Nullable BranchFailure[] known = failures;
            tell(target.slots().get(i), known == null ? null : known[i]);
        }
        Branch unneeded = state == State.UNEXPECTED ? onward : null;
        if (unneeded != null && isOutOfReach()) {
            unneeded.end(null);
        }
    }

    private void setClaims(int index, int count) {
        int change = (count == 0 || count == FAILED ? 1 : 0) - (claims[index] == 0 || claims[index] == FAILED ? 1 : 0);
        claims[index] = count;
        if (change != 0) {
            int before = unclaimed; // Only the lock's holder writes it.
            unclaimed = before + change;
        }
    }

    private int takeUnclaimed(int from) {
        synchronized (run.lock) {
            for (int i = from; i < claims.length && state != State.UNEXPECTED; i++) {
                if (isUnclaimed(i)) {
                    setClaims(i, SETTLED);
                    return i;
                }
            }
            return -1;
        }
    }

    private boolean isOutOfReach() {
        synchronized (run.lock) {
            return state == State.UNEXPECTED
                    && IntStream.range(0, claims.length).allMatch(this::isUnclaimed);
        }
    }

    private boolean isUnclaimed(int index) {
        return claims[index] == FAILED
                || (claims[index] == 0
                        && !run.mayBeReachedDynamically(this, target.slots().get(index)));
    }

    private void tell(Slot slot, @Nullable BranchFailure failure) {
        Wire wire = slot.wire();
        if (run.split != null && slot.isRejoined()) {
            Rejoining rejoining = run.split.rejoiningAt(target.collector());
            if (run.settlesOffThread()) {
                rejoining.key.leaveOffThread();
            }
            rejoining.settle(run.index, run.split.count(), failure);
        } else if (wire != null && target.followsRuns()) {
            if (run.settlesOffThread()) {
                key().leaveOffThread();
            }
            listener().settleWire(key(), wire, failure);
        } else if (failure != null) {
            listener().failSlot(slot, failure);
        }
    }

    private TrackingListener listener() {
        return TrackingListener.of(target);
    }
}
