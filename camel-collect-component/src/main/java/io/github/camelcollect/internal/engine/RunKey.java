package io.github.camelcollect.internal.engine;

import io.github.camelcollect.internal.engine.holding.Origin;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The key of a set that is one run or one split. It remembers by itself that its set has left, so a late message is
 * known for as long as one can exist, and a finished run leaves nothing behind.
 */
public non-sealed class RunKey implements SetKey {
    private final int hash = ThreadLocalRandom.current().nextInt();
    private final String id;
    private final long startedAt;
    private final String path;
    private final WireList roster;
    private volatile boolean left;
    private volatile boolean sharesThreads;
    private volatile @Nullable Origin origin;
    private volatile @Nullable Object callersBody;

    /**
     * @param path the indexes of the enclosing parts, as in {@code 1.0}; empty outside any split
     * @param roster the wires at the start of the run, which a route added since cannot be one of
     */
    public RunKey(String id, long startedAt, String path, WireList roster) {
        this.id = id;
        this.startedAt = startedAt;
        this.path = path;
        this.roster = roster;
    }

    public final long startedAt() {
        return startedAt;
    }

    public final String path() {
        return path;
    }

    public final WireList roster() {
        return roster;
    }

    /** The body that was split, if the result is to be written into it or beside it. */
    public final @Nullable Object callersBody() {
        return callersBody;
    }

    public final void keepCallersBody(@Nullable Object body) {
        callersBody = body;
    }

    /** What the run stems from, if its set is to be stored. */
    public final @Nullable Origin origin() {
        return origin;
    }

    public final void stemsFrom(@Nullable Origin source) {
        origin = source;
    }

    /** Whether its parts run on a pool's threads, which the parts of other splits may need. */
    public final boolean sharesThreads() {
        return sharesThreads;
    }

    public final void shareThreads() {
        sharesThreads = true;
    }

    public final boolean hasLeft() {
        return left;
    }

    public final void leave() {
        left = true;
    }

    @Override
    public final String text() {
        return id;
    }

    @Override
    public final String describe() {
        return "the set of exchange " + id;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public final int hashCode() {
        return hash;
    }

    @Override
    public final String toString() {
        return id;
    }
}
