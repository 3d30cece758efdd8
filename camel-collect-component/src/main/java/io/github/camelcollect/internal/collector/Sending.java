package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectConstants;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.ListItems;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Progress;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.SetView;
import io.github.camelcollect.internal.message.TermsReader;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.WireSettings;
import io.github.camelcollect.internal.source.SourceEnd;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.ExchangeHelper;
import org.jspecify.annotations.Nullable;

/** One send, from its arrival until its sender may go on. */
final class Sending implements Backpressure.Request {
    final Exchange exchange;

    final Outbox outbox;
    private final AsyncCallback callback;
    private final Parts parts;

    /** The message that is being read: the sender's, or with {@code each} one item after another. */
    MessageView message;

    private boolean awaits;

    /** With {@code await=true}, how many of the messages are not yet through, and one more until the send has returned. */
    private int awaited = 2;

    private @Nullable Exception firstFailure;
    private @Nullable ListAddition list;
    private @Nullable Acknowledgement source;
    private @Nullable Addition addition;

    /** What every send to one collector uses. */
    record Parts(
            OpenSets sets,
            StopGate gate,
            Dispatcher dispatcher,
            MessageHolds holds,
            SourceEndings endings,
            Room room) {}

    /** {@link Backpressure#admit}, for this collector. */
    interface Room {
        boolean admit(Exchange sender, Backpressure.Request request);
    }

    Sending(Exchange exchange, AsyncCallback callback, Outbox outbox, Parts parts) {
        this.exchange = exchange;
        this.callback = callback;
        this.outbox = outbox;
        this.parts = parts;
        message = parts.holds().weighing(new MessageView(exchange));
    }

    /** Applies the options about what is kept, which must be done before anything is read. */
    void prepare(Settings settings, WireSettings options) {
        if (options.await() && settings.batch().endWithSource() && SourceEnd.of(exchange) != null) {
            throw new CollectException(
                    "with endWithSource, the last batch waits for the end of this poll or split, which would wait for this send. Remove await and reply from it.");
        }
        message.copying(options.copies(settings))
                .parsingJson(settings.result().parsesJson())
                .keepingBody(settings.needsBodies());
        // A sender that awaits its set holds its source back by itself.
        source = options.await() ? null : parts.holds().sourceOf(exchange);
        // A latest value outlasts the set that lets its file go.
        if (settings.storage() == null && settings.mode() != Mode.LATEST) {
            message.leavingFilesOf(source);
        }
    }

