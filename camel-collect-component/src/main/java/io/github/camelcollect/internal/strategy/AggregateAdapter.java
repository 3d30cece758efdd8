package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.StoredTypes;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.engine.holding.RefCount;
import io.github.camelcollect.internal.engine.rule.Judge;
import io.github.camelcollect.internal.engine.rule.MemorySet;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.result.SetView;
import io.github.camelcollect.internal.options.Settings;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.trait.message.MessageTrait;
import org.jspecify.annotations.Nullable;

/** A strategy in {@code aggregate()}: the mode's rule, run over the group that Camel's repository holds. */
public final class AggregateAdapter {
    private static final String NAME = "aggregate";
    private static final String DUPLICATE = NAME + ": a group got two messages for the same wire or part, and one"
            + " is dropped. To refuse the second for a wire, set onDuplicate=fail.";
    /** Marks a message whose change has ended the group before it, so that it need not have a value. */
    private static final String CHANGED = "CamelCollectChanged";

    private final Combiner combiner;
    private final Settings settings;
    private final WireList roster;
    private final Rule rule;
    private final EntryCodec codec;

    /** What the rule did with a message. */
    private static final class Outcome implements Effects {
        @Nullable
        ClosedSet closed;

        @Nullable
        Entry discarded;

        @Override
        public void closed(ClosedSet set) {
            closed = set;
        }

        @Override
        public void discarded(SetKey key, Entry entry, DiscardReason reason) {
            discarded = entry;
        }
    }

    AggregateAdapter(Combiner combiner) {
        this.combiner = combiner;
        settings = combiner.settings.set();
        roster = combiner.roster(settings.wires());
        rule = settings.rule().toRule(roster);
        ClassLoader loader = Objects.requireNonNullElse(
                combiner.context.getApplicationContextClassLoader(), AggregateAdapter.class.getClassLoader());
        StoredTypes types = new StoredTypes(combiner.settings.storedTypes(), loader, combiner.settings.objectMapper());
        codec = new EntryCodec(NAME, types, settings.result().writer()::keepHeaders);
    }

    public static boolean holdsGroup(Exchange exchange) {
        Object body = exchange.getMessage().getBody();
        // Bytes that merely look like a group have not been through a repository.
        return body instanceof Group
                || (exchange.getProperty(ExchangePropertyKey.AGGREGATED_SIZE) != null && Group.isGroup(body));
    }

    /** Frees the message of an attempt that lost to another, as it is read again for the next. */
    public static void abandon(Exchange attempt) {
        if (attempt.removeProperty(ExchangePropertyKey.GROUPED_EXCHANGE) instanceof Runnable cleanUp) {
            cleanUp.run();
        }
    }

    public Exchange add(@Nullable Exchange old, Exchange next) {
        MessageView message = combiner.viewOf(next);
        Arrival arrival;
        Group group;
        try {
            arrival = arrivalOf(message);
            group = add(old == null ? null : groupOn(old), arrival, message);
        } catch (RuntimeException e) {
            message.release();
            throw e;
        }
        Exchange holder = old == null ? next : old;
        if (old == null) {
            Exchanges.removeStale(next.getMessage());
        }
        holder.getMessage().setBody(group);
        holder.removeProperty(ExchangePropertyKey.GROUPED_EXCHANGE);
        RefCount files = arrival.entry().resources();
        if (files != null) {
            holder.setProperty(ExchangePropertyKey.GROUPED_EXCHANGE, (Runnable) files::release);
        }
        if (group.ends) {
            holder.setProperty(ExchangePropertyKey.AGGREGATION_COMPLETE_CURRENT_GROUP, true);
        }
        return holder;
    }

    /** Whether this message belongs to the next group. */
    public boolean endsBefore(Exchange old, Exchange next) {
        Group group = groupOn(old);
        MessageView message = combiner.viewOf(next);
        try {
            boolean changed =
                    !changeOf(message).equals(group.arrival.conditions().changeValue());
            if (changed || group.ends) {
                // Camel would lose the group that has ended if the message were refused after this.
                Entry entry = arrivalOf(message).entry();
                if (!changed) {
                    entry.requireValue();
                }
                next.setProperty(CHANGED, true);
            }
            return changed || group.ends;
        } finally {
            message.release();
        }
    }

    /** Puts the result in place of the group. This must not throw, as the group has left the repository. */
    public void complete(Exchange exchange) {
        try {
            exchange.setException(write(exchange, groupOn(exchange)));
        } catch (RuntimeException e) {
            exchange.setException(new CollectException(NAME + ": the group cannot be read: " + e.getMessage(), e));
        }
    }

