package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.ops.CollectorState;
import io.github.camelcollect.ops.FoundSet;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.Page;
import io.github.camelcollect.ops.ParkedSet;
import io.github.camelcollect.ops.SetState;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which open sets a request over HTTP asks for: the one with a key, or else a page. */
public record Query(
        @Nullable String key,
        @Nullable Integer offset,
        @Nullable Integer limit) {

    /**
     * A collector with the open sets that were asked for, and the same page of its parked ones.
     *
     * @param found what has become of the key; null if none was given
     */
    public record Answer(
            CollectorState collector,
            Page<SetState> open,
            Page<ParkedSet> parked,
            @Nullable List<FoundSet> found) {}

    public Answer ask(Operations operations, String collector) {
        return new Answer(
                operations.collector(collector),
                openSets(operations, collector),
                operations.parkedSets(collector, first(), most()),
                key == null ? null : operations.find(collector, key));
    }

    private int first() {
        return Objects.requireNonNullElse(offset, 0);
    }

    private int most() {
        return Objects.requireNonNullElse(limit, Page.USUAL_LIMIT);
    }

    private Page<SetState> openSets(Operations operations, String collector) {
        if (key == null) {
            return operations.openSets(collector, first(), most());
        }
        List<SetState> found = operations.openSet(collector, key).stream().toList();
        return new Page<>(found.size(), 0, found);
    }
}
