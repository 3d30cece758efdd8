package io.github.camelcollect.internal.camel;

import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;

/** Says whether a set has failed that an exchange, or a copy of it, awaited. Its error then need not be the message's fault. */
public final class AwaitedSets implements SafeCopyProperty {
    private static final String KEY = "CamelCollectAwaitedSets";

    private volatile boolean failed;

    public void follow(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, this);
    }

    public static void reportFailure(Exchange sender) {
        AwaitedSets sets = sender.getExchangeExtension().getSafeCopyProperty(KEY, AwaitedSets.class);
        if (sets != null) {
            sets.failed = true;
        }
    }

    public boolean hasFailed() {
        return failed;
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }
}
