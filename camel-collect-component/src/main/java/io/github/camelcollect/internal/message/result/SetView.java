package io.github.camelcollect.internal.message.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.camelcollect.CollectConstants;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.TypedValues;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.Window;
import io.github.camelcollect.internal.message.EarlierSet;
import io.github.camelcollect.internal.message.HeapSize;
import java.time.Instant;
import java.util.AbstractList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The variable {@code collect}. It works each thing out when first asked, as most routes never ask. */
public final class SetView implements EarlierSet {
    private final String collector;

    /** A set that is still open. To make its contents takes a pass over it. */
    private final Arrival.@Nullable Preview open;

    private final SetWriter writer;
    private final Supplier<String> idSource;
    private final boolean redelivered;
    private @Nullable ClosedSet contents;
    private @Nullable String id;
    private @Nullable List<Result> results;
    private volatile @Nullable Summary summary;

    /**
     * What a collector further on asks for each message that it gets from this set.
     *
     * @param earlier the collectors whose sets are in the variables of the results, at any depth
     */
    private record Summary(long bytes, boolean holdsResources, Set<String> earlier) {}

    SetView(
            String collector,
            @Nullable ClosedSet contents,
            Arrival.@Nullable Preview open,
            SetWriter writer,
            Supplier<String> idSource,
            boolean redelivered) {
        this.collector = collector;
        this.contents = contents;
        this.open = open;
        this.writer = writer;
        this.idSource = idSource;
        this.redelivered = redelivered;
    }

    @Override
    public ClosedSet contents() {
        if (contents == null) {
            contents = Objects.requireNonNull(open).contents().get();
        }
        return contents;
    }

    private SetKey key() {
        return open == null ? contents().key() : open.key();
    }

    @Override
    public long bytes() {
        return summary().bytes();
    }

    @Override
    public boolean holdsResources() {
        return summary().holdsResources();
    }

    @Override
    public boolean goesRound(String nextCollector) {
        Set<String> earlier = summary().earlier();
        return collector.equals(nextCollector) || earlier.contains(nextCollector) || earlier.contains(collector);
    }

    private Summary summary() {
        Summary known = summary;
        if (known == null) {
            Set<CollectedSet> inner = Collections.newSetFromMap(new IdentityHashMap<>());
            for (Entry entry : contents().entries()) {
                if (entry.variables().get(VARIABLE) instanceof CollectedSet set) {
                    inner.add(set);
                }
            }
            Set<String> earlier = new HashSet<>();
            long bytes = contents().bytes();
            for (CollectedSet set : inner) {
                addCollectors(set, earlier);
                bytes += HeapSize.of(set);
            }
            known = new Summary(bytes, !contents().resources().isEmpty(), earlier);
            summary = known;
        }
        return known;
    }

    private static void addCollectors(CollectedSet set, Set<String> names) {
        names.add(set.getCollector());
        if (set instanceof SetView view) {
            names.addAll(view.summary().earlier());
            return;
        }
        for (Result result : set.getResults()) {
            Map<String, Object> variables = result.getVariables();
            if (variables != null && variables.get(VARIABLE) instanceof CollectedSet stored) {
                addCollectors(stored, names);
            }
        }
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
        return key().text();
    }

    @Override
    public int getSize() {
        return open == null ? contents().size() : open.size();
    }

    @Override
    public @Nullable String getCompletedBy() {
        return open == null ? contents().completedBy().label() : null;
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
    public @Nullable Instant getWindowStart() {
        Window window = contents().window();
        return window == null ? null : Window.instant(window.start());
    }

    @Override
    public @Nullable Instant getWindowEnd() {
        Window window = contents().window();
        return window == null ? null : Window.instant(window.end());
    }

    // Jackson takes these two over the getters, as a plain mapper cannot write an Instant.

    @JsonProperty("windowStart")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    String writableStart() {
        return Objects.toString(getWindowStart(), null);
    }

    @JsonProperty("windowEnd")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    String writableEnd() {
        return Objects.toString(getWindowEnd(), null);
    }

    @Override
    public synchronized List<Result> getResults() {
        if (results == null) {
            ClosedSet set = contents();
            List<Entry> shown =
                    set.residue() == null ? List.of() : set.residue().shown();
            List<Entry> entries = shown.isEmpty() ? writer.ordering().apply(set.entries()) : shown;
            results = Collections.unmodifiableList(new AbstractList<Result>() {
                @Override
                public Result get(int index) {
                    return new ResultView(
                            set,
                            shown.isEmpty()
                                    ? entries.get(index)
                                    : shown.get(index).carriedTo(index),
                            writer);
                }

                @Override
                public int size() {
                    return entries.size();
                }
            });
        }
        return results;
    }

    @Override
    public <T> @Nullable T get(String wire, Class<T> type) {
        List<Entry> entries = contents().entries();
        if (contents().mode().hasWires() && entries.stream().noneMatch(entry -> wire.equals(entry.source()))) {
            throw new CollectException(label() + " has no wire '" + LogText.printable(wire) + "', only "
                    + entries.stream().map(Entry::source).toList() + ".");
        }
        return valueOf(this, wire, type, writer.converter());
    }

    /** {@link CollectedSet#get}, for any set. */
    @SuppressWarnings("unchecked") // For int.class the value is an Integer, which Class.cast would refuse.
    public static <T> @Nullable T valueOf(CollectedSet set, String wire, Class<T> type, Converter converter) {
        Result newest = set.getResults().stream()
                .filter(result ->
                        wire.equals(result.getSource()) && result.getStatus().equals(CollectConstants.STATUS_OK))
                .max(Comparator.comparingInt(Result::getIndex))
                .orElse(null);
        try {
            return newest == null
                    ? null
                    : (T) TypedValues.convert(newest.getPayload(), TypedValues.typeOf(type, null), converter);
        } catch (CollectException e) {
            throw new CollectException("In wire '" + wire + "', " + e.getMessage(), e);
        }
    }

    /** Never a payload, since variables end up in logs. */
    @Override
    public String toString() {
        return "CollectedSet[" + label() + ", " + key().describe() + ", size " + getSize() + ", completed by "
                + getCompletedBy() + "]";
    }
}
