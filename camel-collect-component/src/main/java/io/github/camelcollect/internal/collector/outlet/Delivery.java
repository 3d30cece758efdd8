package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.engine.Waiter;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A closed set on its way through an {@link Outlet}. An outlet that changes the set, or has something to do afterwards, passes
 * on an {@link #attempt} of its own, and is told when that is done.
 */
final class Delivery extends Job {
    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);

    /** A stored set has no entries until it has been {@linkplain #restored restored}. */
    ClosedSet set;

    /** Null unless the set is stored. */
    final @Nullable SetLease receipt;

    /** Whether any message has a source, a file or a sender that waits. Most have none, and then no step looks for them. */
    boolean hasDependents;

    /** The user's pool that the set is to run on, if any. */
    @Nullable
    ExecutorService executor;

    /** Null if the route will never run again. */
    @Nullable
    CollectorRoute route;

    /** What to do in place of giving up, if the route fails on the set and nothing handles that. */
    @Nullable
    Consumer<RunRoute.RouteFailure> retry;

    /** Of a stored set, what waits for the collectors that its route sends to; null if there are none. */
    @Nullable
    Acknowledgement onward;

    /** Null unless the set is to leave the database in its route's transaction. */
    @Nullable
    TransactedDelivery transacted;

    /** The outlet of the options under which the set closed. */
    final Outlet outlet;

    /** Null until the set has been given to a thread. */
    Dispatcher.@Nullable InRoute inRoute;

    private final Dispatcher dispatcher;

    /** The delivery of the set as it closed. That is this one, unless this is an attempt. */
    private final Delivery whole;

    private final @Nullable Runnable afterAttempt;
    private List<Loss> losses = List.of();
    private boolean done;

    /** How long the set was open, until the meters have been told; null if nobody listens. */
    private @Nullable Duration openFor;

    /** What is to happen to messages that did not get through the route. */
    enum Fate {
        /** They were discarded as the options ask, so their sources are acknowledged. */
        DISCARDED,
        /** Their sources are rolled back, and a stored set is delivered again. */
        TRY_AGAIN,
        /** Another try would fail in the same way, so a stored set is parked at once. */
        HOPELESS
    }

    /**
     * Messages that did not get through the route.
     *
     * @param why what their senders and sources are told
     * @param cause what is stored with a set that is delivered again or parked
     */
    record Loss(ClosedSet set, CollectException why, String cause, Fate fate) {}

    Delivery(Dispatcher dispatcher, Outlet outlet, ClosedSet set, @Nullable SetLease receipt, boolean ordered) {
        super(set.key(), ordered, receipt == null ? set.bytes() : receipt.heapBytes());
        this.dispatcher = dispatcher;
        this.outlet = outlet;
        this.set = set;
        this.receipt = receipt;
        hasDependents = set.hasDependents();
        whole = this;
        openFor = receipt != null && receipt.isRedelivered()
                ? null
                : dispatcher.discards.statistics.openFor(set, dispatcher.clock);
        afterAttempt = null;
    }

    private Delivery(Delivery of, ClosedSet some, Runnable then) {
        super(some.key(), false, 0);
        dispatcher = of.dispatcher;
        outlet = of.outlet;
        set = some;
        receipt = of.receipt;
        hasDependents = of.hasDependents;
        onward = of.onward;
        transacted = of.transacted;
        route = of.route;
        whole = of.whole;
        afterAttempt = then;
    }

    /** A stored set has been read back, and takes this much of the heap. */
    void restored(ClosedSet withEntries, long heapBytes) {
        set = withEntries;
        hasDependents = set.hasDependents();
        dispatcher.lines.reweigh(this, heapBytes);
    }

    /** Tells the meters of the set, once. */
    void meter() {
        Duration open = whole.openFor;
        if (open != null) {
            whole.openFor = null;
            dispatcher.discards.statistics.closed(whole.set, open);
        }
    }

    /** Makes a delivery of some or all of these messages. When it is done, {@code then} runs. */
    Delivery attempt(ClosedSet some, Runnable then) {
        return new Delivery(this, some, then);
    }

    /** The same with copies of the values, as the route may change one that a later set or attempt has too. */
    Delivery attemptWithOwnValues(ClosedSet some, Runnable then) {
        CollectorRoute running = route;
        return attempt(
                running == null
                        ? some
                        : Exchanges.withOwnValues(
                                some, running.consumer().getEndpoint().getCamelContext()),
                then);
    }

    /** What waits for the collectors that the route sends to. */
    List<Acknowledgement> sources() {
        return onward == null ? set.sources() : List.of(onward);
    }

    /** If the outlet throws, as when the heap is full, the set is lost. Its senders and the sets behind it still go on. */
    void passTo(Outlet next) {
        try {
            next.deliver(this);
        } catch (RuntimeException | Error unforeseen) {
            if (done) {
                throw unforeseen;
            }
            String text = dispatcher.discards.label + ": " + key.describe() + " cannot be delivered: " + unforeseen;
            LOG.error("{}", text, unforeseen);
            CollectException why = new CollectException(text, unforeseen);
            dispatcher.discards.statistics.count(DiscardReason.FAILED);
            abandonRun(why);
            lose(why, text, Fate.TRY_AGAIN);
        }
    }

    /** The set's run will not go on from here, so the collectors further on must not wait for it. */
    void abandonRun(@Nullable Throwable cause) {
        if (key instanceof TrackedKey run) {
            run.abandon(cause);
        }
    }

    /** Ends a delivery whose messages did not get through the route. */
    void lose(CollectException why, String cause, Fate fate) {
        whole.losses = whole.losses.isEmpty() ? new ArrayList<>(1) : whole.losses;
        whole.losses.add(new Loss(set, why, cause, fate));
        done();
    }

    boolean hasLosses() {
        return !whole.losses.isEmpty();
    }

    /** The losses of the whole set so far that were not meant. */
    List<Loss> failures() {
        return whole.losses.stream()
                .filter(loss -> loss.fate() != Fate.DISCARDED)
                .toList();
    }

    /** The id of a stored set, which is the same each time that the set, or this part of it, is delivered. */
    String storedId() {
        String id = Objects.requireNonNull(receipt).id();
        List<Entry> entries = set.entries();
        return !isPart()
                ? id
                : id + "/" + entries.get(0).index() + "-"
                        + entries.get(entries.size() - 1).index();
    }

    /** Whether this has only some of the set's messages, after {@code bisect} has tried them all. */
    boolean isPart() {
        return set.entries().size() < whole.set.entries().size();
    }

    /** What to run if the set's messages will come again, so that its key does not make them late. It keeps no message alive. */
    Runnable keyForgetter() {
        Consumer<SetKey> forget = dispatcher.forgetKey;
        SetKey own = key;
        return () -> forget.accept(own);
    }

    void done() {
        done = true;
        if (afterAttempt != null) {
            afterAttempt.run();
            return;
        }
        if (hasDependents) {
            settleDependents();
        } else {
            dispatcher.finished(this);
        }
        if (key instanceof TrackedKey run) {
            run.wentThrough(
                    losses.isEmpty()
                            ? null
                            : failures().stream().map(Loss::why).findFirst().orElse(null));
        }
    }

    private void settleDependents() {
        // The messages that failed are lost unless their sources give them again.

        for (Loss loss : failures()) {
            List<Acknowledgement> sources = loss.set().sources();
            if (!sources.isEmpty()) {
                keyForgetter().run();
                sources.forEach(source -> source.fail(loss.why()));
            }
        }

        for (Loss loss : losses) {
            loss.set().waiters().forEach(waiter -> waiter.lost(loss.why(), loss.fate() == Fate.DISCARDED));
        }
        List<Waiter> waiters = set.waiters();
        set.release();
        // A sender that goes on may send to the same key and block, so the set first makes way for the next.
        dispatcher.finished(this);
        waiters.forEach(Waiter::finished);
    }
}
