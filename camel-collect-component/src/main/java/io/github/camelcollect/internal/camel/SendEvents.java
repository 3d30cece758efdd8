package io.github.camelcollect.internal.camel;

import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.spi.ManagementStrategy;
import org.apache.camel.support.EventNotifierSupport;

/**
 * Camel's events about sends. It raises them for every route or for none. {@link #sending} comes before the copy is in a
 * queue, and {@link #sent} only if the producer does not throw.
 */
public abstract class SendEvents extends EventNotifierSupport {

    protected SendEvents() {
        setupIgnore(true);
        setIgnoreExchangeEvents(false);
        setIgnoreExchangeSendingEvents(false);
        setIgnoreExchangeSentEvents(false);
        setIgnoreExchangeCompletedEvent(false);
        setIgnoreExchangeFailedEvents(false);
        setIgnoreExchangeRedeliveryEvents(false);
    }

    /** Has this told of the context's sends, unless another of its class is. */
    public final void listenTo(CamelContext context) {
        ManagementStrategy management = context.getManagementStrategy();
        if (management.getEventNotifiers().stream().noneMatch(getClass()::isInstance)) {
            management.addEventNotifier(this);
        }
    }

    @Override
    public final void notify(CamelEvent event) {
        if (event instanceof CamelEvent.ExchangeSendingEvent sending) {
            sending(sending.getExchange(), sending.getEndpoint());
        } else if (event instanceof CamelEvent.ExchangeSentEvent sent) {
            sent(sent.getExchange(), sent.getEndpoint());
        } else if (event instanceof CamelEvent.ExchangeRedeliveryEvent retry) {
            retrying(retry.getExchange());
        } else if (event instanceof CamelEvent.ExchangeEvent ended) {
            ended(ended.getExchange());
        }
    }

    protected abstract void sending(Exchange exchange, Endpoint endpoint);

    protected abstract void sent(Exchange exchange, Endpoint endpoint);

    /** An error handler is about to try a step again. */
    protected void retrying(Exchange exchange) {}

    /** The exchange has completed or failed. */
    protected void ended(Exchange exchange) {}
}