    private @Nullable CollectException write(Exchange exchange, Group group) {
        Outcome outcome = new Outcome();
        Object key = exchange.getProperty(ExchangePropertyKey.AGGREGATED_CORRELATION_KEY);
        MemorySet set = replay(group, key == null ? TextKey.SHARED : new TextKey(key.toString()), outcome);
        rule.complete(set, causeOf(exchange), group.time, outcome);
        ClosedSet closed = Objects.requireNonNull(outcome.closed);
        for (Group each = group; each != null; each = each.earlier) {
            Entry entry = each.arrival.entry();
            if (entry.resources() != null) {
                Exchanges.runAfter(exchange, entry::release);
            }
        }
        // This exchange began as the first message. The redelivery headers that are left come from a recovery.
        Exchanges.clear(exchange, name -> !name.startsWith("CamelRedeliver"));
        exchange.getMessage().setBody(null);
        exchange.getMessage().removeTrait(MessageTrait.ATTACHMENTS);
        exchange.removeVariable("*");
        exchange.removeProperty(ExchangePropertyKey.GROUPED_EXCHANGE);
        ErrorState.NONE.restore(exchange);
        Judge judge =
                settings.mode().isBatch() && !combiner.settings.judgesBatches() ? Judge.OF_BATCHES : settings.judge();
        return combiner.write(exchange, NAME, closed, judge.judge(NAME, closed), false);
    }

    private Group add(@Nullable Group before, Arrival arrival, MessageView message) {
        MemorySet set = before == null ? new MemorySet(TextKey.SHARED) : before.takeSet();
        if (set == null) {
            set = replay(Objects.requireNonNull(before), TextKey.SHARED, Effects.NONE);
        }
        BiPredicate<MessageView, SetView> predicate = settings.completionPredicate();
        Predicate<Arrival.Preview> completes = predicate == null
                ? null
                : open -> predicate.test(message, settings.result().writer().view(NAME, open));
        Outcome outcome = new Outcome();
        long now = Combiner.now();
        rule.accept(set, ending(arrival, completes), now, outcome);
        Entry discarded = outcome.discarded;
        Group earlier = before;
        if (discarded != null && before != null) {
            combiner.warnings.limited("duplicates", () -> DUPLICATE);
            if (discarded == arrival.entry()) {
                discarded.release();
                return before.keeping(set);
            }
            earlier = before.without(discarded);
        }
        Group group = new Group(codec, earlier, arrival, now, outcome.closed != null);
        return group.ends ? group : group.keeping(set);
    }

    private MemorySet replay(Group group, SetKey key, Effects effects) {
        MemorySet set = new MemorySet(key);
        for (Group each : group.history()) {
            rule.accept(set, ending(each.arrival, each.ends ? open -> true : null), each.time, effects);
        }
        return set;
    }

    private Arrival arrivalOf(MessageView message) {
        EntryReader reader = settings.result().reader();
        PartReader parts = settings.parts();
        Lookup wireBy = combiner.settings.wireBy();
        if (parts != null) {
            return parts.arrivalOf(message, reader, Sender.named(null), null);
        }
        if (wireBy != null) {
            String name = wireBy.text(message);
            Wire wire = roster.named(name);
            if (wire == null) {
                throw new CollectException("wireBy gives "
                        + (name == null ? "nothing" : "'" + LogText.printable(name) + "'")
                        + " for this message, but the wires are " + roster.names() + ". Make it give one of those.");
            }
            Entry entry = reader.read(message, Sender.named(name), null);
            if (wire.optional() && !entry.hasValue()) {
                entry = entry.as(Status.SKIPPED, Entry.NOTHING, entry.details());
            }
            return Arrival.of(entry, wire.id());
        }
        Entry entry = reader.read(message, Sender.named(null), null);
        if (message.exchange().removeProperty(CHANGED) != null && !entry.hasValue()) {
            entry = entry.as(entry.status(), Entry.NOTHING, entry.details());
        }
        return Arrival.of(entry, 0, Arrival.UNKNOWN, 0, changeOf(message), null);
    }

    private String changeOf(MessageView message) {
        Lookup changeOn = settings.changeOn();
        return changeOn == null ? "" : changeOn.markedText(message);
    }

    /** Why Camel ended a group that the rule had not. */
    private CompletedBy causeOf(Exchange exchange) {
        boolean batch = settings.mode().isBatch();
        return switch (String.valueOf(exchange.getProperty(ExchangePropertyKey.AGGREGATED_COMPLETED_BY))) {
            case "timeout" -> CompletedBy.TIMEOUT;
            case "interval" -> batch ? CompletedBy.WINDOW : CompletedBy.TIMEOUT;
            case "size", "consumer" -> CompletedBy.COUNT;
            case "predicate" -> CompletedBy.PREDICATE;
            case "strategy" -> settings.mode() == Mode.PROPERTY_CHANGE ? CompletedBy.CHANGE : CompletedBy.REQUEST;
            default -> exchange.getContext().isStopping() ? CompletedBy.STOP : CompletedBy.REQUEST;
        };
    }

    private Group groupOn(Exchange exchange) {
        return Group.read(exchange.getMessage().getBody(), codec);
    }

    private static Arrival ending(Arrival arrival, @Nullable Predicate<Arrival.Preview> completes) {
        return completes == null ? arrival : Group.like(arrival, arrival.entry(), completes);
    }
}
