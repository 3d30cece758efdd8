package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.SendEvents;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.Step;
import java.util.List;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;

/**
 * Sees which queues a dynamic step really sends to, which nothing on the exchange tells. Its events cost every route, so it is
 * put in only once a dynamic step could reach a wire through a queue or in parallel.
 *
 * <p>When {@code toD} is about to send to {@code seda:b}, a branch is forked for the route of {@code b}, and waits as a ticket
 * for the copy. If the queue is full, the copy never comes. The sender then takes the claims back, to retry or fail as its own.
 */
final class QueueWatch extends SendEvents {
    /** One send to a queue, with the exchange and its state as they set out. */
    record Attempt(List<DynamicHandoff.Recipient> routes, Exchange exchange, TrackingState state) {
        /**
         * A slip that fails to find its next stop copies that failure, and new state, back onto the exchange before
         * Camel tells of this send. Unlike a failure of the send itself, no error handler has seen it by then.
         */
        boolean wentThrough(Exchange ended) {
            Exception cause = ended.getException();
            boolean ofNextStop = cause != null
                    && TrackingState.of(ended) != state
                    && cause != ended.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
            return ended == exchange && (ofNextStop || !Failures.hasFailed(ended));
        }
    }

    @Override
    protected void sending(Exchange exchange, Endpoint endpoint) {
        if (!(Mark.on(exchange) instanceof DynamicHandoff handoff)) {
            return;
        }
        List<DynamicHandoff.Recipient> queued = handoff.recipientsAt(endpoint, Address.Kind.QUEUE);
        if (!handoff.step.isRecipientList()) {
            // A slip goes on to its next stop before Camel tells of the end of the last, which has thus gone through.
            handoff.newestSend = queued.isEmpty() ? null : new Attempt(queued, exchange, TrackingState.on(exchange));
        }
        Branch sender = handoff.parent;
        for (DynamicHandoff.Recipient route : queued) {
            handoff.keep(route.name(), sender.forkUnplanned(route.scope().flow, true));
            sender.run.reach(route.scope().within(sender.run.scope).fed(), exchange);
        }
        if (handoff.step.is(Step.Trait.PARALLEL)
                && handoff.recipientsAt(endpoint, Address.Kind.CALL).isEmpty()
                && !endpoint.getEndpointUri().startsWith("kamelet:")
                && CollectorEndpoint.of(endpoint) == null) {
            // The copy cannot call a wire, so however slow it is, no set need wait for it.
            handoff.arrived(exchange);
        }
    }

    /** The copy of a tap gives up its claims here if it went nowhere, as when its expression named no endpoint. */
    @Override
    protected void ended(Exchange exchange) {
        if (Mark.on(exchange) instanceof DynamicHandoff handoff && handoff.step.isTap()) {
            handoff.takeNeverQueued().forEach(branch -> branch.endAs(exchange));
            handoff.endUnderWay(exchange);
        }
    }

    @Override
    protected void sent(Exchange exchange, Endpoint endpoint) {
        if (!(Mark.on(exchange) instanceof DynamicHandoff handoff)) {
            return;
        }
        Attempt attempt = handoff.newestSend;
        if (attempt != null && attempt.wentThrough(exchange)) {
            handoff.newestSend = null;
        }
        if (handoff.step.isRecipientList()) {
            if (Failures.hasFailed(exchange)) {
                handoff.redeemAll(handoff.recipientsAt(endpoint, Address.Kind.QUEUE))
                        .forEach(neverQueued -> neverQueued.endAs(exchange));
            }
            handoff.arrived(exchange);
        } else if (handoff.step.isTap() && !Failures.hasFailed(exchange)) {
            handoff.endUnderWay(exchange);
        }
    }
}
