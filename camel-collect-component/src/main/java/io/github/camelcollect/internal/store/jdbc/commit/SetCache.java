package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.OriginRow;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The sets that this node wrote last, within a fixed share of the heap. Any of them may be out of date. */
final class SetCache {
    private static final long BUDGET = Math.max(16 << 20, Runtime.getRuntime().maxMemory() / 32);
    private static final long HEAVIEST = 2 << 20;
    private static final int MAX_SOURCE_ROWS = 10_000;

    private final Map<UUID, StoredSet> oldestFirst = new LinkedHashMap<>();
    private long weight;

    /** The rows of the {@link SourceLog}s. */
    final Map<UUID, KeyRow> logs = latest();

    /** The rows of {@code collect_origin} that mark positions, to which the next commit is likely to add. */
    final Map<UUID, OriginRow> origins = latest();

    void keepSources(Collection<KeyRow> writtenLogs, Collection<OriginRow> writtenOrigins) {
        writtenLogs.forEach(row -> logs.put(row.id(), row));
        writtenOrigins.forEach(row -> origins.put(row.id(), row));
    }

    /** Removes the set, so that one that an attempt has left half changed is never seen again. */
    @Nullable
    StoredSet take(UUID rowId) {
        StoredSet set = oldestFirst.remove(rowId);
        weight -= set == null ? 0 : set.weight();
        return set;
    }

    void keep(StoredSet set) {
        if (set.version == 0) {
            return;
        }
        if (set.weight() > HEAVIEST) {
            set.forgetContents();
            if (set.isInTable && set.weight() > HEAVIEST / 2) {
                set.forgetEntries();
            }
        }
        oldestFirst.put(set.rowId, set);
        weight += set.weight();
        while (weight > BUDGET) {
            take(oldestFirst.keySet().iterator().next());
        }
    }

    private static <V> Map<UUID, V> latest() {
        return new LinkedHashMap<>(16, 0.75f, true) {
            private static final long serialVersionUID = 1L;

            @Override
            protected boolean removeEldestEntry(Map.Entry<UUID, V> eldest) {
                return size() > MAX_SOURCE_ROWS;
            }
        };
    }
}
