package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.store.Store.Acceptor;
import java.util.function.BiFunction;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.ExchangeHelper;

/** The inlet of a send that does not wait for its set. Its sender takes only the sets that it completes through the route. */
record DirectInlet(String label, Intake intake, Sender sender, Acceptor acceptor, Dispatcher dispatcher)
        implements Inlet {
    @Override
    public boolean send(Exchange exchange, AsyncCallback callback) {
        return take(exchange).dispatchFor(exchange, callback);
    }

    /** With {@code eventTime}, no key counts as silent while a sender waits for its commit or is busy with the windows that it has ended. */
    Inlet pausing(Silence silence, boolean stored) {
        return (exchange, callback) -> {
            Silence.Send send = stored ? silence.send() : null;
            Outbox outbox;
            try {
                outbox = take(exchange);
            } finally {
                if (send != null) {
                    send.end(true);
                }
            }
            if (outbox.isEmpty()) {
                return outbox.dispatchFor(exchange, callback);
            }
            silence.pause();
            return outbox.dispatchFor(exchange, sync -> {
                silence.resume();
                callback.done(sync);
            });
        };
    }

    private Outbox take(Exchange exchange) {
        Outbox outbox = new Outbox(dispatcher);
        try {
            intake.take(exchange, sender, acceptor, outbox);
        } catch (RuntimeException e) {
            exchange.setException(refusal(label, exchange, e));
        }
        return outbox;
    }

    /** The error that a sender gets, which names the collector and the sender's route. */
    static CollectException refusal(String label, Exchange exchange, RuntimeException cause) {
        Route route = ExchangeHelper.getRoute(exchange);
        return explained(
                label + " refused a message" + (route == null ? "" : " from route '" + route.getId() + "'"),
                cause,
                CollectException::new);
    }

    /** Puts words before an error. One that was for want of room keeps its class, as routes catch it by that. */
    static CollectException explained(
            String words, RuntimeException cause, BiFunction<String, Throwable, CollectException> kind) {
        String text = words + ": " + (cause instanceof CollectException ? cause.getMessage() : cause.toString());
        return cause instanceof CollectorFullException ? new CollectorFullException(text) : kind.apply(text, cause);
    }
}
