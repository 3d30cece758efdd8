package io.github.camelcollect.internal.wiring;

import java.util.List;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.spi.ManagementStrategy;
import org.apache.camel.support.EventNotifierSupport;

/**
 * Sees which queues a dynamic step really sends to, which nothing on the exchange tells. Camel raises its events for
 * every route or none, so this is put in only once a dynamic step could reach a wire through a queue or a tap.
 */
final class QueueWatch extends EventNotifierSupport {
    /** One send to a queue, with the exchange and its luggage as they set out. */
    record Attempt(List<Handoff.Door> doors, Exchange exchange, Luggage luggage) {
        /**
         * A slip that fails to find its next stop copies that failure, and new luggage, back onto the exchange before
         * Camel tells of this send. Unlike a failure of the send itself, no error handler has seen it by then.
         */
        boolean wentThrough(Exchange ended) {
            Exception cause = ended.getException();
            boolean ofNextStop = cause != null
                    && Luggage.of(ended) != luggage
                    && cause != ended.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
            return ended == exchange && (ofNextStop || !Failure.befell(ended));
        }
    }

    private QueueWatch() {
        setupIgnore(true);
        setIgnoreExchangeEvents(false);
        setIgnoreExchangeSendingEvents(false);
        setIgnoreExchangeSentEvents(false);
        setIgnoreExchangeCompletedEvent(false);
        setIgnoreExchangeFailedEvents(false);
    }

    static void install(CamelContext context) {
        ManagementStrategy management = context.getManagementStrategy();
        if (management.getEventNotifiers().stream().noneMatch(QueueWatch.class::isInstance)) {
            management.addEventNotifier(new QueueWatch());
        }
    }

    @Override
    public void notify(CamelEvent event) {
        if (event instanceof CamelEvent.ExchangeSendingEvent sending) {
            sending(sending.getExchange(), sending.getEndpoint());
        } else if (event instanceof CamelEvent.ExchangeSentEvent sent) {
            sent(sent.getExchange(), sent.getEndpoint());
        } else if (event instanceof CamelEvent.ExchangeEvent ended) {
            ended(ended.getExchange());
        }
    }

    private static void sending(Exchange exchange, Endpoint endpoint) {
        if (!(Mark.on(exchange) instanceof Handoff handoff) || handoff.dynamicStep == null) {
            return;
        }
        List<Handoff.Door> doors = doorsTo(endpoint, handoff.dynamicStep);
        if (!handoff.dynamicStep.isRecipientList()) {
            // A slip goes on to its next stop before Camel tells of the end of the last, which has thus gone through.
            handoff.underWay = doors.isEmpty() ? null : new Attempt(doors, exchange, Luggage.on(exchange));
        }
        for (Handoff.Door door : doors) {
            handoff.parent.run.reachedDynamically(door.flow().declared(), exchange);
            handoff.open(door.id(), handoff.parent.forkDynamic(door.flow()));
        }
    }

    /** The copy of a tap gives up its claims here if it went nowhere, as when its expression named no endpoint. */
    private static void ended(Exchange exchange) {
        if (Mark.on(exchange) instanceof Handoff handoff
                && handoff.dynamicStep != null
                && handoff.dynamicStep.isTap()) {
            takeBack(handoff);
            handoff.parent.end(exchange);
        }
    }

    private static void sent(Exchange exchange, Endpoint endpoint) {
        if (!(Mark.on(exchange) instanceof Handoff handoff) || handoff.dynamicStep == null) {
            return;
        }
        Attempt attempt = handoff.underWay;
        if (attempt != null && attempt.wentThrough(exchange)) {
            handoff.underWay = null;
        }
        if (!Failure.befell(exchange)) {
            if (handoff.dynamicStep.isTap()) {
                handoff.parent.end(exchange);
            }
        } else if (handoff.dynamicStep.isRecipientList()) {
            doorsTo(endpoint, handoff.dynamicStep).stream()
                    .map(door -> handoff.redeem(door.id()))
                    .filter(Objects::nonNull)
                    .forEach(neverQueued -> neverQueued.end(exchange));
        }
    }

    /** Gives the claims of a send that did not go through back to the sender, whose error handler may try it again. */
    static void takeBack(Handoff handoff) {
        Attempt attempt = handoff.underWay;
        handoff.underWay = null;
        for (Handoff.Door door : attempt == null ? List.<Handoff.Door>of() : attempt.doors()) {
            Branch neverQueued = handoff.redeem(door.id());
            if (neverQueued != null) {
                handoff.parent.absorb(neverQueued);
                handoff.parent.expect(door.flow().certain());
            }
        }
    }

    private static List<Handoff.Door> doorsTo(Endpoint endpoint, DynamicStep step) {
        return step.queues().isEmpty()
                ? List.of()
                : step.queues().getOrDefault(Address.keyOf(endpoint.getEndpointUri()), List.of());
    }
}
