package io.github.camelcollect.ops;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.collector.Inspector;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.OpenSetSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One open set.
 *
 * @param key its {@code correlate} value, the exchange id of its run or split, or empty for the one shared set
 * @param dueInMillis when its window, timeout or deadline ends it; null if it can wait for ever
 * @param progress how many are accounted for and, where known, of how many, as in {@code 3/4}
 * @param missing the wires that it waits for, or the first few parts, counted from 0
 * @param queued messages that wait for the next set with this key
 */
public record SetState(
        String key, long ageMillis, @Nullable Long dueInMillis, String progress, List<String> missing, int queued) {

    static SetState of(Inspector inspector, OpenSetSummary set) {
        long age = inspector.since(set.key(), set.openedAt()).toMillis();
        return new SetState(
                Inspector.nameOf(set.key()),
                Math.max(0, age),
                set.dueAt() == OpenSet.NEVER ? null : Math.max(0, (set.dueAt() - set.openedAt()) / 1000 - age),
                set.filled() + (set.expected() == Arrival.UNKNOWN ? "" : "/" + set.expected()),
                set.missing(),
                set.queued());
    }

    /** Null if there is none, or the database is down, which must not hide the rest of the collector's state. */
    static @Nullable SetState oldestOf(Collector collector) {
        Inspector inspector = new Inspector(collector);
        try {
            return inspector.browse(0, 1).stream()
                    .map(set -> of(inspector, set))
                    .findFirst()
                    .orElse(null);
        } catch (CollectException unreadable) {
            return null;
        }
    }
}