    /** The sender as its entry is to know it: with {@code await=true}, as one that waits. */
    Sender sender(Sender sender, WireSettings options) {
        if (!options.await()) {
            return sender;
        }
        if (!awaits) {
            parts.dispatcher().beginAwait(exchange);
            awaits = true;
        }
        return sender.awaiting(options.reply() ? new Caller(exchange, this::resume) : this::resume);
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

    void add(Setup setup, SetKey key, Arrival read) {
        TermsReader terms = setup.settings().rule().terms();
        Arrival arrival = terms == null ? read : read.saying(terms.read(message));
        CollectorFullException refusal = key instanceof TrackedKey run ? run.refusal() : null;
        if (refusal != null) {
            throw refusal;
        }
        if (list != null) {
            list.add(key, arrival, source);
            return;
        }
        Addition next = new Addition(setup, key, arrival);
        addition = next;
        next.endsBatch = parts.room().admit(exchange, this);
        parts.gate().check(exchange);
        parts.holds().begin(arrival.entry(), key, source);
        parts.sets().store().update(key, next, outbox);
        if (setup.settings().batch().endWithSource()) {
            parts.endings().added(SourceEnd.of(exchange), List.of(next));
        }
    }

    /** Has each item of a list read as the message by {@code addItem}, and then adds them all. */
    void addEach(Setup setup, WireSettings options, Sender from, Runnable addItem) {
        Sender sender = sender(from, options);
        Acknowledgement senders = source;
        ListItems items = new ListItems(message, Objects.requireNonNull(options.each()));
        ListAddition all = new ListAddition(setup, parts, items.size());
        list = all;
        awaited = items.size() + 1;
        try {
            for (int i = 0; i < items.size(); i++) {
                Exchange own = awaits || (senders != null && senders.isIndivisible()) ? null : items.exchangeAt(i);
                Acknowledgement itemsOwn = own == null ? null : parts.holds().sourceOf(own);
                source = itemsOwn == null ? senders : itemsOwn;
                message = items.viewAt(i);
                try {
                    addItem.run();
                } catch (RuntimeException e) {
                    all.refuse(e, setup.settings().result().reader().failed(message, sender, e, false, null), source);
                }
                all.checkSize();
            }
        } finally {
            items.release();
        }
        all.addAll(exchange, outbox);
        if (setup.settings().batch().endWithSource()) {
            parts.endings().addedList(SourceEnd.of(exchange), all.additions());
        }
    }

    @Override
    public long bytes() {
        Addition next = Objects.requireNonNull(addition);
        return parts.holds().bytesOf(next.incoming(), next.key);
    }

    @Override
    public boolean letsSetOut() {
        return Objects.requireNonNull(addition).letsSetOut(parts.sets().memory());
    }

    @Override
    public Rule.Turn turn() {
        return Objects.requireNonNull(addition).turnIn(parts.sets().memory());
    }

    /** Completes or resets the set of one key, or with null those of all. */
    void act(boolean completes, @Nullable SetKey of) {
        OpenSets sets = parts.sets();
        Store.Change change = completes ? sets.completing(CompletedBy.REQUEST) : sets.resetting();
        if (of == null) {
            sets.store().updateAll(change, outbox);
        } else {
            sets.store().update(of, change, outbox);
        }
        message.release();
    }

    /** Tells the sender of a part how far its set has come. */
    void showProgress() {
        // A sender that waits may be running again by now, on another thread.
        Addition added = addition;
        if (awaits || added == null || !added.accepted) {
            return;
        }
        ClosedSet closed = outbox.lastClosed();
        if (added.stillOpen || closed == null) {
            exchange.setProperty(
                    CollectConstants.PROGRESS, new Progress(added.filled, added.expected, added.stillOpen));
        } else {
            int received = closed.complete() ? closed.expected() : closed.size();
            exchange.setProperty(CollectConstants.PROGRESS, new Progress(received, closed.expected(), false));
        }
    }

    /** Fails the send, with nothing of it kept. */
    void refuse(String label, RuntimeException cause) {
        if (addition != null) {
            addition.incoming().message().release();
        }
        if (list != null) {
            list.release();
        }
        message.release();
        if (awaits) {
            awaits = false;
            parts.dispatcher().endAwait();
        }
        Route route = ExchangeHelper.getRoute(exchange);
        String text = label + " refused a message" + (route == null ? "" : " from route '" + route.getId() + "'") + ": "
                + textOf(cause);
        exchange.setException(
                cause instanceof CollectorFullException
                        ? new CollectorFullException(text)
                        : new CollectException(text, cause));
    }

    static String textOf(RuntimeException cause) {
        return cause instanceof CollectException ? String.valueOf(cause.getMessage()) : cause.toString();
    }

    /** Sets off what this send let out, and lets the sender go on, now or later. */
    boolean finish() {
        if (awaits) {
            outbox.dispatchHere(exchange.isTransacted());
            resume(null);
            return false;
        }
        return parts.dispatcher().dispatchFor(exchange, outbox.jobs(), callback);
    }

    private void resume(@Nullable Exception outcome) {
        Exception failure;
        synchronized (this) {
            failure = firstFailure == null ? outcome : firstFailure;
            firstFailure = failure;
            if (--awaited > 0) {
                return;
            }
        }
        if (failure != null) {
            // The sender's source may now send the messages again, which must not count as late.
            (list == null ? Stream.ofNullable(addition) : list.additions().stream())
                    .filter(added -> added.accepted)
                    .forEach(added -> parts.sets().forget(added.key));
        }
        parts.dispatcher().endAwait();
        exchange.setException(failure);
        callback.done(false);
    }
}
