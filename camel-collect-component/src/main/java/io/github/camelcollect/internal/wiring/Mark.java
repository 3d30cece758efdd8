package io.github.camelcollect.internal.wiring;

import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Where in its run a tracked exchange is. */
abstract class Mark {

    static @Nullable Mark on(Exchange exchange) {
        Luggage luggage = Luggage.of(exchange);
        return luggage == null ? null : luggage.mark;
    }

    static void put(Exchange exchange, @Nullable Mark mark) {
        Luggage.on(exchange).mark = mark;
    }

    /** Keeps the mark for a step that runs when the exchange has left its route, and has lost the mark by then. */
    static void keepFor(String stepId, Exchange exchange) {
        Luggage.on(exchange).keepMarkFor(stepId);
    }

    static @Nullable Mark takeKept(String stepId, Exchange exchange) {
        return Luggage.on(exchange).takeKeptMark(stepId);
    }

    static @Nullable Branch branchOf(@Nullable Mark mark) {
        return mark == null ? null : mark.branch();
    }

    /** The branch that the exchange is on, or that it was on when it entered the step it is in. */
    abstract @Nullable Branch branch();
}
