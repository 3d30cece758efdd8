package io.github.camelcollect.internal.source.check;

import io.github.camelcollect.internal.route.plan.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a source's message on its way to a step, as far as that decides whether a collector there is safe.
 *
 * @param pastAwait whether it has been in a set that its sender awaited
 * @param splits how many splits have divided it and have not been rejoined
 * @param filledAlone the joins whose wires it is sure to fill by itself, so that it needs no other message to come again
 * @param obstacle the first thing on the way that defeats a hold
 */
record Way(
        Waiting waiting,
        boolean pastAwait,
        int splits,
        Set<Target> filledAlone,
        @Nullable Obstacle obstacle) {
    /** Routes may call each other in circles, and the ways must be few for the search to end. */
    private static final int MAX_SPLITS = 3;

    /** How long the source waits before it acknowledges the message. */
    enum Waiting {
        /** Until its sets are through, as it is held. */
        FOR_SETS,
        /** Until this exchange ends, which {@code await=true} puts off. */
        FOR_EXCHANGE,
        /** Not at all, as this is a copy that goes on by itself. */
        NOT
    }

    static Way of(Waiting waiting) {
        return new Way(waiting, false, 0, Set.of(), null);
    }

    /** In a queue or a wire tap. */
    Way inBackground() {
        return waiting == Waiting.FOR_EXCHANGE ? new Way(Waiting.NOT, pastAwait, splits, filledAlone, obstacle) : this;
    }

    /** In a set that its sender awaits. Such a set does not hand the source on. */
    Way awaited() {
        return new Way(waiting == Waiting.NOT ? waiting : Waiting.FOR_EXCHANGE, true, splits, filledAlone, obstacle);
    }

    Way divided() {
        return new Way(waiting, pastAwait, Math.min(splits + 1, MAX_SPLITS), filledAlone, obstacle);
    }

    Way rejoined() {
        return new Way(waiting, pastAwait, Math.max(splits - 1, 0), filledAlone, obstacle);
    }

    Way filling(List<Target> joins) {
        Set<Target> all = new HashSet<>(filledAlone);
        all.addAll(joins);
        return new Way(waiting, pastAwait, splits, all, obstacle);
    }

    Way past(@Nullable Obstacle next) {
        return obstacle != null ? this : new Way(waiting, pastAwait, splits, filledAlone, next);
    }
}
