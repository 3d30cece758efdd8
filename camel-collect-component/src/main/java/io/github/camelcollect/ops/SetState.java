package io.github.camelcollect.ops;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One open set.
 *
 * @param key its {@code correlate} value, the exchange id of its run or split, or empty for the one shared set
 * @param dueInMillis when its window, timeout or deadline ends it; null if it can wait for ever
 * @param progress how many are accounted for and, where known, of how many, as in {@code 3/4}
 * @param missing the wires that it waits for, or the first few parts, counted from 0
 * @param failures for those of them whose message failed and may be delivered again, the error
 * @param queued messages that wait for the next set with this key
 */
public record SetState(
        String key,
        long ageMillis,
        @Nullable Long dueInMillis,
        String progress,
        List<String> missing,
        Map<String, String> failures,
        int queued) {}
