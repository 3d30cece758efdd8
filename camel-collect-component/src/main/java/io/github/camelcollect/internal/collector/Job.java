package io.github.camelcollect.internal.collector;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.camel.AsyncCallback;
import org.jspecify.annotations.Nullable;

/** Something that has left the store and must now be sent somewhere, with the sender that waits for that. */
abstract class Job {
    @SuppressWarnings("NullAway")
    private static final AtomicReferenceFieldUpdater<Job, AsyncCallback> WAITER =
            AtomicReferenceFieldUpdater.newUpdater(Job.class, AsyncCallback.class, "waiter");

    /** The job behind this one in its key's line. */
    private volatile @Nullable Job next;

    private volatile @Nullable AsyncCallback waiter;
    private volatile boolean finished;
    /** Whether another job was ahead of it, whose end starts it. */
    private boolean queued;

    /** Whether the sender that let it out runs it, as only that sender's jobs are ahead of it. */
    private volatile boolean claimedBySender;

    /** The jobs that one send let out with this one, where there are several. */
    private @Nullable List<Job> siblings;

    /** A job that needs neither a place in line nor the collector's route. */
    static Job unordered(Consumer<Runnable> work) {
        return new Job() {
            @Override
            void run(Runnable done) {
                work.accept(done);
            }
        };
    }

    /** Does the work, and then runs {@code done}, on any thread. */
    abstract void run(Runnable done);

    /** Marks and returns the wanted jobs of one send that need not wait for another's. None of them may have begun. */
    static List<Job> claimForSender(List<Job> jobs, Predicate<Job> wanted) {
        if (jobs.size() == 1) {
            return !jobs.get(0).queued && wanted.test(jobs.get(0)) ? jobs : List.of();
        }
        jobs.forEach(job -> job.siblings = jobs);
        List<Job> claimed = new ArrayList<>(jobs.size());
        for (Job job : jobs) {
            if ((!job.queued || job.claimedBySender) && wanted.test(job)) {
                claimed.add(job);
                Job behind = job.next();
                if (behind != null && behind.siblings == jobs) {
                    behind.claimedBySender = true;
                }
            }
        }
        return claimed;
    }

    final boolean isClaimedBySender() {
        return claimedBySender;
    }

    final boolean isQueued() {
        return queued;
    }

    /** Puts another job behind this one. False if this one has finished. */
    final synchronized boolean chain(Job behind) {
        if (!finished) {
            next = behind;
            behind.queued = true;
        }
        return !finished;
    }

    final @Nullable Job next() {
        return next;
    }

    /** Has a sender resumed when this job, which has not begun, is done. */
    final void setWaiter(AsyncCallback resume) {
        waiter = resume;
    }

    final boolean isFinished() {
        return finished;
    }

    /** Passes the next job in line, if there is one, to be started, and then lets the sender go on. */
    final void finish(Dispatcher dispatcher) {
        Job behind;
        synchronized (this) {
            finished = true;
            behind = next;
        }
        if (behind != null) {
            dispatcher.startNext(behind);
        }
        releaseWaiter();
    }

    final void releaseWaiter() {
        AsyncCallback released = waiter == null ? null : WAITER.getAndSet(this, null);
        if (released != null) {
            released.done(false);
        }
    }
}
