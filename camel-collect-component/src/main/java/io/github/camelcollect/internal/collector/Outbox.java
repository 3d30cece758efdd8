package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Receipt;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.wiring.RunScope;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * What one operation lets out of the store. It is filled under the lock of a key, which is when sets take their place
 * in line, and is dispatched after that lock is let go.
 */
class Outbox implements Effects {
    final Collector collector;
    private List<Job> jobs = List.of();
    private @Nullable ClosedSet lastClosed;

    Outbox(Collector collector) {
        this.collector = collector;
    }

    @Override
    public void closed(ClosedSet set) {
        claimed(set, null);
    }

    @Override
    public void claimed(ClosedSet set, @Nullable Receipt receipt) {
        lastClosed = set;
        Delivery delivery = new Delivery(collector, collector.setup().settings(), set, receipt);
        collector.dispatcher.lineUp(delivery);
        add(delivery);
    }

    @Override
    public void discarded(SetKey key, Entry entry, DiscardReason reason) {
        add(Job.unordered(done -> collector.discards.message(key, entry, reason, done)));
    }

    @Override
    public void wasReset(SetKey key) {
        if (key instanceof RunScope scope) {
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
        jobs.forEach(job -> collector.dispatcher.dispatch(job, false));
    }

    /** For a thread that may run the route, unless it is in a transaction, but has nothing that could wait for it. */
    void dispatchHere(boolean transacted) {
        if (!jobs.isEmpty()) {
            boolean here = !Transactions.isActive(transacted);
            jobs.forEach(job -> collector.dispatcher.dispatch(job, here));
        }
    }

    /** For a sender, which goes on once its sets have been through the route, or a backlog on its key has. */
    boolean dispatchFor(Exchange sender, @Nullable SetKey key, AsyncCallback callback) {
        Dispatcher dispatcher = collector.dispatcher;
        Backpressure backpressure = collector.backpressure;
        Job backlog = jobs.isEmpty() ? backpressure.backlogOf(key) : null;
        if (jobs.isEmpty() && backlog == null) {
            callback.done(true);
            return true;
        }
        Job last = backlog == null ? jobs.get(jobs.size() - 1) : backlog;
        boolean inTransaction = Transactions.isActive(sender.isTransacted());
        boolean inLine = backlog != null || last.isQueued();
        boolean here = !inTransaction && !backpressure.isNestedDeeply(sender);
        boolean waits = here
                && (inLine
                        ? backpressure.mayWaitInLine(sender) && backpressure.holdInLine(last, sender, callback)
                        : dispatcher.holdBack(last, callback));
        if (inTransaction && (inLine || backpressure.isFarBehind()) && backpressure.mayWaitInLine(sender)) {
            Transactions.waitAfterwards(sender, resume -> backpressure.holdInLine(last, sender, resume));
        }
        for (int i = 0; i < jobs.size(); i++) {
            dispatcher.dispatch(jobs.get(i), here);
        }
        if (!waits) {
            callback.done(true);
        }
        return !waits;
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
