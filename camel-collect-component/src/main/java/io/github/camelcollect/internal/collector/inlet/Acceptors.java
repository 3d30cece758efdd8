package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.outlet.Caller;
import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.rule.MemorySet;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.store.Store.Acceptor;
import java.util.Objects;
import java.util.function.Predicate;

/** The features that must see a set at the moment when a message joins it. */
final class Acceptors {
    private Acceptors() {}

    /** Puts together those that the options of one send ask for. */
    static Acceptor of(Setup setup, SendSettings options, Sender sender) {
        Settings settings = setup.settings();
        Acceptor acceptor = byRule(setup.rule(), settings.discardUri() != null);
        if (options.sticky()) {
            acceptor = sticky(acceptor);
        }
        if (settings.rule().terms() != null) {
            acceptor = requiringTime(setup.rule(), acceptor);
        }
        if (setup.layout().roster().isOptional(sender.name())) {
            acceptor = skippingAbsent(options.stays(settings), acceptor);
        }
        return settings.storage() == null ? acceptor : once(acceptor);
    }

    /** The end of every chain. A late message for a key goes to {@code discardUri}, or else fails its send. */
    private static Acceptor byRule(Rule rule, boolean hasDiscardUri) {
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
    private static Acceptor once(Acceptor next) {
        return (set, arrival, now, effects) -> effects.dropsRepeat() || next.accept(set, arrival, now, effects);
    }

    private static Acceptor sticky(Acceptor next) {
        return (set, arrival, now, effects) -> next.accept(
                set, new Arrival.Sticky(arrival.entry(), arrival.position(), arrival.conditions()), now, effects);
    }

    /** Where the messages set the time, refuses one that would leave a waiting sender's set with none. */
    private static Acceptor requiringTime(Rule rule, Acceptor next) {
        Predicate<Entry> isAwaited = entry -> entry.details().waiter() instanceof Caller;
        return (set, arrival, now, effects) -> {
            PerMessageLimits said = Objects.requireNonNull(arrival.conditions().terms());
            boolean wasTimed = set instanceof MemorySet && set.open && set.dueAt > now && set.dueAt != OpenSet.NEVER;
            if (set.key instanceof TextKey
                    && !rule.isTimed(set, said, now)
                    && (isAwaited.test(arrival.entry())
                            || (wasTimed && rule.view(set).entries().stream().anyMatch(isAwaited)))) {
                throw new CollectException(
                        "a sender could wait for ever, as this message leaves " + set.key.describe()
                                + " with no timeout, window or deadline. Give it a time above 0, or set one of those options to a constant.");
            }
            return next.accept(set, arrival, now, effects);
        };
    }

    /**
     * An optional wire whose message has nothing at its {@code source} is skipped, and that message is discarded.
     *
     * @param valuesStay whether the wire keeps the value that it has, as with {@code mode=latest}
     */
    private static Acceptor skippingAbsent(boolean valuesStay, Acceptor next) {
        return (set, arrival, now, effects) -> {
            Entry entry = arrival.entry();
            if (entry.hasValue()) {
                return next.accept(set, arrival, now, effects);
            }
            Entry absent = Entry.absent(entry.source(), Status.SKIPPED);
            Arrival skipped = new Arrival.Described(absent, arrival.position(), Arrival.UNKNOWN, arrival.conditions());
            boolean accepted = valuesStay || next.accept(set, skipped, now, effects);
            effects.discarded(set.key, entry, DiscardReason.SKIPPED);
            return accepted;
        };
    }
}
