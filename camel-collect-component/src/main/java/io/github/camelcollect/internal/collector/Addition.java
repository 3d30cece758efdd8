package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Terms;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.memory.MemoryStore;
import org.jspecify.annotations.Nullable;

/** One message on its way into its set, and how that went. */
class Addition implements Store.Change {
    final SetKey key;
    final Arrival arrival;
    private final Setup setup;

    /** Whether the batch is sent as soon as the message is in it, for want of room. */
    boolean endsBatch;

    boolean accepted;
    boolean stillOpen;
    int filled;
    int expected;

    /**
     * With {@code endWithSource}, the {@link OpenSet#identity} of the batch that still has the message. Windows that
     * overlap hand their messages on, so for them it is the key.
     */
    @Nullable
    Object batch;

    Addition(Setup setup, SetKey key, Arrival arrival) {
        this.setup = setup;
        this.key = key;
        this.arrival = arrival;
    }

    @Override
    public void apply(OpenSet set, long now, Effects effects) {
        Rule rule = setup.rule();
        Terms said = arrival.terms();
        // Times that are constants were checked at start-up, and a run's set ends with its run.
        if (said != null && key instanceof TextKey && !rule.isTimed(set, said, now) && isAwaited(set, now)) {
            throw new CollectException(
                    "a sender could wait for ever, as this message leaves " + key.describe()
                            + " with no timeout, window or deadline. Give it a time above 0, or set one of those options to a constant.");
        }
        accepted = rule.accept(set, arrival, now, effects);
        if (!accepted && key instanceof TextKey && setup.settings().discardUri() == null) {
            throw new CollectException("the message is late, as " + key.describe() + " has already left. Set"
                    + " discardUri to take such messages, or lower rememberFor if keys are used again.");
        }
        if (!accepted) {
            effects.discarded(key, arrival.entry(), DiscardReason.LATE);
        }
        if (endsBatch) {
            rule.complete(set, CompletedBy.BYTES, now, effects);
        }
        stillOpen = set.open;
        filled = set.filled;
        expected = set.expected;
        boolean held = accepted && set.filled > 0 && setup.settings().batch().endWithSource();
        batch = !held ? null : setup.settings().overlaps() ? key : set.identity();
    }

    /** A set that a sender waits for has a time, and is in memory. */
    private boolean isAwaited(OpenSet set, long now) {
        boolean timed = set.open && set.dueAt > now && set.dueAt != OpenSet.NEVER;
        return incoming().details().waiter() != null
                || (timed
                        && setup.settings().storage() == null
                        && setup.rule().view(set).entries().stream()
                                .anyMatch(entry -> entry.details().waiter() != null));
    }

    @Override
    public Entry incoming() {
        return arrival.entry();
    }

    boolean letsSetOut(MemoryStore sets) {
        return sets.read(key, set -> setup.rule().letsSetOut(set, arrival));
    }

    Rule.Turn turnIn(MemoryStore sets) {
        return sets.read(key, set -> setup.rule().turnOf(set, arrival));
    }
}
