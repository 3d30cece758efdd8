package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.ValueOrder;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.message.CompositeKey;
import io.github.camelcollect.internal.message.Lookup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code sortBy} and {@code descending}.
 *
 * @param fields those of {@code sortBy}, as they were written; none if the set keeps its own order
 */
public record SortBy(List<String> fields, boolean descending) {
    /** The order by {@code sortBy}, whose option has this text. */
    public static SortBy of(@Nullable Lookup sortBy, String text, boolean descending) {
        List<String> fields = sortBy instanceof CompositeKey several
                ? several.fields().stream().map(Map.Entry::getKey).toList()
                : sortBy == null ? List.of() : List.of(text);
        return new SortBy(fields, descending);
    }

    public boolean byKey() {
        return !fields.isEmpty();
    }

    /** The entries in order. Equal ones keep theirs, and those with nothing to sort by come last either way. */
    public List<Entry> apply(List<Entry> entries) {
        if (!byKey() && !descending) {
            return entries;
        }
        List<Entry> ordered = new ArrayList<>(entries);
        if (byKey()) {
            ordered.sort((a, b) ->
                    ValueOrder.compare(a.details().sortKey(), b.details().sortKey(), descending));
        } else {
            Collections.reverse(ordered);
        }
        return ordered;
    }

    /** A field that none of a set's messages has is most likely misspelt, so the set must not pass for sorted. */
    void requireFields(List<Entry> items) {
        for (int i = 0; i < fields.size(); i++) {
            int field = i;
            if (items.stream().anyMatch(item -> item.status() == Status.OK)
                    && items.stream().noneMatch(item -> has(item.details().sortKey(), field))) {
                throw new CombineException("sortBy finds nothing at " + fields.get(i)
                        + " in any of its messages. Check the spelling, and the case of its letters.");
            }
        }
    }

    private boolean has(@Nullable Object sortKey, int field) {
        if (fields.size() > 1 && sortKey instanceof List<?> keys && field < keys.size()) {
            return keys.get(field) != null;
        }
        return sortKey != null;
    }
}
