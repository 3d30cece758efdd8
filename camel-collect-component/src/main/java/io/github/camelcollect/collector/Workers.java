package io.github.camelcollect.collector;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ExecutorServiceManager;
import org.apache.camel.spi.ThreadPoolProfile;
import org.apache.camel.util.concurrent.ThreadPoolRejectedPolicy;
import org.jspecify.annotations.Nullable;

/** The threads of a context's collectors. They come from Camel's executor manager, and start only when needed. */
final class Workers {
    private final ExecutorServiceManager manager;
    private final ScheduledExecutorService timer;
    private final ExecutorService unattended;
    private final ExecutorService attended;

    Workers(CamelContext context) {
        manager = context.getExecutorServiceManager();
        timer = manager.newSingleThreadScheduledExecutor(this, "CollectTimer");
        // The queue needs no bound of its own, as maxOpenSets counts what waits in it. A bound would make the timer run
        // routes.
        ThreadPoolProfile profile = new ThreadPoolProfile("CollectDelivery");
        profile.setMaxQueueSize(-1);
        profile.setAllowCoreThreadTimeOut(true);
        profile.setRejectedPolicy(ThreadPoolRejectedPolicy.Abort);
        unattended = manager.newThreadPool(this, "CollectDelivery", profile);
        attended = manager.newCachedThreadPool(this, "CollectHandoff");
    }

    /** Runs a short task on the timer's thread. Null if the context has stopped. */
    @Nullable
    Future<?> schedule(long delayMicros, Runnable task) {
        try {
            return timer.schedule(task, delayMicros, TimeUnit.MICROSECONDS);
        } catch (RejectedExecutionException stopped) {
            return null;
        }
    }

    /**
     * Runs a task on another thread, or on this one if the context has stopped.
     *
     * @param awaited whether a sender waits for it. Such a task never queues, as that sender may be holding the very
     *     thread that it would queue for.
     */
    void execute(Runnable task, boolean awaited) {
        try {
            (awaited ? attended : unattended).execute(task);
        } catch (RejectedExecutionException stopped) {
            task.run();
        }
    }

    void stop() {
        manager.shutdownNow(timer);
        manager.shutdown(unattended);
        manager.shutdown(attended);
    }
}
