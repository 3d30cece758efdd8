package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.SendEvents;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;

/**
 * Sees which queues a dynamic step really sends to, which nothing on the exchange tells. Its events cost every
 * route, so it is put in only once a dynamic step could reach a wire through a queue or in parallel.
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
        List<DynamicHook.Recipient> routes = routesAt(endpoint, handoff.dynamicStep);
        if (!handoff.dynamicStep.isRecipientList()) {
            // A slip goes on to its next stop before Camel tells of the end of the last, which has thus gone through.
            handoff.underWay = routes.isEmpty() ? null : new Attempt(routes, exchange, TrackingState.on(exchange));
        }
        Run run = handoff.parent.run;
        for (DynamicHook.Recipient route : routes) {
            handoff.keep(
                    route.name(), handoff.parent.forkUnplanned(route.scope().flow(), true));
            run.reach(route.scope().within(run.scope).fed(), exchange);
        }

        if (handoff.dynamicStep.isParallel() && !mayCallAWire(endpoint, handoff.dynamicStep)) {
            // However slow the copy is, no set need wait for it.
            handoff.dynamicStep.arrived(handoff, exchange);
        }
    }

    /** The copy of a tap gives up its claims here if it went nowhere, as when its expression named no endpoint. */
    @Override
    protected void ended(Exchange exchange) {
        if (Mark.on(exchange) instanceof Handoff handoff
                && handoff.dynamicStep != null
                && handoff.dynamicStep.isTap()) {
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
        if (!Failures.hasFailed(exchange)) {
            if (handoff.dynamicStep.isTap()) {
                DynamicHook.endUnderWay(handoff, exchange);
            }
        } else if (handoff.dynamicStep.isRecipientList()) {
            routesAt(endpoint, handoff.dynamicStep).stream()
                    .map(route -> handoff.redeem(route.name()))
                    .filter(Objects::nonNull)
                    .forEach(neverQueued -> neverQueued.endAs(exchange));
        }
        if (handoff.dynamicStep.isRecipientList()) {
            handoff.dynamicStep.arrived(handoff, exchange);
        }
    }

    /** Gives the claims of a send that did not go through back to the sender, whose error handler may try it again. */
    static void takeBack(Handoff handoff) {
        neverQueued(handoff).forEach(handoff.parent::absorb);
    }

    private static List<Branch> neverQueued(Handoff handoff) {
        Attempt attempt = handoff.underWay;
        handoff.underWay = null;
        return attempt == null
                ? List.of()
                : attempt.routes().stream()
                        .map(route -> handoff.redeem(route.name()))
                        .filter(Objects::nonNull)
                        .toList();
    }

    private static boolean mayCallAWire(Endpoint endpoint, DynamicHook step) {
        return step.recipientsAt(endpoint).stream()
                        .anyMatch(route -> route.from().kind() == Address.Kind.CALL)
                || endpoint.getEndpointUri().startsWith("kamelet:")
                || CollectorEndpoint.of(endpoint) != null;
    }

    private static List<DynamicHook.Recipient> routesAt(Endpoint endpoint, DynamicHook step) {
        List<DynamicHook.Recipient> routes = step.recipientsAt(endpoint);
        return routes.isEmpty() || routes.get(0).from().kind() == Address.Kind.QUEUE ? routes : List.of();
    }
}
