package io.github.camelcollect.internal.collector.shared;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs one collector's tasks on a limited number of the shared threads, so that its slow route holds up no other
 * collector. Threads are called one at a time, as a burst of short tasks is over sooner than many could wake.
 */
public final class BoundedExecutor implements Executor {
    private final Executor threads;
    private final int size;
    /** This needs no bound of its own, as maxOpenSets counts what waits here. */
    private final Queue<Runnable> tasks = new ArrayDeque<>();

    private final Set<Thread> members = ConcurrentHashMap.newKeySet();
    private boolean oneIsComing;

    BoundedExecutor(Executor threads, int size) {
        this.threads = threads;
        this.size = size;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            tasks.add(task);
        }
        callAnother();
    }

    /** Gives this thread's place to another, if it has one. It takes no task after the one that it is in. */
    public void leave() {
        if (members.remove(Thread.currentThread())) {
            callAnother();
        }
    }

    private void callAnother() {
        synchronized (this) {
            if (tasks.isEmpty() || oneIsComing || members.size() == size) {
                return;
            }
            oneIsComing = true;
        }
        threads.execute(this::work);
    }

    private void work() {
        synchronized (this) {
            members.add(Thread.currentThread());
            oneIsComing = false;
        }
        try {
            for (Runnable task = next(); task != null; task = next()) {
                callAnother();
                task.run();
                // A route that left its thread interrupted must not fail the next set.
                Thread.interrupted();
            }
        } finally {
            leave();
        }
    }

    private synchronized @Nullable Runnable next() {
        return members.contains(Thread.currentThread()) ? tasks.poll() : null;
    }
}
