package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.route.plan.Flow;
import io.github.camelcollect.internal.route.plan.RunScope;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.route.plan.SlotWays;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * One exchange of a run, with its claims on the slots that it may still reach. The run's lock guards it.
 *
 * <p>In {@code to("seda:a").to("direct:b")}, the first branch claims both slots. It forks a branch for the copy in the
 * queue, which takes over the claim on {@code a}. If the first branch then throws, it answers for what it still claims:
 * {@code b} has failed, and {@code a} is waited for. If the queue refuses the copy, the first branch absorbs that claim
 * again.
 */
final class Branch extends BranchClaims implements Mark {
    final Flow flow;

    /** What began this branch, and alone may end it, where that takes more than one hook. */
    @Nullable
    Object owner;
    /** What the exchange carried before its owner began this branch, and carries again after it. */
    @Nullable
    Mark outer;
    /** Whether it has come back to its owner with an exception that an error handler has yet to see. */
    volatile boolean awaitsRetry;

    /** The slots that it reaches unless it fails. */
    private SlotWays certain;

    private int dynamicStepsAhead;
    /** Whether a dynamic step chose this way. A failure then settles its slots, although the step could send again. */
    private boolean chosen;

    /** What error handlers have sent to collectors in its name, newest first. */
    private List<BranchFailure> reports = List.of();

    /** The set whose reply it waits for, and which it can therefore send no more to. */
    @Nullable
    TrackedSet awaited;

    /** How many messages it has delivered, and how many copies it has sent towards a wire. */
    private int sends;

    /** Whether it has forked a branch, whose claims may come back to it. */
    private boolean hasForked;

    /** Whether it has filled the only slot that it could ever claim, as most arms do. Its end then needs no lock. */
    private boolean spent;

    private volatile boolean ended;

    /** The caller holds the lock. */
    Branch(Run run, Flow flow) {
        super(run, flow.declared());
        this.flow = flow;
        certain = flow.certain();
        dynamicStepsAhead = flow.dynamicSteps().size();
        if (!flow.dynamic().isEmpty()) {
            run.addDynamic(this);
        }
    }

