package io.github.camelcollect.internal.wiring;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** One exchange of a run, with its claims on the slots that it may still reach. */
final class Branch extends Mark {
    final Run run;
    final Flow flow;

    /** What the exchange carried before this branch began, and carries again after it. */
    @Nullable
    Mark outer;

    /** What began this branch, and alone may end it. */
    @Nullable
    Object owner;

    /** Whether it has come back to its owner with an exception that an error handler has yet to see. */
    volatile boolean mayBeRetried;

    /** Whether a dynamic step began it. Its failure then settles slots at once, although the step could send again. */
    private boolean dynamic;

    /** For each slot of the flow, by how many ways the branch may still reach it. */
    private final int[] ways;

    /** For each slot, how many ways it has handed on. Kept only where dynamic steps make {@link #ways} endless. */
    private final int @Nullable [] handedOn;

    private Reach certain;
    private List<Failure> reports = List.of();
    private volatile boolean ended;

    Branch(Run run, Flow flow, int[] ways) {
        this.run = run;
        this.flow = flow;
        this.ways = ways;
        this.handedOn = flow.dynamicSteps().isEmpty() ? null : new int[ways.length];
        this.certain = flow.certain();
    }

    @Override
    Branch branch() {
        return this;
    }

    boolean hasEnded() {
        return ended;
    }

    /** A branch of the same run that claims nothing, for an exchange that came by a way we could not see. */
    Branch guest() {
        return new Branch(run, Flow.NONE, new int[0]);
    }

    /** A new branch that takes over this one's claims on what the flow can reach. */
    Branch fork(Flow onward) {
        Reach wanted = onward.possible();
        int[] taken = wanted.copyOfWays();
        synchronized (run) {
            for (int i = 0; i < taken.length; i++) {
                int at = flow.possible().indexOf(wanted, i);
                taken[i] = at < 0 ? 0 : Math.min(taken[i], ways[at]);
                if (taken[i] > 0) {
                    ways[at] -= ways[at] == Reach.MANY ? 0 : taken[i];
                    run.countClaim(wanted, i, ways[at] == 0 ? 0 : 1);
                    if (handedOn != null) {
                        handedOn[at] += onward.declared().waysTo(wanted.slot(i));
                    }
                }
            }
        }
        return new Branch(run, onward, taken);
    }

    /** The same, for a copy that a dynamic step sends. */
    Branch forkDynamic(Flow onward) {
        Branch forked = fork(onward);
        forked.dynamic = true;
        return forked;
    }

    /** A second branch with the same claims, which keeps the slots open when this one ends. */
    Branch twin() {
        synchronized (run) {
            for (int i = 0; i < ways.length; i++) {
                run.countClaim(flow.possible(), i, ways[i] == 0 ? 0 : 1);
            }
            return new Branch(run, flow, ways.clone());
        }
    }

    /** Takes back the claims of a branch that was forked from this one, and never began or may be tried again. */
    void absorb(Branch forked) {
        synchronized (run) {
            if (ended || forked.ended) {
                return;
            }
            forked.ended = true;
            if (!forked.reports.isEmpty()) {
                reports =
                        Stream.concat(reports.stream(), forked.reports.stream()).toList();
            }
            for (int i = 0; i < forked.ways.length; i++) {
                Slot slot = forked.flow.possible().slot(i);
                if (forked.ways[i] > 0) {
                    int at = flow.possible().indexOf(slot.serial());
                    run.countClaim(flow.possible(), at, ways[at] == 0 ? 0 : -1);
                    ways[at] = Math.min(Reach.MANY, ways[at] + forked.ways[i]);
                    forked.ways[i] = 0;
                    if (handedOn != null) {
                        handedOn[at] -= forked.flow.declared().waysTo(slot);
                    }
                }
            }
        }
    }

    /** The exchange has passed a condition, and is now certain to reach these slots unless it fails. */
    void expect(Reach slots) {
        synchronized (run) {
            if (!certain.containsAll(slots)) {
                certain = certain.plus(slots);
            }
        }
    }

    /** A dynamic step was not sending the exchange to these slots, so they are no part of its failure. */
    void passBy(Reach slots) {
        synchronized (run) {
            for (int i = 0; handedOn != null && i < ways.length; i++) {
                Slot slot = flow.possible().slot(i);
                if (slots.contains(slot) && !flow.declared().contains(slot)) {
                    handedOn[i]++;
                }
            }
        }
    }

