package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.rule.MemorySet;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import java.util.Objects;

/** Puts a message in its set, under the lock of the key. A feature that must see the set at that moment wraps the next acceptor. */
interface Acceptor {
    /** Returns false if the message is late, and so has been discarded. A database may ask more than once for one message. */
    boolean accept(OpenSet set, Arrival arrival, long now, Effects effects);

    /** The end of every chain. A late message for a key goes to {@code discardUri}, or else fails its send. */
    static Acceptor byRule(Rule rule, boolean hasDiscardUri) {
        return (set, arrival, now, effects) -> {
            if (rule.accept(set, arrival, now, effects)) {
                return true;
            }
            if (!hasDiscardUri && set.key instanceof TextKey) {
                throw new CollectException("the message is late, as " + set.key.describe()
                        + (set.open
                                ? " already has a message of this wire, and rememberFor lets no other set follow it"
                                : " has already left")
                        + ". Set discardUri to take such messages, or lower rememberFor if keys are used again.");
            }
            if (arrival.entry().hasMessage()) {
                effects.discarded(set.key, arrival.entry(), DiscardReason.LATE);
            }
            return false;
        };
    }

    /** A message that the database has had before leaves its set as it is, and counts as accepted. */
    static Acceptor once(Acceptor next) {
        return (set, arrival, now, effects) -> effects.dropsRepeat() || next.accept(set, arrival, now, effects);
    }

    static Acceptor sticky(Acceptor next) {
        return (set, arrival, now, effects) -> next.accept(
                set, new Arrival.Sticky(arrival.entry(), arrival.position(), arrival.conditions()), now, effects);
    }

    /** Where the messages set the time, refuses one that would leave a waiting sender's set with none. */
    static Acceptor requiringTime(Rule rule, Acceptor next) {
        return (set, arrival, now, effects) -> {
            if (set.key instanceof TextKey
                    && !rule.isTimed(
                            set, Objects.requireNonNull(arrival.conditions().terms()), now)) {
                boolean wasTimed =
                        set instanceof MemorySet && set.open && set.dueAt > now && set.dueAt != OpenSet.NEVER;
                if (AwaitSet.isAwaited(arrival.entry())
                        || (wasTimed && rule.view(set).entries().stream().anyMatch(AwaitSet::isAwaited))) {
                    throw new CollectException(
                            "a sender could wait for ever, as this message leaves " + set.key.describe()
                                    + " with no timeout, window or deadline. Give it a time above 0, or set one of those options to a constant.");
                }
            }
            return next.accept(set, arrival, now, effects);
        };
    }

    /**
     * An optional wire whose message has nothing at its {@code source} is skipped, and that message is discarded.
     *
     * @param valuesStay whether the wire keeps the value that it has, as with {@code mode=latest}
     */
    static Acceptor skippingAbsent(boolean valuesStay, Acceptor next) {
        return (set, arrival, now, effects) -> {
            Entry entry = arrival.entry();
            if (entry.hasValue()) {
                return next.accept(set, arrival, now, effects);
            }
            boolean accepted = valuesStay
                    || next.accept(
                            set,
                            new Arrival.Described(
                                    Entry.absent(entry.source(), Status.SKIPPED),
                                    arrival.position(),
                                    Arrival.UNKNOWN,
                                    arrival.conditions()),
                            now,
                            effects);
            effects.discarded(set.key, entry, DiscardReason.SKIPPED);
            return accepted;
        };
    }
}
