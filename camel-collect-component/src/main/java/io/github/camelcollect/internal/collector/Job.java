package io.github.camelcollect.internal.collector;

import java.util.function.Consumer;
import org.apache.camel.AsyncCallback;
import org.jspecify.annotations.Nullable;

/** Something that has left the store and must now be sent somewhere, with those who wait for that. */
abstract class Job {
    /** The job behind this one in its key's line. */
    private @Nullable Job next;

    private @Nullable Waiter waiters;
    private volatile boolean finished;
    /** Whether another job was ahead of it, whose end starts it. */
    private boolean queued;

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

    final synchronized @Nullable Job next() {
        return next;
    }

    /** False if there is nothing to wait for, as this job has finished. */
    final synchronized boolean addWaiter(AsyncCallback resume) {
        if (!finished) {
            waiters = new Waiter(resume, waiters);
        }
        return !finished;
    }

    final synchronized boolean isAwaited() {
        return waiters != null;
    }

    final boolean isFinished() {
        return finished;
    }

    /** Passes the next job in line, if there is one, to be started, and then lets those who waited go on. */
    final void finish(Dispatcher dispatcher) {
        Job behind;
        Waiter released;
        synchronized (this) {
            finished = true;
            behind = next;
            released = takeWaiters();
        }
        if (behind != null) {
            // Another thread takes over, or this one's sender could be kept working for the others without end.
            dispatcher.startElsewhere(behind);
        }
        resume(released);
    }

    final void releaseWaiters() {
        Waiter released;
        synchronized (this) {
            released = takeWaiters();
        }
        resume(released);
    }

    private @Nullable Waiter takeWaiters() {
        Waiter taken = waiters;
        waiters = null;
        return taken;
    }

    private static void resume(@Nullable Waiter first) {
        for (Waiter waiter = first; waiter != null; waiter = waiter.next()) {
            waiter.resume().done(false);
        }
    }

    private record Waiter(AsyncCallback resume, @Nullable Waiter next) {}
}
