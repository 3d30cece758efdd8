package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.route.model.Address;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;

/** A {@code disruptor:} consumer's copy has no {@link TrackingState}, so the mark crosses in an ordinary property. */
final class DisruptorHooks {
    private static final String MARK = "CamelCollectMark";

    private DisruptorHooks() {}

    static boolean neededAt(Address queue) {
        return queue.key().startsWith("disruptor:");
    }

    static boolean send(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        exchange.setProperty(MARK, Mark.on(exchange));
        return next.process(exchange, Hook.before(callback, () -> exchange.removeProperty(MARK)));
    }

    static boolean receive(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        if (exchange.removeProperty(MARK) instanceof Mark mark) {
            Mark.put(exchange, mark);
        }
        return next.process(exchange, callback);
    }
}
