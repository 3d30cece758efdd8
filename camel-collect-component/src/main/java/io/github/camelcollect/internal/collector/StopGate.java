package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.wiring.CollectorEndpoint;
import org.apache.camel.Exchange;

/** Which sends a collector still takes while Camel stops. The {@link Drain} closes it. */
final class StopGate {
    private final Collector collector;
    private volatile Admits admits = Admits.EVERYTHING;

    private enum Admits {
        EVERYTHING,
        /** Only sends that carry on another set. */
        SETS,
        NOTHING
    }

    StopGate(Collector collector) {
        this.collector = collector;
    }

    void refuseNewWork() {
        if (admits == Admits.EVERYTHING) {
            admits = Admits.SETS;
        }
    }

    void refuseEverything() {
        admits = Admits.NOTHING;
    }

    /** A send that will be stored is always taken, as it outlasts the stop. */
    boolean isClosedTo(Exchange sender) {
        if (admits == Admits.EVERYTHING || collector.storage() != null) {
            return false;
        }
        boolean carriesSet = sender.getFromEndpoint() instanceof CollectorEndpoint && sender.getFromRouteId() != null;
        return admits == Admits.NOTHING || (!carriesSet && collector.dispatcher.setsOnThisThread() == 0);
    }
}
