package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Named;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a collector has done since it was made. */
public final class Statistics {
    private final Map<Outcome, LongAdder> sets = counters(Outcome.class);
    private final Map<DiscardReason, LongAdder> discards = counters(DiscardReason.class);
    private volatile @Nullable BiConsumer<ClosedSet, Duration> listener;

    /** How a set left. */
    public enum Outcome implements Named {
        SENT,
        /** Given up on, and sent as far as it came. */
        PARTIAL,
        TIMED_OUT,
        BRANCH_FAILED,
        COMBINE_FAILED,
        SKIPPED
    }

    public long sets(Outcome outcome) {
        return Objects.requireNonNull(sets.get(outcome)).sum();
    }

    public long discards(DiscardReason reason) {
        return Objects.requireNonNull(discards.get(reason)).sum();
    }

    /** Sets who is told of each set that leaves, with how long it was open. */
    public void listen(BiConsumer<ClosedSet, Duration> listener) {
        this.listener = listener;
    }

    @Nullable
    BiConsumer<ClosedSet, Duration> listener() {
        return listener;
    }

    void count(Outcome outcome) {
        Objects.requireNonNull(sets.get(outcome)).increment();
    }

    void count(DiscardReason reason) {
        Objects.requireNonNull(discards.get(reason)).increment();
    }

    private static <E extends Enum<E>> Map<E, LongAdder> counters(Class<E> type) {
        Map<E, LongAdder> counters = new EnumMap<>(type);
        Arrays.stream(type.getEnumConstants()).forEach(constant -> counters.put(constant, new LongAdder()));
        return counters;
    }
}
