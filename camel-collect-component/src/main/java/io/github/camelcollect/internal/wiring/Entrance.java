package io.github.camelcollect.internal.wiring;

import java.util.function.Consumer;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.PooledExchange;
import org.apache.camel.spi.ReactiveExecutor;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** The start of a route or of a multicast's arm: where a branch begins, and where it ends on the way back. */
final class Entrance implements Hook.Around {
    enum Kind {
        ARM,
        /** A route that takes copies from a queue. */
        QUEUE,
        OTHER
    }

    private final String doorId;
    private final Origin origin;
    private final Kind kind;

    Entrance(String doorId, Origin origin, Kind kind) {
        this.doorId = doorId;
        this.origin = origin;
        this.kind = kind;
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
        if (exchange instanceof PooledExchange && isTap(mark)) {
            return processPooledTap(branch, exchange, callback, next);
        }
        return next.process(exchange, Hook.before(callback, () -> {
            leave(branch, exchange);
        }));
    }

    private boolean isTap(@Nullable Mark mark) {
        Mark outer = mark instanceof Branch retried && retried.owner == this ? retried.outer : mark;
        return kind == Kind.OTHER
                && outer instanceof Handoff handoff
                && (handoff.dynamicStep == null || handoff.dynamicStep.isTap());
    }

    /**
     * Camel may never end the unit of work of a pooled copy, and nobody waits for a tap. So a failure counts once this
     * thread has run the tap's error handler, and that has not come back here.
     */
    private boolean processPooledTap(Branch branch, Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        return next.process(exchange, sync -> {
            if (Failure.isFinal(exchange)) {
                Hook.before(callback, () -> leave(branch, exchange)).done(sync);
                return;
            }
            Failure failure = Failure.of(exchange, null);
            ReactiveExecutor executor =
                    exchange.getContext().getCamelContextExtension().getReactiveExecutor();
            branch.mayBeRetried = true;
            callback.done(sync);
            boolean busy = true;
            while (busy && branch.mayBeRetried) {
                busy = executor.executeFromQueue();
            }
            if (branch.mayBeRetried) {
                branch.end(failure);
            }
        });
    }

    /** Puts the exchange on the branch that begins here, or returns null if it just carries on. */
    @Nullable
    Branch enter(Exchange exchange, @Nullable Mark mark) {
        if (mark instanceof Branch current && !current.hasEnded()) {
            if (current.mayBeRetried && current.owner == this) {
                current.mayBeRetried = false;
                return current;
            }
            if (goesOn(current)) {
                return null;
            }
        }
        Branch branch = null;
        if (mark instanceof Handoff handoff) {
            branch = handoff.redeem(doorId);
            DynamicStep dynamicStep = handoff.dynamicStep;
            if (branch == null && dynamicStep != null && (!handoff.parent.hasEnded() || origin.needsOuterRun)) {
                handoff.parent.run.reachedDynamically(origin.flow.declared(), exchange);
                if (dynamicStep.sendsCopies()) {
                    branch = handoff.parent.forkDynamic(origin.flow);
                    if (dynamicStep.isTap()) {
                        // A tap has one copy, and this is it.
                        handoff.parent.end((Failure) null);
                    }
                } else if (!handoff.isClosed()) {
                    handoff.parent.expect(origin.flow.certain());
                    return null;
                }
            }
        }
        if (branch == null) {
            Branch outer = Mark.branchOf(mark);
            if (kind == Kind.ARM && outer == null) {
                return null;
            }
            branch = outer != null && (kind == Kind.ARM || origin.needsOuterRun)
                    ? outer.guest()
                    : Run.start(origin, exchange, null, 0);
        }
        branch.owner = this;
        branch.outer = mark;
        Mark.put(exchange, branch);
        return branch;
    }

    /**
     * Whether a branch that comes here is still the same run. It is not if this route makes whole sets that its run was
     * not seen to feed, as when a bean sends it here, or that it has fed already, as when this route is tried again.
     */
    private boolean goesOn(Branch current) {
        if (!current.run.origin.possible.containsAll(origin.flow.possible())) {
            return false;
        }
        if (kind == Kind.ARM || origin.needsOuterRun) {
            return true;
        }
        for (Origin.Joined joined : origin.joined) {
            if (!joined.dynamic()) {
                return current.run.feeds(joined.target()) && current.mayReach(joined.target());
            }
        }
        return true;
    }

    private void leave(Branch branch, Exchange exchange) {
        if (exchange instanceof PooledExchange && !branch.run.has(exchange)) {
            // The exchange is blank, or another message's by now, and says nothing of how this branch went.
            branch.end(Failure.recycled());
        } else if (!(branch.outer instanceof Handoff handoff)
                || (Failure.isFinal(exchange) && !mayBeSentAgain(exchange, handoff))
                || branch.run != handoff.parent.run) {
            Mark.put(exchange, branch.outer);
            branch.end(exchange);
        } else if (kind == Kind.QUEUE) {
            Mark.put(exchange, branch.outer);
            endUnlessSenderTakesOver(branch, Failure.of(exchange, null), handoff);
        } else {
            // An error handler further out may try this exchange again, and the branch then goes on.
            branch.mayBeRetried = true;
            endAfterRetries(branch, exchange, handoff);
        }
    }

    /** A slip that waits for a queue's reply tries again, although the queue's own error handler has given up. */
    private boolean mayBeSentAgain(Exchange exchange, Handoff handoff) {
        return kind == Kind.QUEUE
                && exchange.getException() != null
                && handoff.dynamicStep != null
                && !handoff.dynamicStep.sendsCopies();
    }

    /** A sender that waits for the reply gets the exception, to retry or catch as its own. */
    private static void endUnlessSenderTakesOver(Branch branch, Failure failure, Handoff handoff) {
        boolean senderInStep = handoff.atClose(sender -> {
            DynamicStep dynamicStep = handoff.dynamicStep;
            if (sender.getException() == failure.cause() && (dynamicStep == null || !dynamicStep.sendsCopies())) {
                handoff.parent.absorb(branch);
                handoff.parent.expect(branch.flow.certain());
            } else {
                branch.end(failure);
            }
        });
        if (!senderInStep) {
            branch.end(failure);
        }
    }

    private static void endAfterRetries(Branch branch, Exchange exchange, Handoff handoff) {
        boolean shared = exchange.getUnitOfWork() == handoff.unitOfWork;
        if (shared || exchange instanceof PooledExchange) {
            // A shared unit of work ends too late to tell of this copy, and a pooled copy's may never end. If a retry
            // succeeds, that end comes first.
            Failure failure = Failure.of(exchange, null);
            if (!handoff.atClose(sender -> branch.end(failure))) {
                branch.end(failure);
            }
        }
        if (!shared) {
            atEndOf(exchange, branch::end);
        }
    }

    /** Does something once the error handlers further out are done with an exchange. */
    static void atEndOf(Exchange exchange, Consumer<Exchange> action) {
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                action.accept(done);
            }

            @Override
            public boolean allowHandover() {
                return false;
            }
        });
    }
}
