package io.github.camelcollect.internal.wiring;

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

    /** The split that counts the copies made of this exchange's copies, which are its parts. */
    private @Nullable Split splitting;

    private boolean isMasterCopy;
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

    /** Has a split told of each part that Camel makes, or with null ends that. Camel makes them from one master copy. */
    void countPartsFor(@Nullable Split split) {
        splitting = split;
        isMasterCopy = false;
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
        if (splitting != null && isMasterCopy) {
            splitting.partMade();
        } else if (splitting != null) {
            copy.splitting = splitting;
            copy.isMasterCopy = true;
        }
        return copy;
    }
}
