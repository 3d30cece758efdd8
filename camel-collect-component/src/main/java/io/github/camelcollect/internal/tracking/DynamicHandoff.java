package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Flow;
import io.github.camelcollect.internal.route.plan.RunScope;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * The mark on an exchange while it is in a step that picks its destinations at run time. A route that the step calls forks
 * a branch from it. A copy that the step puts in a queue gets its branch as {@link QueueWatch} sees it go.
 */
final class DynamicHandoff extends Handoff {
    /** The ticket of the copies that the step has left behind, until it is known where they go. No route or step has this id. */
    private static final String UNDER_WAY = " ";

    /** The last exception that an error handler saw on the sender before the step. */
    final @Nullable Object caughtBefore;

    /** The newest send, until it is known to be queued. Camel tells of its end only if the producer does not throw. */
    volatile QueueWatch.@Nullable Attempt newestSend;
    /** Whether a route that the step chose has failed, which explains a failure of the step. */
    volatile boolean chosenRouteFailed;

    private final Flow flow;
    /** The routes that the step may send to and that lead to a slot, by the key of their endpoint. */
    private final Map<String, List<Recipient>> recipients;
    /** The copies of a parallel recipient list that may lead to a wire and have no branch yet, each with its endpoint's key. */
    private final Map<Exchange, String> unstarted;

    record Recipient(String name, Address from, RunScope scope) {}

    private DynamicHandoff(
            Branch parent, Step step, Flow flow, Map<String, List<Recipient>> recipients, Exchange sender) {
        super(parent, step);
        this.flow = flow;
        this.recipients = recipients;
        caughtBefore = sender.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
        unstarted = step.is(Step.Trait.PARALLEL) ? new ConcurrentHashMap<>() : Collections.emptyMap();
    }

    static Hook.Around around(Step step, Flow flow, Map<String, List<Recipient>> recipients) {
        return (exchange, callback, next) -> {
            TrackingState state = TrackingState.of(exchange);
            Branch sender = state == null ? null : Mark.branchOf(state.mark);
            if (state == null || sender == null) {
                return next.process(exchange, callback);
            }
            Handoff handoff = new DynamicHandoff(sender, step, flow, recipients, exchange);
            if (step.isTap()) {
                // A tap sends on another thread, perhaps after this branch has ended, so it takes claims along.
                handoff.keep(UNDER_WAY, sender.fork(flow));
            }
            return next.process(exchange, handoff.enter(exchange, state, callback));
        };
    }

    /** A parallel recipient list has made this copy. It makes them all before it starts the first. */
    static void copyMade(Exchange copy) {
        if (Mark.on(copy) instanceof DynamicHandoff handoff) {
            String key = Address.keyOf(copy.getProperty(ExchangePropertyKey.TO_ENDPOINT, String.class));
            if (handoff.recipients.containsKey(key)
                    || key.startsWith("kamelet:")
                    || Address.isCollector(copy.getContext(), key)) {
                handoff.unstarted.put(copy, key);
            }
        }
    }

    @Override
    boolean leave(Exchange sender, TrackingState state, boolean failed, long startTime) {
        if (step.hasTimedOut(startTime)) {
            unstarted.values().forEach(this::failUnstarted);
        } else if (failed) {
            // The sender's error handler may try the send again, so its claims come back.
            takeNeverQueued().forEach(parent::absorb);
        } else if (!sender.isRouteStop() && !unstarted.isEmpty()) {
            // Now and then, Camel leaves a parallel step before its later copies have begun. They still run, so
            // they keep its claims.
            keep(UNDER_WAY, parent.forkUnplanned(flow, false));
            if (unstarted.isEmpty()) {
                endUnderWay(null);
            }
        }
        boolean sentToAll =
                !failed || (chosenRouteFailed && !step.is(Step.Trait.MAY_BREAK_OFF) && !Failures.mayBeRetried(sender));
        if (sentToAll && !step.isTap()) {
            parent.passDynamicStep();
        }
        return !(failed && step.isTap());
    }

    /** Whether the step is a {@code toD} or a slip. What that sends is the sender's own exchange, or gives the sender its exception. */
    boolean sendsOwnExchange() {
        return !step.is(Step.Trait.COPIES);
    }

    /** A copy has a branch of its own now, or needs none. */
    void arrived(Exchange copy) {
        if (step.isTap() || (unstarted.remove(copy) != null && unstarted.isEmpty())) {
            endUnderWay(null);
        }
    }

    /** The copies that were under way have got somewhere, or a tap's has ended as this exchange without doing so. */
    void endUnderWay(@Nullable Exchange ended) {
        Branch underWay = redeem(UNDER_WAY);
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

    /** Takes the branches of the newest send, if that did not go through. */
    List<Branch> takeNeverQueued() {
        QueueWatch.Attempt attempt = newestSend;
        newestSend = null;
        return attempt == null ? List.of() : redeemAll(attempt.routes());
    }

    List<Branch> redeemAll(List<Recipient> routes) {
        return routes.stream()
                .map(Recipient::name)
                .map(this::redeem)
                .filter(Objects::nonNull)
                .toList();
    }

    private void failUnstarted(String key) {
        List<Recipient> routes = recipients.get(key);
        if (routes == null) {
            // The key does not show which wire a kamelet or a collector's URI leads to, so any that is left has failed.
            parent.forkUnplanned(flow, false).end(BranchFailure.notStarted());
        } else {
            routes.forEach(to -> parent.forkUnplanned(to.scope().flow, true).end(BranchFailure.notStarted()));
        }
    }
}
