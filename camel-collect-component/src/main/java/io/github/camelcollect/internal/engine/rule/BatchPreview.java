package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Entry;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An open batch and the entry about to join it. A predicate that looks at a few entries does not pay for the rest. */
final class BatchPreview extends AbstractList<Entry> {
    /** After this many, the reader is taken to want them all, which a database gives far quicker at once. */
    private static final int MAX_SINGLE_READS = 8;

    private final OpenSet set;
    private final Entry newest;
    private final int size;
    private int reads;
    private @Nullable List<Entry> all;

    BatchPreview(OpenSet set, Entry newest) {
        this.set = set;
        this.newest = newest;
        size = Math.max(set.filled, newest.index() + 1);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Entry get(int index) {
        if (Objects.checkIndex(index, size()) == newest.index()) {
            return newest;
        }
        if (all == null && ++reads > MAX_SINGLE_READS) {
            all = set.entries();
        }
        return all == null ? Objects.requireNonNull(set.get(index)) : all.get(index);
    }
}