    @Override
    public Branch branch() {
        return this;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean hasSent() {
        return sends > 0;
    }

    /** Gives the exchange back the mark that it had before this branch began. */
    void takeOff(Exchange exchange) {
        Mark.put(exchange, outer);
        outer = null;
    }

    /** A new branch that takes over this one's ways into the flow. */
    Branch fork(Flow onward) {
        synchronized (run.lock) {
            return forkLocked(onward);
        }
    }

    /** The same, where the caller holds the lock. */
    Branch forkLocked(Flow onward) {
        Branch forked = newBranch(onward);
        handOn(onward);
        return forked;
    }

    /** A new branch on a way that the routes do not show. This one keeps all its own ways. */
    Branch forkUnplanned(Flow onward, boolean byDynamicStep) {
        synchronized (run.lock) {
            Branch forked = newBranch(onward);
            forked.chosen = byDynamicStep;
            for (int i = 0; byDynamicStep && i < onward.declared().size(); i++) {
                TrackedSet set = run.setAt(onward.declared().slot(i).target().collector());
                if (set != null) {
                    set.expect();
                }
            }
            return forked;
        }
    }

    private Branch newBranch(Flow onward) {
        hasForked = true;
        spent = false;
        sends += onward.declared().isEmpty() ? 0 : 1;
        return new Branch(run, onward);
    }

    /** Takes back the ways of a branch that was forked from this one, and never began or may be tried again. */
    void absorb(Branch forked) {
        synchronized (run.lock) {
            if (!ended && !forked.ended) {
                takeBack(forked, slot -> true);
                dynamicStepsAhead += forked.chosen ? 0 : forked.dynamicStepsAhead;
                sends += forked.sends - (forked.flow.declared().isEmpty() ? 0 : 1);
                forked.close();
            }
        }
        forked.end(null);
    }

    /**
     * The exchange is back from a route in which it was on the first branch of a nested run. That run's sets end with
     * the call, unless it has come back with an exception before any was used: the caller may yet retry or catch that.
     */
    void returnFrom(Branch called, Exchange exchange) {
        synchronized (run.lock) {
            synchronized (called.run.lock) {
                RunScope scope = called.run.scope;
                boolean undone = Failures.mayBeRetried(exchange)
                        && Stream.of(called.run.sets).noneMatch(called::findsInUse);
                sends += called.sends;
                spent = false;
                if (!ended) {
                    handOn(called.flow);
                    if (Failures.hasFailed(exchange)) {
                        takeBack(called, slot -> undone || !scope.owns(slot.target()));
                    }
                }
                for (TrackedSet set : called.run.sets) {
                    TrackedSet replaced = run.existingSetAt(set.target.collector());
                    if (replaced != null && !undone && set.target.isPerRun() && scope.declaresAny(set.target)) {
                        replaced.supersede();
                    }
                }
            }
        }
        called.endAs(exchange);
        run.settleUnclaimed();
    }

    /** The exchange has passed a condition, and is now certain to reach these slots unless it fails. */
    void expect(SlotWays more) {
        synchronized (run.lock) {
            certain = certain.containsAll(more) ? certain : certain.plus(more);
        }
    }

    /** A dynamic step has sent the exchange wherever it was to go, so the other slots behind it are skipped, not failed. */
    void passDynamicStep() {
        synchronized (run.lock) {
            dynamicStepsAhead--;
        }
    }

    /** The exchange goes no further until this set has left, so the wires that it has passed by are skipped. */
    void await(TrackedSet set) {
        synchronized (run.lock) {
            awaited = set;
            release(set.target.collector());
        }
        run.settleUnclaimed();
    }

    /** Whether it may still reach an open slot of this set. */
    boolean mayReach(TrackedSet set) {
        synchronized (run.lock) {
            for (Slot slot : set.target.slots()) {
                if (set.isOpen(slot.index()) && (holds(slot) || flow.dynamic().contains(slot))) {
                    return true;
                }
            }
            return false;
        }
    }

    /**
     * Whether a slot of this set is settled or has failed, or a copy other than this exchange is on its way to one. The
     * claims that an earlier collector's set holds from the start of the run do not count.
     */
    boolean findsInUse(TrackedSet set) {
        synchronized (run.lock) {
            List<Slot> slots = set.target.slots();
            for (int i = 0; i < slots.size() && set.target.followsRuns(); i++) {
                Slot slot = slots.get(i);
                if (set.claimsOn(i) > (holds(slot) ? 1 : 0)
                        && (flow.declared().contains(slot) || !set.run.scope.declares(slot))) {
                    return true;
                }
            }
            return !set.isUnused();
        }
    }

    /** A message of this branch has filled a slot. */
    void delivered(TrackedSet set, int wireId) {
        synchronized (run.lock) {
            sends++;
            int index = set.delivered(wireId);
            spent = index >= 0
                    && !hasForked
                    && flow.dynamic().isEmpty()
                    && isOnly(set.target.slots().get(index));
        }
    }

    /** Keeps what an error handler sent, to fill what the branch owes when it ends. False if it owes that collector nothing. */
    boolean report(Exchange exchange, TrackingListener collector) {
        synchronized (run.lock) {
            boolean owed = !ended
                    && answersFor()
                            .anyMatch(slot -> slot.target().collector() == collector
                                    && (includes(slot) || setOf(slot).isExpected()));
            if (owed) {
                reports = Stream.concat(Stream.of(BranchFailure.of(exchange, collector)), reports.stream())
                        .toList();
            }
            return owed;
        }
    }

    /** Ends the branch as its exchange has ended. */
    void endAs(Exchange exchange) {
        if (spent && reports.isEmpty()) {
            ended = true;
            run.settleUnclaimed();
            return;
        }
        if (exchange.isTransacted()) {
            run.settleOffThread();
        }
        boolean failed = Failures.hasFailed(exchange);
        end(
                failed ? () -> BranchFailure.of(exchange, null) : null,
                failed || !reports.isEmpty() ? exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT) : null);
    }

