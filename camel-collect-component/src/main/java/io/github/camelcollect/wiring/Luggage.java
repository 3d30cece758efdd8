package io.github.camelcollect.wiring;

import java.util.HashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * All that tracking puts on an exchange. Camel gives each copy of the exchange a copy of it, but keeps it apart from
 * the exchange's properties, where routes could see or remove it. Its fields change at every hook, which is far
 * cheaper than changing Camel's map.
 */
final class Luggage implements SafeCopyProperty {
    private static final String KEY = "CamelCollect";

    @Nullable
    Mark mark;

    /** The send that the exchange is at, where that step has to name itself. */
    @Nullable
    Send send;

    private Map<String, Mark> kept = Map.of();

    static @Nullable Luggage of(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(KEY, Luggage.class);
    }

    /** The exchange's luggage, which it is given if it has none. */
    static Luggage on(Exchange exchange) {
        Luggage luggage = of(exchange);
        if (luggage == null) {
            luggage = new Luggage();
            exchange.getExchangeExtension().setSafeCopyProperty(KEY, luggage);
        }
        return luggage;
    }

    void keepMarkFor(String stepId) {
        kept = new HashMap<>(kept);
        kept.compute(stepId, (step, earlier) -> mark);
    }

    @Nullable
    Mark takeKeptMark(String stepId) {
        kept = new HashMap<>(kept);
        return kept.remove(stepId);
    }

    @Override
    public Luggage safeCopy() {
        Luggage copy = new Luggage();
        copy.mark = mark;
        copy.send = send;
        copy.kept = kept;
        return copy;
    }
}
