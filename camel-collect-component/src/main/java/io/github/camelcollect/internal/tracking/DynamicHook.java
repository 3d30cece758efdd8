package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Flow;
import io.github.camelcollect.internal.route.plan.RunScope;
import java.util.List;
import java.util.Map;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * Around a step that picks its destinations at run time. A route that it calls finds the handoff on the exchange, and
 * forks a branch from it. A copy that it puts in a queue gets its branch as {@link QueueWatch} sees it go.
 *
 * @param recipients the routes that the step may send to and that lead to a slot, by the key of their endpoint
 */
record DynamicHook(Step step, Flow flow, Map<String, List<Recipient>> recipients) implements Hook.Around {
    /** The ticket of the copies that the step has left behind, until it is known where they go. No route or step has this id. */
    private static final String UNDER_WAY = " ";

    record Recipient(String name, Address from, RunScope scope) {}

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch branch = Mark.branchOf(mark);
        if (branch == null) {
            return next.process(exchange, callback);
        }
        boolean failedBefore = Failures.hasFailed(exchange);
        long startTime = step.startTime();
        Handoff handoff = new Handoff(branch, step, this, exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT));
        if (step.isTap()) {
            // A tap sends on another thread, perhaps after this branch has ended, so it takes claims along.
            handoff.keep(UNDER_WAY, branch.fork(flow));
        }
        Mark.put(exchange, handoff);
        return next.process(exchange, Hook.before(callback, () -> {
            Mark.put(exchange, mark);
            boolean failed = !failedBefore && Failures.hasFailed(exchange);
            if (step.hasTimedOut(startTime)) {
                handoff.unstarted.values().forEach(key -> failUnstarted(branch, key));
            } else if (failed) {
                // The sender's error handler may try the send again, so its claims come back.
                QueueWatch.neverQueued(handoff).forEach(branch::absorb);
            } else if (!exchange.isRouteStop()) {
                awaitUnstarted(handoff);
            }
            if (!step.isTap()
                    && (!failed
                            || (handoff.chosenRouteFailed
                                    && !step.is(Step.Trait.MAY_BREAK_OFF)
                                    && !Failures.mayBeRetried(exchange)))) {
                branch.passDynamicStep();
            }
            handoff.close(exchange, !(failed && step.isTap()));
        }));
    }

    /** A parallel recipient list has made this copy. It makes them all before it starts the first. */
    static void copyMade(Exchange copy) {
        if (Mark.on(copy) instanceof Handoff handoff && handoff.dynamicStep != null) {
            String key = Address.keyOf(copy.getProperty(ExchangePropertyKey.TO_ENDPOINT, String.class));
            if (handoff.dynamicStep.recipients.containsKey(key)
                    || key.startsWith("kamelet:")
                    || Address.isCollector(copy.getContext(), key)) {
                handoff.unstarted.put(copy, key);
            }
        }
    }

    private void failUnstarted(Branch sender, String key) {
        List<Recipient> routes = recipients.get(key);
        if (routes == null) {
            // The key does not show which wire a kamelet or a collector's URI leads to, so any that is left has failed.
            sender.forkUnplanned(flow, false).end(BranchFailure.notStarted());
        } else {
            routes.forEach(
                    route -> sender.forkUnplanned(route.scope().flow(), true).end(BranchFailure.notStarted()));
        }
    }

    /** Now and then, Camel leaves a parallel step before its later copies have begun. They still run, so they keep its claims. */
    private void awaitUnstarted(Handoff handoff) {
        if (!handoff.unstarted.isEmpty()) {
            handoff.keep(UNDER_WAY, handoff.parent.forkUnplanned(flow, false));
            if (handoff.unstarted.isEmpty()) {
                endUnderWay(handoff, null);
            }
        }
    }

    /** A copy has a branch of its own now, or needs none. */
    void arrived(Handoff handoff, Exchange copy) {
        if (step.isTap() || (handoff.unstarted.remove(copy) != null && handoff.unstarted.isEmpty())) {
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

    /** The routes that consume this endpoint and lead to a slot, if it is of this kind. */
    List<Recipient> recipientsAt(Endpoint endpoint, Address.Kind kind) {
        List<Recipient> routes = recipients.getOrDefault(Address.keyOf(endpoint.getEndpointUri()), List.of());
        return routes.isEmpty() || routes.get(0).from().kind() == kind ? routes : List.of();
    }
}
