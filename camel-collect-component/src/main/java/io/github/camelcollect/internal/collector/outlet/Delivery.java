package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.engine.Waiter;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A closed set on its way through an {@link Outlet}, and what has become of its messages so far. */
final class Delivery extends Job {
    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);

    /** A stored set has no entries until it has been {@linkplain #restored restored}. */
    ClosedSet set;

    /** Null unless the set is stored. */
    final @Nullable SetLease lease;

    /** The user's pool that the set is to run on, if any. */
    final @Nullable ExecutorService executor;

    /** Whether any message has a source, a file or a sender that waits. Most have none, and then no step looks for them. */
    boolean hasDependents;

    /** Null if the route will never run again. */
    @Nullable
    CollectorRoute route;

    /** Null until the set has been given to a thread. */
    Dispatcher.@Nullable InRoute inRoute;

    /** Null unless the set is stored, and has been read back. */
    ConfirmStored.@Nullable Confirmation confirmation;

    /** The outlet of the options under which the set closed. */
    private final Outlet outlet;

    private final Dispatcher dispatcher;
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

    Delivery(
            Dispatcher dispatcher,
            Outlet outlet,
            ClosedSet set,
            @Nullable SetKey line,
            @Nullable SetLease lease,
            @Nullable ExecutorService pool) {
        super(dispatcher, set.key(), line);
        bytes = lease == null ? set.bytes() : lease.heapBytes();
        this.dispatcher = dispatcher;
        this.outlet = outlet;
        this.set = set;
        this.lease = lease;
        executor = pool;
        hasDependents = set.hasDependents();
        openFor = isRedelivered() ? null : dispatcher.discards.statistics.openFor(set, dispatcher.clock);
    }

    boolean isRedelivered() {
        return lease != null && lease.isRedelivered();
    }

    /** If the outlet throws, as when the heap is full, the set is lost. Its senders and the sets behind it still go on. */
    void begin() {
        try {
            outlet.deliver(this);
        } catch (RuntimeException | Error unforeseen) {
            if (done) {
                throw unforeseen;
            }
            loseTo(set, unforeseen);
            done();
        }
    }

    /** A stored set has been read back, and takes this much of the heap. */
    void restored(ClosedSet withEntries, long heapBytes) {
        set = withEntries;
        hasDependents = set.hasDependents();
        lines.reweigh(this, heapBytes);
    }

    /** Tells the meters of the set, once. */
    void meter() {
        Duration open = openFor;
        if (open != null) {
            openFor = null;
            dispatcher.discards.statistics.closed(set, open);
        }
    }

    /** Copies the values, as the route may change one that a later set or attempt has too. */
    ClosedSet withOwnValues(ClosedSet some) {
        return route == null ? some : Exchanges.withOwnValues(some, dispatcher.collector.camel);
    }

    /** The set's run will not go on from here, so the collectors further on must not wait for it. */
    void abandonRun(@Nullable Throwable cause) {
        if (key instanceof TrackedKey run) {
            run.abandon(cause);
        }
    }

    /** Notes that some or all of the messages did not get through the route. */
    void lose(ClosedSet some, CollectException why, String cause, Fate fate) {
        losses = losses.isEmpty() ? new ArrayList<>(1) : losses;
        losses.add(new Loss(some, why, cause, fate));
    }

    void loseTo(ClosedSet some, Throwable unforeseen) {
        String text = dispatcher.collector.label + ": " + key.describe() + " cannot be delivered: " + unforeseen;
        LOG.error("{}", text, unforeseen);
        CollectException why = new CollectException(text, unforeseen);
        dispatcher.discards.statistics.count(DiscardReason.FAILED);
        abandonRun(why);
        lose(some, why, text, Fate.TRY_AGAIN);
    }

    boolean hasLosses() {
        return !losses.isEmpty();
    }

    /** What to run if the set's messages will come again, so that its key does not make them late. It keeps no message alive. */
    Runnable keyForgetter() {
        Consumer<SetKey> forget = dispatcher.forgetKey;
        SetKey own = key;
        return () -> forget.accept(own);
    }

    void done() {
        List<Loss> failures = losses.isEmpty()
                ? losses
                : losses.stream().filter(loss -> loss.fate != Fate.DISCARDED).toList();
        ConfirmStored.Confirmation stored = confirmation;
        if (stored != null) {
            confirmation = null;
            stored.routeEnded(set, failures);
        }
        done = true;
        if (hasDependents) {
            settleDependents(failures);
        } else {
            dispatcher.finished(this);
        }
        if (key instanceof TrackedKey run) {
            run.wentThrough(failures.isEmpty() ? null : failures.get(0).why);
        }
    }

    private void settleDependents(List<Loss> failures) {
        // The messages that failed are lost unless their sources give them again.
        for (Loss loss : failures) {
            List<Acknowledgement> sources = loss.set.sources();
            if (!sources.isEmpty()) {
                keyForgetter().run();
                sources.forEach(source -> source.fail(loss.why));
            }
        }
        for (Loss loss : losses) {
            loss.set.waiters().forEach(waiter -> waiter.lost(loss.why, loss.fate == Fate.DISCARDED));
        }
        List<Waiter> waiters = set.waiters();
        set.release();
        // A sender that goes on may send to the same key and block, so the set first makes way for the next.
        dispatcher.finished(this);
        waiters.forEach(Waiter::finished);
    }
}
