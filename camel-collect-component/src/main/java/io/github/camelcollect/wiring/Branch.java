package io.github.camelcollect.wiring;

import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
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
    /** Whether its failure settles slots at once, although a dynamic step might yet send another copy there. */
    boolean decisive;

    /** For each slot of the flow, by how many ways the branch may still reach it. */
    private final int[] ways;

    private Reach certain;
    private @Nullable Failure report;
    private volatile boolean ended;

    Branch(Run run, Flow flow, int[] ways) {
        this.run = run;
        this.flow = flow;
        this.ways = ways;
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
                Slot slot = wanted.slot(i);
                int at = flow.possible().indexOf(slot.serial());
                taken[i] = at < 0 ? 0 : Math.min(taken[i], ways[at]);
                if (taken[i] > 0) {
                    ways[at] -= ways[at] == Reach.MANY ? 0 : taken[i];
                    run.countClaim(slot, ways[at] == 0 ? 0 : 1);
                }
            }
        }
        return new Branch(run, onward, taken);
    }

    /** Takes back the claims of a branch that was forked from this one, and never began or may be tried again. */
    void absorb(Branch forked) {
        synchronized (run) {
            if (ended || forked.ended) {
                return;
            }
            forked.ended = true;
            for (int i = 0; i < forked.ways.length; i++) {
                Slot slot = forked.flow.possible().slot(i);
                if (forked.ways[i] > 0) {
                    int at = flow.possible().indexOf(slot.serial());
                    run.countClaim(slot, ways[at] == 0 ? 0 : -1);
                    ways[at] = Math.min(Reach.MANY, ways[at] + forked.ways[i]);
                    forked.ways[i] = 0;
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

    /** Keeps what an error handler sent, to fill what the branch owes when it ends. False if it owes that collector nothing. */
    boolean report(Exchange exchange, Junction junction) {
        synchronized (run) {
            boolean owed = IntStream.range(0, ways.length)
                    .filter(this::owes)
                    .mapToObj(flow.possible()::slot)
                    .anyMatch(slot -> slot.target().junction == junction && answersFor(slot));
            if (owed) {
                report = Failure.of(exchange, junction);
            }
            return owed;
        }
    }

    /** Ends the branch as its exchange has ended. */
    void end(Exchange exchange) {
        end(Failure.befell(exchange) ? () -> Failure.of(exchange, null) : null);
    }

    /** Ends the branch: in a failure, or without one if that is null. Only the first end counts. */
    void end(@Nullable Supplier<Failure> failed) {
        boolean anyOwed = false;
        synchronized (run) {
            if (ended) {
                return;
            }
            ended = true;
            Failure failure = report;
            for (int i = 0; i < ways.length; i++) {
                Slot slot = flow.possible().slot(i);
                if (owes(i)) {
                    anyOwed = true;
                    run.countClaim(slot, -1);
                    if (failure == null && failed != null && answersFor(slot)) {
                        failure = failed.get();
                    }
                    if (failure != null && answersFor(slot)) {
                        run.fail(slot, failure, decisive && flow.declared().contains(slot));
                    }
                }
                ways[i] = 0;
            }
        }
        if (anyOwed) {
            run.settleUnclaimed(flow.possible());
        }
    }

    /** Whether a failure of this branch fills the slot. A keyed or shared set is told only what is certain. */
    private boolean answersFor(Slot slot) {
        return certain.contains(slot) || run.follows(slot);
    }

    private boolean owes(int i) {
        return ways[i] > 0 && run.owes(flow.possible().slot(i));
    }
}
