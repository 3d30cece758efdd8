package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a collector has done since it was made. */
@SuppressWarnings("EnumOrdinal") // The counters are never stored.
public final class Statistics {
    private final LongAdder[] sets = counters(Outcome.values().length);
    private final LongAdder[] discards = counters(DiscardReason.values().length);
    private volatile @Nullable BiConsumer<ClosedSet, Duration> listener;

    /** How a set left. */
    public enum Outcome implements Named {
        SENT,
        /** Given up on, and sent as far as it came. */
        PARTIAL,
        TIMED_OUT,
        BRANCH_FAILED,
        COMBINE_FAILED,
        SKIPPED;

        /** That of a set on which the collector has raised this error. */
        static Outcome of(CollectException fault) {
            if (fault instanceof CollectTimeoutException) {
                return TIMED_OUT;
            }
            return fault instanceof CombineException ? COMBINE_FAILED : BRANCH_FAILED;
        }
    }

    public long sets(Outcome outcome) {
        return sets[outcome.ordinal()].sum();
    }

    public long discards(DiscardReason reason) {
        return discards[reason.ordinal()].sum();
    }

    /** Sets who is told of each set that leaves, with how long it was open. */
    public void listen(BiConsumer<ClosedSet, Duration> listener) {
        this.listener = listener;
    }

    /** How long a set that has just closed was open; null if nobody listens. */
    @Nullable
    Duration openFor(ClosedSet set, ToLongFunction<SetKey> clock) {
        long since = set.key() instanceof RunKey run ? run.startedAt() : set.openedAt();
        return listener == null ? null : Duration.of(clock.applyAsLong(set.key()) - since, ChronoUnit.MICROS);
    }

    void closed(ClosedSet set, Duration openFor) {
        Objects.requireNonNull(listener).accept(set, openFor);
    }

    void count(Outcome outcome) {
        sets[outcome.ordinal()].increment();
    }

    void count(DiscardReason reason) {
        discards[reason.ordinal()].increment();
    }

    private static LongAdder[] counters(int count) {
        return Stream.generate(LongAdder::new).limit(count).toArray(LongAdder[]::new);
    }
}
