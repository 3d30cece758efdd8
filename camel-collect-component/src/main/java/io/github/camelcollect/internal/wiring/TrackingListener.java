package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** A collector, as its wiring talks to it. Nothing that tracking calls here may throw or change the exchange. */
public interface TrackingListener {
    String name();

    WireIds wireIds();

    /** The time in microseconds since the epoch. */
    long now();

    /** The routes have changed. */
    void rewire(CollectorLayout layout);

    /** A run or a split has begun whose set must be able to end although nothing ever arrives. */
    void begin(RunScope scope, Exchange origin);

    /** A run has ended without reaching a wire; it skipped the wire if there is no failure. */
    void settleWire(RunScope scope, Wire wire, @Nullable Failure failure);

    /** A part has ended without reaching the collector; it was skipped if there is no failure. */
    void settlePart(RunScope scope, int index, int count, @Nullable Failure failure);

    /** An exchange failed that was certain to reach a keyed or shared set: by a wire, or else as a part. */
    void failWire(@Nullable Wire wire, @Nullable Send send, Failure failure);

    /** What an error handler sent fills no slot after all, as its branch went on or was another's. */
    void discardReport(Exchange report);

    /** No more parts of a split will start. */
    void endSplit(RunScope scope, int started, @Nullable String brokenBy);
}
