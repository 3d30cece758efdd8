package io.github.camelcollect.internal.camel;

import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Camel gives a producer or a strategy no way to know its own step, but notes it on the exchange for its message history. */
public final class CurrentStep {

    private CurrentStep() {}

    /** The id, in the model, of the step that the exchange is at. */
    public static @Nullable String idOf(Exchange exchange) {
        return exchange.getExchangeExtension().getHistoryNodeId();
    }
}
