package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectConstants;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Progress;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.SetView;
import io.github.camelcollect.internal.options.WireSettings;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.ExchangeHelper;
import org.jspecify.annotations.Nullable;

/** One send, from its arrival until its sender may go on. */
final class Sending implements Store.Change {
    final Exchange exchange;
    final MessageView message;

    final Outbox outbox;
    private final AsyncCallback callback;
    private final OpenSets sets;
    private final StopGate gate;
    private final Backpressure backpressure;
    private boolean awaits;
    private @Nullable Rule rule;
    private @Nullable Arrival arrival;
    private @Nullable SetKey key;
    private boolean accepted;
    private boolean stillOpen;
    private int filled;
    private int expected;

    Sending(
            Exchange exchange,
            AsyncCallback callback,
            Outbox outbox,
            OpenSets sets,
            StopGate gate,
            Backpressure backpressure) {
        this.outbox = outbox;
        this.sets = sets;
        this.gate = gate;
        this.backpressure = backpressure;
        this.exchange = exchange;
        this.callback = callback;
        message = new MessageView(exchange);
    }

    /** The sender as its entry is to know it: with {@code await=true}, as one that waits. */
    Sender sender(Sender sender, WireSettings options) {
        if (!options.await()) {
            return sender;
        }
        backpressure.beginAwait(exchange);
        awaits = true;
        return sender.awaiting(this::resume);
    }

    /** The completion predicate as it applies to this message, if there is one. */
    @Nullable
    Predicate<Arrival.Preview> predicate(Setup setup, String collector) {
        BiPredicate<MessageView, SetView> predicate = setup.settings().completionPredicate();
        return predicate == null
                ? null
                : open -> predicate.test(
                        message, setup.settings().result().writer().view(collector, open));
    }

    void add(Setup setup, SetKey setKey, Arrival next) {
        CollectorFullException refusal = setKey instanceof TrackedKey run ? run.refusal() : null;
        if (refusal != null) {
            throw refusal;
        }
        if (gate.isClosedTo(exchange)) {
            throw new CollectException(
                    "Camel is stopping, and its last sets have left. Stop sending before Camel stops,"
                            + " or send the message again after the next start.");
        }
        rule = setup.rule();
        arrival = next;
        key = setKey;
        sets.store().update(setKey, this, outbox);
        if (accepted) {
            return;
        }
        if (setKey instanceof TextKey && setup.settings().discardUri() == null) {
            throw new CollectException("the message is late, as " + setKey.describe() + " has already left. Set"
                    + " discardUri to take such messages, or lower rememberFor if keys are used again.");
        }
        outbox.discarded(setKey, next.entry(), DiscardReason.LATE);
    }

    /** Completes or resets the set of one key, or with null those of all. */
    void act(boolean completes, @Nullable SetKey of) {
        Store.Change change = completes ? sets.completing(CompletedBy.REQUEST) : sets.resetting();
        if (of == null) {
            sets.store().updateAll(change, outbox);
        } else {
            sets.store().update(of, change, outbox);
        }
        message.release();
    }

    @Override
    public void apply(OpenSet set, long now, Effects effects) {
        accepted = Objects.requireNonNull(rule).accept(set, Objects.requireNonNull(arrival), now, effects);
        stillOpen = set.open;
        filled = set.filled;
        expected = set.expected;
    }

    @Override
    public @Nullable Entry incoming() {
        return arrival == null ? null : arrival.entry();
    }

    /** Tells the sender of a part how far its set has come. */
    void showProgress() {
        // A sender that waits may be running again by now, on another thread.
        if (awaits || !accepted) {
            return;
        }
        ClosedSet closed = outbox.lastClosed();
        if (stillOpen || closed == null) {
            exchange.setProperty(CollectConstants.PROGRESS, new Progress(filled, expected, stillOpen));
        } else {
            int received = closed.complete() ? closed.expected() : closed.size();
            exchange.setProperty(CollectConstants.PROGRESS, new Progress(received, closed.expected(), false));
        }
    }

    /** Fails the send, with nothing of it kept. */
    void refuse(String label, RuntimeException cause) {
        message.release();
        if (awaits) {
            awaits = false;
            backpressure.endAwait();
        }
        Route route = ExchangeHelper.getRoute(exchange);
        String text = label + " refused a message" + (route == null ? "" : " from route '" + route.getId() + "'") + ": "
                + (cause instanceof CollectException ? cause.getMessage() : cause.toString());
        exchange.setException(
                cause instanceof CollectorFullException
                        ? new CollectorFullException(text)
                        : new CollectException(text, cause));
    }

    /** Sets off what this send let out, and lets the sender go on, now or later. */
    boolean finish() {
        if (awaits) {
            outbox.dispatchHere(exchange.isTransacted());
            return false;
        }
        return backpressure.dispatchFor(exchange, key, outbox.jobs(), callback);
    }

    private void resume(@Nullable Exception failure) {
        if (failure != null && accepted && key != null) {
            // The sender's source may now send the message again, which must not count as late.
            sets.store().update(key, (set, now, effects) -> Rule.forget(set), Effects.NONE);
        }
        backpressure.endAwait();
        exchange.setException(failure);
        callback.done(false);
    }
}
