package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Waiter;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.apache.camel.AsyncCallback;
import org.jspecify.annotations.Nullable;

/** Something that has left the store and must now be sent somewhere: a {@link Delivery}, or a {@link Discard}. */
abstract sealed class Job permits Delivery, Job.Discard {
    @SuppressWarnings("NullAway")
    private static final AtomicReferenceFieldUpdater<Job, AsyncCallback> SENDER =
            AtomicReferenceFieldUpdater.newUpdater(Job.class, AsyncCallback.class, "sender");

    final SetKey key;
    final JobLines lines;

    /** The key whose earlier jobs it waits for; null if it waits for none. */
    final @Nullable SetKey line;

    /** What it takes of the memory budget until it is done. */
    long bytes;

    /** The next job that the same operation let out. */
    @Nullable
    Job nextInOutbox;

    /** The job behind this one in its key's line, whose lock guards this. */
    @Nullable
    Job nextInLine;

    /** Whether another job was ahead of it, so that the end of that one starts it. */
    boolean queued;

    /** The operation that let it out; null if a job of another operation is ahead of it. */
    @Nullable
    Outbox owner;

    private volatile @Nullable AsyncCallback sender;

    /** Sends one message to {@code discardUri}. That needs neither a place in line nor the collector's route. */
    static final class Discard extends Job {
        final Runnable send;
        final @Nullable Waiter waiter;

        Discard(Dispatcher dispatcher, SetKey key, @Nullable Waiter waiter, Runnable send) {
            super(dispatcher, key, null);
            this.waiter = waiter;
            this.send = send;
        }
    }

    Job(Dispatcher dispatcher, SetKey key, @Nullable SetKey line) {
        lines = dispatcher.linesOf(line == null ? key : line);
        this.key = key;
        this.line = line;
    }

    /** Has a sender go on when this job, which has not begun, is done. */
    final void awaitBy(AsyncCallback resume) {
        SENDER.lazySet(this, resume);
    }

    final boolean isAwaited() {
        return sender != null;
    }

    final void releaseSender() {
        AsyncCallback resume = sender == null ? null : SENDER.getAndSet(this, null);
        if (resume != null) {
            resume.done(false);
        }
    }
}
