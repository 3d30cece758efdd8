package io.github.camelcollect.wiring;

import java.util.List;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.spi.ManagementStrategy;
import org.apache.camel.support.EventNotifierSupport;

/**
 * Sees which queues a dynamic step really sends to, which nothing on the exchange tells. Camel raises its events for
 * every route or none, so this is put in only once a dynamic step could reach a wire through a queue or a tap.
 */
final class QueueWatch extends EventNotifierSupport {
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
            takeBack(handoff);
            handoff.underWay = doors;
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
        if (!Failure.befell(exchange)) {
            handoff.underWay = List.of();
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
        for (Handoff.Door door : handoff.underWay) {
            Branch neverQueued = handoff.redeem(door.id());
            if (neverQueued != null) {
                handoff.parent.absorb(neverQueued);
                handoff.parent.expect(door.flow().certain());
            }
        }
        handoff.underWay = List.of();
    }

    private static List<Handoff.Door> doorsTo(Endpoint endpoint, DynamicStep step) {
        return step.queues().isEmpty()
                ? List.of()
                : step.queues().getOrDefault(Address.keyOf(endpoint.getEndpointUri()), List.of());
    }
}
