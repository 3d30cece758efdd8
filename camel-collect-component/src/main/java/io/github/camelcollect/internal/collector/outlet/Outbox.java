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
        add(new Job.Discard(key, entry.details().waiter(), () -> dispatcher.discards.message(key, entry, reason)));
    }

    /** An item of a list goes to {@code discardUri}, in place of failing its send. */
    public void refused(Entry item, CollectException why) {
        add(new Job.Discard(TextKey.SHARED, item.details().waiter(), () -> dispatcher.discards.refused(item, why)));
    }

    @Override
    public void wasReset(SetKey key) {
        if (key instanceof TrackedKey run) {
            add(new Job.Discard(key, null, () -> run.abandon(null)));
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
        boolean waits = here && awaitOwnJobs(callback);
        dispatch(here);
        if (!waits) {
            callback.done(true);
        }
        return !waits;
    }

    /** For a thread that may run the route, unless it is in a transaction, but has nothing that could wait for it. */
    public void dispatchHere(boolean transacted) {
        dispatch(first != null && !Transactions.isActive(transacted));
    }

    /** For a thread that must run no route, such as the timer's. */
    public void dispatchElsewhere() {
        dispatch(false);
    }

    /** Has the sender go on once the jobs that it waits for are done. False if there are none. */
    private boolean awaitOwnJobs(AsyncCallback callback) {
        if (first == last) {
            Job only = Objects.requireNonNull(first);
            boolean waits = isAwaited(only);
            if (waits) {
                only.awaitBy(callback);
            }
            return waits;
        }
        List<Job> own = jobs();
        own.removeIf(job -> !isAwaited(job));
        AtomicInteger left = new AtomicInteger(own.size());
        AsyncCallback afterEach = sync -> {
            if (left.decrementAndGet() == 0) {
                callback.done(false);
            }
        };
        own.forEach(job -> job.awaitBy(afterEach));
        return !own.isEmpty();
    }

    private boolean isAwaited(Job job) {
        return job.owner == this
                && !(job instanceof Delivery delivery && (delivery.executor != null || !dispatcher.isRunning()));
    }

    private void dispatch(boolean here) {
        Job only = first == last ? first : null;
        List<Job> several = first == last ? List.of() : jobs();
        // Each job refers to this outbox, which must not keep the others on the heap for it.
        first = null;
        last = null;
        if (only != null) {
            dispatcher.dispatch(only, here);
        } else if (!several.isEmpty()) {
            several.forEach(job -> job.nextInOutbox = null);
            if (here) {
                Timing.runInTurn(dispatcher.reactive, several, job -> dispatcher.dispatch(job, true));
            } else {
                several.forEach(job -> dispatcher.dispatch(job, false));
            }
        }
    }

    private List<Job> jobs() {
        List<Job> jobs = new ArrayList<>();
        for (Job job = first; job != null; job = job.nextInOutbox) {
            jobs.add(job);
        }
        return jobs;
    }

    void add(Job job) {
        dispatcher.lines.add(job, this);
        if (last == null) {
            first = job;
        } else {
            last.nextInOutbox = job;
        }
        last = job;
    }
}
