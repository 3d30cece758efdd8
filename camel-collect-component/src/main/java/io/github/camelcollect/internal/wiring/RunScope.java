package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.RunKey;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The key of the set that one run or one split makes at one collector. It lets the run go on from there. */
public final class RunScope extends RunKey {
    private final @Nullable String consumerRoute;
    private final @Nullable Branch onward;
    private final boolean feedsOuterSet;
    private volatile @Nullable CollectorFullException refusal;
    private volatile boolean transacted;

    RunScope(String id, long startedAt, String path, Target target, @Nullable Branch onward) {
        super(id, startedAt, path, target.roster);
        Outline consumer = target.consumer;
        this.consumerRoute = consumer == null ? null : consumer.id();
        this.onward = onward;
        feedsOuterSet = onward != null && target.feedsOuterSet;
    }

    /** Whether the set is only a piece of a larger set of its run, so that it is of no use without that run. */
    public boolean feedsOuterSet() {
        return feedsOuterSet;
    }

    /** Makes the exchange that carries the set through the collector's route a part of the run. */
    public void continueOn(Exchange outgoing) {
        if (onward != null && consumerRoute != null && onward.flow.matters()) {
            Mark.put(outgoing, Handoff.of(onward, consumerRoute));
        }
    }

    /** The set will not be sent. Collectors further on see their wire fail for that cause, or without one as skipped. */
    public void abandon(@Nullable Throwable cause) {
        if (onward != null) {
            onward.end(cause == null ? null : new Failure(cause, null, null));
        }
    }

    /** Whether what settles this set may be running in a transaction. */
    public boolean isTransacted() {
        return transacted;
    }

    void noteTransaction(boolean active) {
        if (active) {
            transacted = true;
        }
    }

    /** Why the collector had no room for this set, if it had none. The rest of the run is then refused as well. */
    public @Nullable CollectorFullException refusal() {
        return refusal;
    }

    public void refuse(CollectorFullException why) {
        refusal = why;
    }
}
