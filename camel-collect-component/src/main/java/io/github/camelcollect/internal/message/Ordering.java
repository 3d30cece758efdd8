package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.Order;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The options {@code sortBy} and {@code descending}. */
public record Ordering(boolean byKey, boolean descending) {

    /** The entries in order. Equal ones keep theirs, and those with nothing to sort by come last either way. */
    public List<Entry> apply(List<Entry> entries) {
        if (!byKey && !descending) {
            return entries;
        }
        List<Entry> ordered = new ArrayList<>(entries);
        if (byKey) {
            Comparator<Object> values = Order::compare;
            ordered.sort(Comparator.comparing(
                    entry -> entry.details().sortKey(), Comparator.nullsLast(descending ? values.reversed() : values)));
        } else {
            Collections.reverse(ordered);
        }
        return ordered;
    }
}
