package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.message.result.SetView;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * Says that an exchange, or any copy of it, carries on a set of this collector. The variable {@code collect} says so too, but a
 * strategy on the way overwrites that.
 */
public record CarriedSet(String collector) implements SafeCopyProperty {
    private static final String KEY = "CamelCollectCarriedSet";

    /** The name of the collector; null if the exchange carries no set. */
    public static @Nullable String collectorOf(Exchange exchange) {
        CarriedSet carried = exchange.getExchangeExtension().getSafeCopyProperty(KEY, CarriedSet.class);
        if (carried != null) {
            return carried.collector;
        }
        return exchange.getVariable(CollectedSet.VARIABLE) instanceof SetView set ? set.getCollector() : null;
    }

    void putOn(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, this);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }
}
