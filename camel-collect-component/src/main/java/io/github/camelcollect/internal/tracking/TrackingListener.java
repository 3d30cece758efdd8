package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.route.plan.Target;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** A collector, as tracking talks to it. Nothing here may throw or change the exchange. */
public interface TrackingListener extends CollectorRef {

    /** A plan knows a collector only as a reference, and each of those is a listener. */
    static TrackingListener of(Target target) {
        return (TrackingListener) target.collector();
    }

    /** The time in microseconds since the epoch. */
    long now();

    /** The routes have changed. */
    void rewire(CollectorLayout layout);

    /** A run or a split has begun whose set must be able to end although nothing ever arrives. */
    void begin(TrackedKey key, Exchange origin);

    /** A run has ended without reaching a wire; it skipped the wire if there is no failure. */
    void settleWire(TrackedKey key, Wire wire, @Nullable BranchFailure failure);

    /** A part has ended without reaching the collector; it was skipped if there is no failure. */
    void settlePart(TrackedKey key, int index, int count, @Nullable BranchFailure failure);

    /** An exchange failed that was certain to reach this slot of a keyed or shared set. */
    void failSlot(Slot slot, BranchFailure failure);

    /** What an error handler sent fills no slot after all, as its branch went on or was another's. */
    void discardReport(Exchange report);

    /** No more parts of a split will start. */
    void endSplit(TrackedKey key, int started, @Nullable String brokenBy);
}