    /** Ends the branch: in a failure, or without one if that is null. */
    void end(@Nullable BranchFailure failure) {
        end(failure == null ? null : () -> failure, failure == null ? null : failure.cause());
    }

    /** Only the first end counts. {@code caught} is the last exception that an error handler saw on the exchange. */
    private void end(@Nullable Supplier<BranchFailure> failure, @Nullable Object caught) {
        List<BranchFailure> unusedReports = List.of();
        synchronized (run.lock) {
            if (ended) {
                return;
            }
            if (failure != null || !reports.isEmpty()) {
                unusedReports = blame(failure, caught);
            }
            close();
        }
        for (int i = 0; i < unusedReports.size(); i++) {
            unusedReports.get(i).discard();
        }
        run.settleUnclaimed();
    }

    /** Notes the failure on each slot that the branch answers for, in its own words if it has any. Returns the other reports. */
    private List<BranchFailure> blame(@Nullable Supplier<BranchFailure> failure, @Nullable Object caught) {
        List<BranchFailure> unused = new ArrayList<>(reports);
        BranchFailure silent = null;
        for (Slot slot : answersFor().toList()) {
            // A copy that feeds no wire has no branch and reports here too, so only this exchange's own failure counts.
            BranchFailure why = reports.stream()
                    .filter(report -> report.isReportFor(slot) && report.cause() == caught)
                    .findFirst()
                    .orElse(null);
            unused.remove(why);
            if (why == null && failure != null) {
                silent = silent == null ? failure.get() : silent;
                why = silent;
            }
            if (why != null) {
                setOf(slot).fail(setOf(slot).indexOf(slot), why, chosen && includes(slot));
            }
        }
        return unused;
    }

    /** The open slots that a failure of this branch fills. A keyed or shared set is told only what is certain. */
    private Stream<Slot> answersFor() {
        Stream<Slot> visibly =
                held().filter(this::isOpen).filter(slot -> slot.target().followsRuns() || certain.contains(slot));
        return Stream.concat(visibly, flow.dynamic().slots().filter(this::wasLeftToDynamicStep));
    }

    /**
     * That a dynamic step could lead anywhere does not make this branch answer for the wires of others. A part that fails,
     * though, has failed wherever it was going: as a skip, it would make its set quietly shorter.
     */
    private boolean wasLeftToDynamicStep(Slot slot) {
        return (slot.isRejoined() || (dynamicStepsAhead > 0 && slot.target().followsRuns()))
                && isOpen(slot)
                && !setOf(slot).run.scope.declares(slot);
    }

    private boolean isOpen(Slot slot) {
        TrackedSet set = run.setAt(slot.target().collector());
        return set != null && set.isOpen(set.indexOf(slot));
    }

    private TrackedSet setOf(Slot open) {
        return Objects.requireNonNull(run.setAt(open.target().collector()));
    }

    private void handOn(Flow onward) {
        giveUp(onward, flow);
        dynamicStepsAhead -= onward.dynamicSteps().size();
    }

    private void takeBack(Branch from, Predicate<Slot> wanted) {
        SlotWays back = takeFrom(from, wanted);
        certain = certain.plus(from.certain.only(back::contains));
        Predicate<BranchFailure> comesBack = report -> back.slots().anyMatch(report::isReportFor);
        reports = Stream.concat(reports.stream(), from.reports.stream().filter(comesBack))
                .toList();
        from.reports = from.reports.stream().filter(comesBack.negate()).toList();
    }

    private void close() {
        ended = true;
        release(null);
        if (!flow.dynamic().isEmpty()) {
            run.removeDynamic(this);
        }
    }
}
