package io.github.camelcollect.collector;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something that has left the store and must now be sent somewhere, with those who wait for that. */
abstract class Job {
    /** The job behind this one in its key's line. */
    private @Nullable Job next;

    private List<Runnable> waiters = List.of();
    private boolean finished;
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
    final synchronized boolean addWaiter(Runnable waiter) {
        if (!finished) {
            waiters = waiters.isEmpty() ? new ArrayList<>(1) : waiters;
            waiters.add(waiter);
        }
        return !finished;
    }

    final synchronized boolean isAwaited() {
        return !waiters.isEmpty();
    }

    final synchronized boolean isFinished() {
        return finished;
    }

    /** Returns the next job in line. No other can be put behind this one from now on. */
    final synchronized @Nullable Job finish() {
        finished = true;
        return next;
    }

    final void releaseWaiters() {
        List<Runnable> released;
        synchronized (this) {
            released = waiters;
            waiters = List.of();
        }
        for (int i = 0; i < released.size(); i++) {
            released.get(i).run();
        }
    }
}
