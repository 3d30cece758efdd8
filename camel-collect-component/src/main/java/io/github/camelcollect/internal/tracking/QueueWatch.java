package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.SendEvents;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.model.Step;
import java.util.List;
import java.util.Objects;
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
    record Attempt(List<DynamicHook.Recipient> routes, Exchange exchange, TrackingState state) {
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
        if (!(Mark.on(exchange) instanceof Handoff handoff) || handoff.dynamicStep == null) {
            return;
        }
        List<DynamicHook.Recipient> queued = handoff.dynamicStep.recipientsAt(endpoint, Address.Kind.QUEUE);
        if (!handoff.step.isRecipientList()) {
            // A slip goes on to its next stop before Camel tells of the end of the last, which has thus gone through.
            handoff.underWay = queued.isEmpty() ? null : new Attempt(queued, exchange, TrackingState.on(exchange));
        }
        Run run = handoff.parent.run;
        for (DynamicHook.Recipient route : queued) {
            handoff.keep(
                    route.name(), handoff.parent.forkUnplanned(route.scope().flow(), true));
            run.reach(route.scope().within(run.scope).fed(), exchange);
        }
        if (handoff.step.is(Step.Trait.PARALLEL) && !mayCallAWire(endpoint, handoff.dynamicStep)) {
            // However slow the copy is, no set need wait for it.
            handoff.dynamicStep.arrived(handoff, exchange);
        }
    }

    /** The copy of a tap gives up its claims here if it went nowhere, as when its expression named no endpoint. */
    @Override
    protected void ended(Exchange exchange) {
        if (Mark.on(exchange) instanceof Handoff handoff && handoff.dynamicStep != null && handoff.step.isTap()) {
            neverQueued(handoff).forEach(branch -> branch.endAs(exchange));
            DynamicHook.endUnderWay(handoff, exchange);
        }
    }

    @Override
    protected void sent(Exchange exchange, Endpoint endpoint) {
        if (!(Mark.on(exchange) instanceof Handoff handoff) || handoff.dynamicStep == null) {
            return;
        }
        Attempt attempt = handoff.underWay;
        if (attempt != null && attempt.wentThrough(exchange)) {
            handoff.underWay = null;
        }
        if (handoff.step.isRecipientList()) {
            if (Failures.hasFailed(exchange)) {
                redeem(handoff, handoff.dynamicStep.recipientsAt(endpoint, Address.Kind.QUEUE))
                        .forEach(neverQueued -> neverQueued.endAs(exchange));
            }
            handoff.dynamicStep.arrived(handoff, exchange);
        } else if (handoff.step.isTap() && !Failures.hasFailed(exchange)) {
            DynamicHook.endUnderWay(handoff, exchange);
        }
    }

    /** Takes the branches of the step's newest send, if that did not go through. */
    static List<Branch> neverQueued(Handoff handoff) {
        Attempt attempt = handoff.underWay;
        handoff.underWay = null;
        return attempt == null ? List.of() : redeem(handoff, attempt.routes());
    }

    private static List<Branch> redeem(Handoff handoff, List<DynamicHook.Recipient> routes) {
        return routes.stream()
                .map(route -> handoff.redeem(route.name()))
                .filter(Objects::nonNull)
                .toList();
    }

    private static boolean mayCallAWire(Endpoint endpoint, DynamicHook step) {
        return !step.recipientsAt(endpoint, Address.Kind.CALL).isEmpty()
                || endpoint.getEndpointUri().startsWith("kamelet:")
                || CollectorEndpoint.of(endpoint) != null;
    }
}
