package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.SetKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How far an open set has come, without any of its messages.
 *
 * @param filled how many wires, parts or messages are accounted for
 * @param expected how many complete the set, or {@link Arrival#UNKNOWN}
 * @param missing the names of the wires that it waits for, or the indexes of the first few such parts
 * @param failures for those of them whose message failed and may come again, the error
 * @param queued how many messages wait for a later set with this key
 */
public record OpenSetSummary(
        SetKey key,
        long openedAt,
        long dueAt,
        int filled,
        int expected,
        List<String> missing,
        Map<String, String> failures,
        int queued) {

    static OpenSetSummary of(OpenSet set, int filled, int expected, List<String> missing) {
        long dueAt = set.dueAt == OpenSet.IDLE ? OpenSet.NEVER : set.dueAt;
        Map<String, String> failures = new HashMap<>(set.notedFailures);
        failures.keySet().retainAll(missing);
        return new OpenSetSummary(set.key, set.openedAt, dueAt, filled, expected, missing, failures, set.queued);
    }
}
