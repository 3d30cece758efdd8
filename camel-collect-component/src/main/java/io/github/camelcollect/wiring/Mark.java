package io.github.camelcollect.wiring;

import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * What a tracked exchange carries. Camel hands it to every copy of the exchange, but keeps it apart from the exchange's
 * properties, where routes could see or remove it.
 */
abstract class Mark implements SafeCopyProperty {
    private static final String KEY = "CamelCollectRun";

    static @Nullable Mark on(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(KEY, Mark.class);
    }

    static void put(Exchange exchange, @Nullable Mark mark) {
        exchange.getExchangeExtension().setSafeCopyProperty(KEY, mark);
    }

    /** Keeps the mark for a step that runs when the exchange has left its route, and has lost the mark by then. */
    static void keepFor(String stepId, Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(KEY + stepId, on(exchange));
    }

    static @Nullable Mark takeKept(String stepId, Exchange exchange) {
        Mark kept = exchange.getExchangeExtension().getSafeCopyProperty(KEY + stepId, Mark.class);
        exchange.getExchangeExtension().setSafeCopyProperty(KEY + stepId, null);
        return kept;
    }

    static @Nullable Branch branchOf(@Nullable Mark mark) {
        return mark == null ? null : mark.branch();
    }

    /** The branch that the exchange is on, or that it was on when it entered the step it is in. */
    abstract @Nullable Branch branch();

    @Override
    public final Mark safeCopy() {
        return this;
    }
}
