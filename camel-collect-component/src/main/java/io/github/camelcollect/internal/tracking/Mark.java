package io.github.camelcollect.internal.tracking;

import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Where in its run a tracked exchange is: on a branch, or in a step that makes copies of it. */
sealed interface Mark permits Branch, Handoff, Part, SplitRun {

    static @Nullable Mark on(Exchange exchange) {
        TrackingState state = TrackingState.of(exchange);
        return state == null ? null : state.begunMark();
    }

    static void put(Exchange exchange, @Nullable Mark mark) {
        TrackingState.on(exchange).mark = mark;
    }

    static @Nullable Branch branchOf(@Nullable Mark mark) {
        return mark == null ? null : mark.branch();
    }

    /** The branch that the exchange is on, or that it was on when it entered the step it is in. */
    @Nullable
    Branch branch();
}
