package io.github.camelcollect.wiring;

import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** The start of a route or of a multicast's arm: where a branch begins, and where it ends on the way back. */
final class Entrance implements Hook.Around {
    private final String doorId;
    private final Origin origin;
    private final boolean arm;

    Entrance(String doorId, Origin origin, boolean arm) {
        this.doorId = doorId;
        this.origin = origin;
        this.arm = arm;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch branch = enter(exchange, mark);
        if (branch == null && mark instanceof Handoff dynamic) {
            // toD and routingSlip send the exchange itself, so its branch goes on.
            Mark.put(exchange, dynamic.parent);
            return next.process(exchange, Hook.before(callback, () -> {
                Mark.put(exchange, mark);
            }));
        }
        if (branch == null) {
            return next.process(exchange, callback);
        }
        return next.process(exchange, Hook.before(callback, () -> {
            leave(branch, exchange);
        }));
    }

    /** Puts the exchange on the branch that begins here, or returns null if it just carries on. */
    @Nullable
    Branch enter(Exchange exchange, @Nullable Mark mark) {
        if (mark instanceof Branch current && !current.hasEnded()) {
            if (arm && current.owner == this) {
                // An arm's error handler is outside this hook, and is trying the arm again.
                return current;
            }
            if (current.run.origin.possible.containsAll(origin.flow.possible())) {
                return null;
            }
        }
        Branch branch = mark instanceof Handoff handoff ? takeOver(handoff) : null;
        if (branch == null) {
            if (mark instanceof Handoff handoff && handoff.dynamicStep != null && !handoff.isClosed()) {
                return null;
            }
            Branch outer = Mark.branchOf(mark);
            if (arm && outer == null) {
                return null;
            }
            branch = outer != null && (arm || origin.needsOuterRun)
                    ? outer.guest()
                    : Run.start(origin, exchange, null, 0);
        }
        branch.owner = this;
        branch.outer = mark;
        Mark.put(exchange, branch);
        return branch;
    }

    private @Nullable Branch takeOver(Handoff handoff) {
        Branch branch = handoff.redeem(doorId);
        Step dynamicStep = handoff.dynamicStep;
        if (dynamicStep != null) {
            origin.declared.targets().forEach(target -> handoff.parent.run.engage(target.junction));
            if (branch == null && dynamicStep.is(Step.Trait.COPIES)) {
                branch = handoff.parent.fork(origin.flow);
            }
            if (branch == null) {
                handoff.parent.expect(origin.flow.certain());
            } else {
                branch.decisive = true;
            }
        }
        return branch;
    }

    private void leave(Branch branch, Exchange exchange) {
        if (Failure.isFinal(exchange)
                || !(branch.outer instanceof Handoff handoff)
                || branch.run != handoff.parent.run) {
            Mark.put(exchange, branch.outer);
            branch.end(exchange);
        } else if (!arm
                && handoff.dynamicStep == null
                && !handoff.isClosed()
                && ExchangeHelper.isOutCapable(exchange)) {
            // The sender waits for this reply, and gets the exception to retry or catch as its own.
            handoff.parent.absorb(branch);
        } else if (arm && exchange.getUnitOfWork() == handoff.unitOfWork) {
            // A shared unit of work ends too late to tell of this arm. If a retry succeeds, that end comes first.
            Failure failure = Failure.of(exchange, null);
            handoff.atClose(() -> branch.end(() -> failure));
        } else {
            endWithUnitOfWork(branch, exchange);
        }
    }

    /** Ends a branch once the error handlers further out are done with its exchange. */
    static void endWithUnitOfWork(Branch branch, Exchange exchange) {
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                branch.end(done);
            }

            @Override
            public boolean allowHandover() {
                return false;
            }
        });
    }
}
