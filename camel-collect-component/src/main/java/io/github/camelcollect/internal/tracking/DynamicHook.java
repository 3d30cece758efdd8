package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.ParallelCopies;
import io.github.camelcollect.internal.camel.Timing;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Flow;
import io.github.camelcollect.internal.route.plan.RunScope;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * Around a step that picks its destinations at run time. A route that it calls finds the handoff on the exchange, and
 * forks a branch from it. A copy that it puts in a queue gets its branch as {@link QueueWatch} sees it go.
 *
 * @param queues by the key of their endpoint, the routes that the step may send to through a queue
 * @param calls the keys of the other routes that it may send to, and that lead to a slot
 */
record DynamicHook(Step step, Flow flow, Map<String, List<QueuedRoute>> queues, Set<String> calls)
        implements Hook.Around {

    /** The ticket of the copies that the step has left behind, until it is known where they go. No route or step has this id. */
    private static final String UNDER_WAY = " ";

    record QueuedRoute(String name, RunScope scope) {}

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch branch = Mark.branchOf(mark);
        if (branch == null) {
            return next.process(exchange, callback);
        }
        boolean failedBefore = Failures.hasFailed(exchange);
        Handoff handoff = new Handoff(
                branch,
                step.is(Step.Trait.SHARES_UNIT_OF_WORK),
                this,
                exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT));
        if (isTap()) {
            // A tap sends on another thread, perhaps after this branch has ended, so it takes claims along.
            handoff.keep(UNDER_WAY, branch.fork(flow));
        } else if (isParallel()) {
            handoff.copies = new ParallelCopies(exchange);
        }
        Mark.put(exchange, handoff);
        return next.process(exchange, Hook.before(callback, () -> {
            Mark.put(exchange, mark);
            boolean failed = !failedBefore && Failures.hasFailed(exchange);
            if (failed) {
                QueueWatch.takeBack(handoff);
            } else if (handoff.copies != null && !exchange.isRouteStop()) {
                awaitCopies(handoff, handoff.copies, exchange.getContext());
            }
            if (!isTap()
                    && (!failed
                            || (handoff.chosenRouteFailed
                                    && !step.is(Step.Trait.MAY_BREAK_OFF)
                                    && !Failures.mayBeRetried(exchange)))) {
                branch.passDynamicStep();
            }
            handoff.close(exchange, !(failed && isTap()));
        }));
    }

    /** After a timeout, Camel may never start them. */
    private void awaitCopies(Handoff handoff, ParallelCopies copies, CamelContext context) {
        if (copies.someAreUnderWay()
                && !(step.is(Step.Trait.TIMED) && Timing.hasTimedOut(context, step.id, copies.elapsedNanos()))) {
            handoff.keep(UNDER_WAY, handoff.parent.forkUnplanned(flow, false));
            if (!copies.someAreUnderWay()) {
                endUnderWay(handoff, null);
            }
        }
    }

    /** A copy has a branch of its own now, or needs none. */
    void arrived(Handoff handoff, Exchange copy) {
        ParallelCopies copies = handoff.copies;
        if (copies != null) {
            copies.arrived(copy);
        }
        if (copies == null ? isTap() : !copies.someAreUnderWay()) {
            endUnderWay(handoff, null);
        }
    }

    /** Those copies have got somewhere, or a tap's has ended as this exchange without doing so. */
    static void endUnderWay(Handoff handoff, @Nullable Exchange ended) {
        Branch underWay = handoff.redeem(UNDER_WAY);
        if (underWay != null && ended != null) {
            underWay.endAs(ended);
        } else if (underWay != null) {
            // This thread is about to run the copy, which may be slow.
            underWay.run.settleOffThread();
            underWay.end(null);
        }
    }

    /** Whether what it sends are copies that end by themselves, and not the exchange whose errors come back. */
    boolean sendsCopies() {
        return step.is(Step.Trait.COPIES);
    }

    boolean isRecipientList() {
        return sendsCopies() && step.is(Step.Trait.SENDS_TO_MANY);
    }

    boolean isTap() {
        return sendsCopies() && !isRecipientList();
    }

    boolean isParallel() {
        return step.is(Step.Trait.PARALLEL);
    }
}
