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

/**
 * What the console and the actuator show of one collector: its state, some open sets, and the same page of its parked ones.
 *
 * @param found what has become of the key that was asked for; null if none was
 */
public record CollectorReport(
        CollectorState collector,
        Page<SetState> open,
        Page<ParkedSet> parked,
        @Nullable List<FoundSet> found) {

    /** Reports the open set that has the key, or without a key a page of them. */
    public static CollectorReport of(
            Operations operations,
            String name,
            @Nullable String key,
            @Nullable Integer offset,
            @Nullable Integer limit) {
        int first = Objects.requireNonNullElse(offset, 0);
        int most = Objects.requireNonNullElse(limit, Page.USUAL_LIMIT);
        CollectorState collector = operations.collector(name);
        Page<ParkedSet> parked = operations.parkedSets(name, first, most);
        if (key == null) {
            return new CollectorReport(collector, operations.openSets(name, first, most), parked, null);
        }
        List<SetState> open = operations.openSet(name, key).stream().toList();
        return new CollectorReport(collector, new Page<>(open.size(), 0, open), parked, operations.find(name, key));
    }
}
