package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.engine.rule.Silence;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** While a source has messages that it has yet to give, any key may be among them. So its collectors count no silence. */
final class SourceBacklog {
    private final Supplier<List<Silence>> fed;
    private List<Silence> paused = List.of();

    /** @param fed of the stored collectors with {@code eventTime} that the source leads to */
    SourceBacklog(Supplier<List<Silence>> fed) {
        this.fed = fed;
    }

    /** Returns whether silence now stands still. The source is not asked if no collector cares. */
    synchronized boolean note(BooleanSupplier hasMore) {
        List<Silence> next = fed.get();
        next = next.isEmpty() || hasMore.getAsBoolean() ? next : List.of();
        next.forEach(Silence::beginBacklog);
        paused.forEach(Silence::endBacklog);
        paused = next;
        return !next.isEmpty();
    }

    boolean feedsWindows() {
        return !fed.get().isEmpty();
    }
}
