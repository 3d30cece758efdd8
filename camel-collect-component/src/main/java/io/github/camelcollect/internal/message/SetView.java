package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The variable {@code collect}. It works each thing out when first asked, as most routes never ask. */
public final class SetView implements CollectedSet {
    private final String collector;
    private final SetKey key;
    private final int size;
    private final @Nullable CompletedBy completedBy;
    private final Supplier<ClosedSet> source;
    private final SetWriter writer;
    private final Supplier<String> idSource;
    private final boolean redelivered;
    private @Nullable ClosedSet contents;
    private @Nullable String id;
    private @Nullable List<Result> results;

    SetView(
            String collector,
            SetKey key,
            int size,
            @Nullable CompletedBy completedBy,
            Supplier<ClosedSet> source,
            SetWriter writer,
            Supplier<String> idSource,
            boolean redelivered) {
        this.collector = collector;
        this.key = key;
        this.size = size;
        this.completedBy = completedBy;
        this.source = source;
        this.writer = writer;
        this.idSource = idSource;
        this.redelivered = redelivered;
    }

    ClosedSet contents() {
        if (contents == null) {
            contents = source.get();
        }
        return contents;
    }

    String label() {
        return "collect:" + collector;
    }

    @Override
    public synchronized String getId() {
        if (id == null) {
            id = idSource.get();
        }
        return id;
    }

    @Override
    public String getCollector() {
        return collector;
    }

    @Override
    public @Nullable String getKey() {
        return key.text();
    }

    @Override
    public int getSize() {
        return size;
    }

    @Override
    public @Nullable String getCompletedBy() {
        return completedBy == null ? null : completedBy.label();
    }

    @Override
    public boolean isComplete() {
        return contents().complete();
    }

    @Override
    public List<Object> getMissing() {
        return contents().having(Status.MISSING);
    }

    @Override
    public boolean isRedelivered() {
        return redelivered;
    }

    @Override
    public synchronized List<Result> getResults() {
        if (results == null) {
            ClosedSet set = contents();
            List<Entry> entries = writer.ordering().apply(set.entries());
            results = Collections.unmodifiableList(new AbstractList<Result>() {
                @Override
                public Result get(int index) {
                    return new ResultView(set, entries.get(index), writer);
                }

                @Override
                public int size() {
                    return entries.size();
                }
            });
        }
        return results;
    }

    /** Never a payload, since variables end up in logs. */
    @Override
    public String toString() {
        return "CollectedSet[" + label() + ", " + key.describe() + ", size " + size + ", completed by "
                + getCompletedBy() + "]";
    }
}
