package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Timing;
import io.github.camelcollect.internal.camel.Transactions;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Waiter;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * What one operation lets out of the store. It is filled under the lock of a key, which is when sets take their place in line, and
 * is dispatched after that lock is let go.
 */
public class Outbox implements Effects {
    private final Dispatcher dispatcher;
    private @Nullable Job first;
    private @Nullable Job last;

    public Outbox(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    @Override
    public void closed(ClosedSet set) {
        add(dispatcher.newDelivery(set, null));
    }

    @Override
    public void claimed(ClosedSet set, SetLease lease) {
        // The set is in the database, so its sources need not wait for the route.
        set.acknowledge();
        add(dispatcher.newDelivery(set, lease));
    }

    @Override
    public void discarded(SetKey key, Entry entry, DiscardReason reason) {
        discard(key, entry.details().waiter(), () -> dispatcher.discards.message(key, entry, reason));
    }

    /** An item of a list goes to {@code discardUri}, in place of failing its send. */
    public void refused(Entry item, CollectException why) {
        discard(TextKey.SHARED, item.details().waiter(), () -> dispatcher.discards.refused(item, why));
    }

    @Override
    public void wasReset(SetKey key) {
        if (key instanceof TrackedKey run) {
            discard(key, null, () -> run.abandon(null));
        }
    }

    public boolean isEmpty() {
        return first == null;
    }

    /** The set that the operation has just closed, if that is the last thing that it did. */
    public @Nullable ClosedSet lastClosed() {
        return last instanceof Delivery delivery ? delivery.set : null;
    }

    /**
     * Has the sender take what it let out through the route itself, and go on after that. It does not wait for a set that is behind
     * another sender's, and leaves all of them to other threads if it is in a transaction.
     *
     * @return whether the callback has been called, as Camel's asynchronous processors do
     */
    public boolean dispatchFor(Exchange sender, AsyncCallback callback) {
        boolean here =
                first != null && !Transactions.isActive(sender.isTransacted()) && !dispatcher.isNestedDeeply(sender);
        boolean waits = dispatch(here, here ? callback : null);
        if (!waits) {
            callback.done(true);
        }
        return !waits;
    }

    /** For a thread that may run the route, unless it is in a transaction, but has nothing that could wait for it. */
    public void dispatchHere(boolean transacted) {
        dispatch(first != null && !Transactions.isActive(transacted), null);
    }

    /** For a thread that must run no route, such as the timer's. */
    public void dispatchElsewhere() {
        dispatch(false, null);
    }

    private boolean isAwaited(Job job) {
        return job.owner == this
                && !(job instanceof Delivery delivery && (delivery.executor != null || !dispatcher.isRunning()));
    }

    /** Returns whether the sender, if there is one, has jobs to wait for. It then goes on once those are done. */
    private boolean dispatch(boolean here, @Nullable AsyncCallback sender) {
        Job job = first;
        // Each job refers to this outbox, which must not keep the others on the heap for it.
        first = null;
        last = null;
        if (job == null || job.nextInOutbox != null) {
            return job != null && dispatchSeveral(job, here, sender);
        }
        boolean waits = sender != null && isAwaited(job);
        if (waits) {
            job.awaitBy(Objects.requireNonNull(sender));
        }
        dispatcher.dispatch(job, here);
        return waits;
    }

    private boolean dispatchSeveral(Job head, boolean here, @Nullable AsyncCallback sender) {
        List<Job> jobs = new ArrayList<>();
        for (Job job = head; job != null; job = job.nextInOutbox) {
            jobs.add(job);
        }
        jobs.forEach(job -> job.nextInOutbox = null);
        List<Job> awaited = new ArrayList<>(jobs);
        awaited.removeIf(job -> sender == null || !isAwaited(job));
        AtomicInteger left = new AtomicInteger(awaited.size());
        AsyncCallback afterEach = sync -> {
            if (left.decrementAndGet() == 0) {
                Objects.requireNonNull(sender).done(false);
            }
        };
        awaited.forEach(job -> job.awaitBy(afterEach));
        if (here) {
            Timing.runInTurn(dispatcher.reactive, jobs, job -> dispatcher.dispatch(job, true));
        } else {
            jobs.forEach(job -> dispatcher.dispatch(job, false));
        }
        return !awaited.isEmpty();
    }

    private void discard(SetKey key, @Nullable Waiter waiter, Runnable send) {
        add(new Job.Discard(dispatcher, key, waiter, send));
    }

    void add(Job job) {
        job.lines.add(job, this);
        if (last == null) {
            first = job;
        } else {
            last.nextInOutbox = job;
        }
        last = job;
    }
}
