package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import java.util.function.BooleanSupplier;
import org.apache.camel.Exchange;

/** Which sends a collector still takes while Camel stops. The {@link ShutdownDrain} closes it. */
final class StopGate {
    private final Dispatcher dispatcher;
    private final BooleanSupplier stored;
    private volatile Admits admits = Admits.EVERYTHING;

    private enum Admits {
        EVERYTHING,
        /** Only sends that carry on another set. */
        SETS,
        NOTHING
    }

    StopGate(Dispatcher dispatcher, BooleanSupplier stored) {
        this.dispatcher = dispatcher;
        this.stored = stored;
    }

    void refuseNewWork() {
        if (admits == Admits.EVERYTHING) {
            admits = Admits.SETS;
        }
    }

    void refuseEverything() {
        admits = Admits.NOTHING;
    }

    void check(Exchange sender) {
        if (isClosedTo(sender)) {
            throw new CollectException(
                    "Camel is stopping, and its last sets have left. Stop sending before Camel stops,"
                            + " or send the message again after the next start.");
        }
    }

    /** A send that will be stored is always taken, as it outlasts the stop. */
    private boolean isClosedTo(Exchange sender) {
        if (admits == Admits.EVERYTHING || stored.getAsBoolean()) {
            return false;
        }
        boolean carriesSet = CollectorEndpoint.of(sender.getFromEndpoint()) != null && sender.getFromRouteId() != null;
        return admits == Admits.NOTHING || (!carriesSet && dispatcher.setsOnThisThread() == 0);
    }
}
