package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.inlet.Admission;
import io.github.camelcollect.internal.collector.outlet.CarriedSet;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.store.jdbc.commit.Request;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Which sends one collector takes. It leaves a lack of room to {@link Backpressure}, and is closed by the {@link ShutdownDrain}. */
final class Gate implements Admission {
    private final Collector collector;
    private final Backpressure backpressure;
    private volatile Admits admits = Admits.EVERYTHING;

    /** The oldest run that has an open set, as it was last looked up. */
    private volatile @Nullable RunKey oldestRun;

    private enum Admits {
        EVERYTHING,
        /** Only sends that carry on another set. */
        SETS,
        NOTHING
    }

    Gate(Collector collector, Backpressure backpressure) {
        this.collector = collector;
        this.backpressure = backpressure;
    }

    @Override
    public boolean isOpenFor(long bytes) {
        return admits == Admits.EVERYTHING && backpressure.budget.hasRoom(bytes) && !isCrowded();
    }

    @Override
    public boolean waitForRoom(Exchange sender, Request request) {
        boolean endsBatch = backpressure.waitForRoom(collector, sender, request);
        if (isClosedTo(sender)) {
            throw new CollectException(
                    "Camel is stopping, and its last sets have left. Stop sending before Camel stops,"
                            + " or send the message again after the next start.");
        }
        return endsBatch;
    }

    @Override
    public void requireRoom(OpenSet set, long bytes) {
        backpressure.requireRoom(collector, set, bytes);
    }

    @Override
    public boolean isAwaitedByRoute(Exchange sender) {
        return (CarriedSet.collectorOf(sender) != null || collector.dispatcher.hasSetOnThisThread())
                && backpressure.dependsOn(collector, backpressure.carriedBy(sender));
    }

    void refuseNewWork() {
        if (admits == Admits.EVERYTHING) {
            admits = Admits.SETS;
        }
    }

    void refuseEverything() {
        admits = Admits.NOTHING;
    }

    /** Whether the sets that wait for the route leave no room within {@code maxOpenSets}. */
    boolean isCrowded() {
        int waiting = collector.dispatcher.waiting();
        return waiting > 0
                && waiting + collector.sets.memory.openSets()
                        >= collector.setup.get().settings().maxOpenSets();
    }

    /** Null if no run has an open set. Finding it takes a pass over the sets, so it is kept until its set leaves. */
    @Nullable
    RunKey oldestRun() {
        RunKey known = oldestRun;
        if (known == null || known.hasLeft()) {
            known = (RunKey)
                    collector.sets.memory.oldestKey(RunKey.class::isInstance).orElse(null);
            oldestRun = known;
        }
        return known;
    }

    /** A send that will be stored is always taken, as it outlasts the stop. */
    private boolean isClosedTo(Exchange sender) {
        if (admits == Admits.EVERYTHING || collector.storage() != null) {
            return false;
        }
        boolean carriesSet = CollectorEndpoint.of(sender.getFromEndpoint()) != null && sender.getFromRouteId() != null;
        return admits == Admits.NOTHING || (!carriesSet && !collector.dispatcher.hasSetOnThisThread());
    }
}
