package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Hold;
import io.github.camelcollect.internal.engine.Receipt;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one operation lets out of the store. It is filled under the lock of a key, which is when sets take their place
 * in line, and is dispatched after that lock is let go.
 */
final class Outbox implements Effects {
    private final SetSender sender;
    private final Discards discards;
    private final Dispatcher dispatcher;
    private List<Job> jobs = List.of();
    private @Nullable ClosedSet lastClosed;

    Outbox(SetSender sender, Discards discards, Dispatcher dispatcher) {
        this.sender = sender;
        this.discards = discards;
        this.dispatcher = dispatcher;
    }

    @Override
    public void closed(ClosedSet set) {
        sender.piecesOf(set).forEach(piece -> claimed(piece, null));
    }

    @Override
    public void claimed(ClosedSet set, @Nullable Receipt receipt) {
        lastClosed = set;
        if (receipt != null) {
            set.forEachHold(Hold::acknowledge);
        }
        Delivery delivery = sender.newDelivery(set, receipt);
        dispatcher.lineUp(delivery);
        add(delivery);
    }

    @Override
    public void discarded(SetKey key, Entry entry, DiscardReason reason) {
        add(Job.unordered(done -> discards.message(key, entry, reason, done)));
    }

    /** An item of a list goes to {@code discardUri}, in place of failing its send. */
    void refused(Entry item, CollectException why) {
        add(Job.unordered(done -> discards.refused(item, why, done)));
    }

    @Override
    public void wasReset(SetKey key) {
        if (key instanceof TrackedKey scope) {
            add(Job.unordered(done -> {
                scope.abandon(null);
                done.run();
            }));
        }
    }

    @Nullable
    ClosedSet lastClosed() {
        return lastClosed;
    }

    /** For a thread that must run no route, such as the timer's. */
    void dispatchElsewhere() {
        dispatcher.dispatch(jobs, false);
    }

    /** For a thread that may run the route, unless it is in a transaction, but has nothing that could wait for it. */
    void dispatchHere(boolean transacted) {
        if (!jobs.isEmpty()) {
            dispatcher.dispatch(jobs, !Transactions.isActive(transacted));
        }
    }

    List<Job> jobs() {
        return jobs;
    }

    private void add(Job job) {
        if (jobs.isEmpty()) {
            jobs = List.of(job);
            return;
        }
        if (jobs.size() == 1) {
            jobs = new ArrayList<>(jobs);
        }
        jobs.add(job);
    }
}
