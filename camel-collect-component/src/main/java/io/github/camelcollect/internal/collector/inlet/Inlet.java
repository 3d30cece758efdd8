package io.github.camelcollect.internal.collector.inlet;

import java.util.function.Supplier;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;

/** Takes the messages of one {@code to("collect:…")}. */
public interface Inlet {
    /** Takes one message, in the manner of Camel's asynchronous producers. */
    boolean send(Exchange exchange, AsyncCallback callback);

    /** The inlet of a collector that cannot take this send, for as long as the routes stay as they are. */
    static Inlet refusing(String label, Supplier<RuntimeException> why) {
        return (exchange, callback) -> {
            exchange.setException(DirectInlet.refusal(label, exchange, why.get()));
            callback.done(true);
            return true;
        };
    }
}