    /** Whether it has a way left to any slot of a collector. */
    boolean mayReach(Target target) {
        synchronized (run) {
            for (int i = 0; i < ways.length; i++) {
                if (ways[i] > 0 && flow.possible().slot(i).target().junction == target.junction && !isHandedOn(i)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Keeps what an error handler sent, to fill what the branch owes when it ends. False if it owes that collector nothing. */
    boolean report(Exchange exchange, TrackingListener junction) {
        run.chooseSets(flow.declared(), exchange);
        synchronized (run) {
            boolean owed = IntStream.range(0, ways.length)
                    .anyMatch(i -> owes(i) && flow.possible().slot(i).target().junction == junction && answersFor(i));
            if (owed) {
                reports = Stream.concat(Stream.of(Failure.of(exchange, junction)), reports.stream())
                        .toList();
            }
            return owed;
        }
    }

    /** Ends the branch as its exchange has ended. */
    void end(Exchange exchange) {
        if (isSpent()) {
            ended = true;
            return;
        }
        run.chooseSets(flow.declared(), exchange);
        run.noteTransaction(exchange);
        end(
                Failure.befell(exchange) ? () -> Failure.of(exchange, null) : null,
                exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT));
    }

    /** Ends the branch: in a failure, or without one if that is null. */
    void end(@Nullable Failure failure) {
        end(failure == null ? null : () -> failure, failure == null ? null : failure.cause());
    }

    /** Only the first end counts. {@code caught} is the last exception that an error handler saw on the exchange. */
    private void end(@Nullable Supplier<Failure> failed, @Nullable Object caught) {
        boolean anyOwed = false;
        List<Failure> unused;
        synchronized (run) {
            if (ended) {
                return;
            }
            ended = true;
            unused = reports.isEmpty() ? reports : new ArrayList<>(reports);
            Failure silent = null;
            for (int i = 0; i < ways.length; i++) {
                Slot slot = flow.possible().slot(i);
                if (owes(i)) {
                    anyOwed = true;
                    run.countClaim(flow.possible(), i, -1);
                    Failure report = reportTo(slot.target().junction, caught);
                    if (report != null && answersFor(i)) {
                        unused.remove(report);
                        fail(slot, report);
                    } else if (failed != null && answersFor(i)) {
                        silent = silent == null ? failed.get() : silent;
                        fail(slot, silent);
                    }
                }
                ways[i] = 0;
            }
            reports = List.of();
        }
        for (int i = 0; i < unused.size(); i++) {
            unused.get(i).discard();
        }
        if (anyOwed) {
            run.settleUnclaimed(flow.possible());
        }
    }

    /**
     * Whether every slot that the branch could reach is settled, as it nearly always is, so that its end has nothing to
     * tell. This needs no lock: a slot never becomes unsettled, and a stale "no" only takes the long way.
     */
    private boolean isSpent() {
        for (int i = 0; i < ways.length; i++) {
            if (run.owes(flow.possible(), i)) {
                return false;
            }
        }
        return reports.isEmpty() && !run.origin.anyDynamic;
    }

    private void fail(Slot slot, Failure failure) {
        run.fail(slot, failure, dynamic && flow.declared().contains(slot));
    }

    /** The newest report of this exchange's own failure. A copy that feeds no wire has no branch, and reports here too. */
    private @Nullable Failure reportTo(TrackingListener junction, @Nullable Object caught) {
        for (Failure report : reports) {
            if (report.reportedTo() == junction && report.cause() == caught) {
                return report;
            }
        }
        return null;
    }

    /** Whether a failure of this branch fills the slot. A keyed or shared set is told only what is certain. */
    private boolean answersFor(int i) {
        Slot slot = flow.possible().slot(i);
        if (isHandedOn(i)) {
            return false;
        }
        // That a dynamic step could lead anywhere does not make this branch answer for the wires of others.
        boolean itsOwn = flow.declared().contains(slot) || (!dynamic && !run.origin.declared.contains(slot));
        return certain.contains(slot) || (itsOwn && run.follows(slot));
    }

    private boolean isHandedOn(int i) {
        int declared =
                handedOn == null ? 0 : flow.declared().waysTo(flow.possible().slot(i));
        return handedOn != null && declared != Reach.MANY && handedOn[i] >= Math.max(1, declared);
    }

    private boolean owes(int i) {
        return ways[i] > 0 && run.owes(flow.possible(), i);
    }
}
