package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What became of every part or wire, those that sent nothing too. */
public final class SummaryShape implements Shape {
    @Override
    public Object combine(Input input) {
        ClosedSet set = input.set();
        List<Object> rows = new ArrayList<>(set.entries().size());
        for (Entry entry : set.entries()) {
            boolean failed = entry.status() == Status.FAILED;
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            row.put("index", entry.index());
            row.put("status", failed ? "error" : entry.status().label());
            row.put("record", failed ? new LinkedHashMap<>(Map.of("error", entry.error())) : entry.value());
            row.put("iterationPath", set.pathOf(entry));
            rows.add(row);
        }
        Map<String, Object> result = new LinkedHashMap<>();
        result.put("summary", rows);
        result.put("_iterating", false);
        result.put("mergeInfo", mergeInfo(input));
        return result;
    }

    private static Map<String, Object> mergeInfo(Input input) {
        ClosedSet set = input.set();
        String parent = set.parentPath();
        Map<String, Object> info = new LinkedHashMap<>();
        info.put("level", parent.isEmpty() ? 0 : parent.split("\\.", -1).length);
        info.put(
                "groupKey",
                set.key() instanceof TextKey key && !TextKey.SHARED.equals(key)
                        ? key
                        : input.id().get());
        info.put("totalItems", set.expected() == Arrival.UNKNOWN ? set.entries().size() : set.expected());
        return info;
    }
}
