package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.route.plan.Target;
import io.github.camelcollect.internal.source.SourceReading;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The set that one split makes at one {@code auto} collector. Where only a dynamic step leads there, the parts may all go
 * elsewhere, so the collector hears nothing until one comes its way.
 *
 * <p>In {@code split(body()).toD("${header.to}")}, say that parts 0 and 1 go to a log and part 2 to the collector. The ends of 0
 * and 1 are held back. Part 2 begins the set, and they are then told as skipped. Had it gone to the log too, there would be no set.
 */
final class Rejoining {

    final TrackingListener collector;
    final TrackedKey key;
    /** It holds the claims of the set's own route, so that collectors further on wait for the set. */
    private final @Nullable Branch onward;

    /** A copy of the message that was split, where the collector is told of it only later. */
    private final @Nullable Exchange origin;

    private volatile boolean reached;
    private final BitSet heldBack = new BitSet(0);
    private final Map<Integer, BranchFailure> heldBackFailures = new TreeMap<>();
    private @Nullable End end;

    private record End(int started, @Nullable String brokenBy) {}

    /** @param declared whether the routes show that the parts go to this collector */
    Rejoining(Target target, @Nullable Branch onward, String path, Exchange split, boolean declared) {
        this.collector = TrackingListener.of(target);
        this.onward = onward;
        key = new TrackedKey(split.getExchangeId(), collector.now(), path, target, onward, SourceReading.of(split));
        if (split.isTransacted()) {
            key.leaveOffThread();
        }
        reached = declared;
        origin = declared ? null : TrackingState.untrackedCopy(split);
        if (declared) {
            collector.begin(key, split);
        }
    }

    /** A part is on its way here, so the collector is told what was held back. */
    void reach(int count, Exchange part) {
        if (reached) {
            return;
        }
        End ended;
        synchronized (this) {
            if (reached) {
                return;
            }
            reached = true;
            ended = end;
        }
        collector.begin(key, Objects.requireNonNull(origin));
        if (onward != null) {
            onward.run.reach(onward.flow.declared().targets(), part);
        }
        heldBack.stream().forEach(index -> collector.settlePart(key, index, count, heldBackFailures.get(index)));
        if (ended != null) {
            collector.endSplit(key, ended.started(), ended.brokenBy());
        }
    }

    void settle(int index, int count, @Nullable BranchFailure failure) {
        if (!reached && holdBack(index, failure)) {
            endIfNoPartCame();
        } else {
            collector.settlePart(key, index, count, failure);
        }
    }

    /** A second branch with the set's claims further on, or null if the set has none. */
    @Nullable
    Branch twinOfOnward() {
        return reached && onward != null ? onward.forkUnplanned(onward.flow, false) : null;
    }

    /** No more parts will start. If none came here or failed, the claims further on are the parent's again. */
    void end(int started, @Nullable String brokenBy, @Nullable Branch parent) {
        boolean heard;
        boolean passedBy;
        synchronized (this) {
            end = new End(started, brokenBy);
            heard = reached;
            passedBy = heldBack.cardinality() >= started && heldBackFailures.isEmpty();
        }
        if (heard) {
            collector.endSplit(key, started, brokenBy);
        } else if (passedBy && parent != null && onward != null) {
            parent.absorb(onward);
        } else {
            endIfNoPartCame();
        }
    }

    private synchronized boolean holdBack(int index, @Nullable BranchFailure failure) {
        if (!reached) {
            heldBack.set(index);
            if (failure != null) {
                heldBackFailures.put(index, BranchFailure.causedBy(failure.cause()));
            }
        }
        return !reached;
    }

    /** No set will tell of the parts' failures, and to the collectors further on they must not look like a skip. */
    private void endIfNoPartCame() {
        BranchFailure first;
        synchronized (this) {
            if (reached || end == null || heldBack.cardinality() < end.started()) {
                return;
            }
            first = heldBackFailures.values().stream().findFirst().orElse(null);
        }
        if (onward != null) {
            onward.end(first);
        }
    }
}
