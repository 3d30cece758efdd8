package io.github.camelcollect.internal.collector.shared;

import io.github.camelcollect.internal.store.Alarm;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ExecutorServiceManager;
import org.apache.camel.spi.ThreadPoolProfile;

/** The threads of a context's collectors. They come from Camel's executor manager, and start only when needed. */
public final class Workers implements Executor {
    /** The system clock counts whole milliseconds, so without this a set could end just short of its time. */
    private static final long CLOCK_TICK_MICROS = 1000;

    public static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long BRIEF_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final ExecutorServiceManager manager;
    private final ScheduledExecutorService timer;
    private final ExecutorService threads;

    public Workers(CamelContext context) {
        manager = context.getExecutorServiceManager();
        ThreadPoolProfile profile = new ThreadPoolProfile("CollectTimer");
        profile.setPoolSize(1);
        profile.setMaxPoolSize(1);
        // Camel's default refuses the 1,001st pending task, and that collector's sets would never time out.
        profile.setMaxQueueSize(Integer.MAX_VALUE);
        timer = manager.newScheduledThreadPool(this, "CollectTimer", profile);
        threads = manager.newCachedThreadPool(this, "CollectDelivery");
    }

    /** Waits for something that is about to happen, but not for long. */
    public static void waitBriefly(BooleanSupplier until) {
        long start = System.nanoTime();
        while (!until.getAsBoolean() && System.nanoTime() - start < BRIEF_WAIT_NANOS) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Runs a task at once on another thread, or on this one if the context has stopped. */
    @Override
    public void execute(Runnable task) {
        try {
            threads.execute(task);
        } catch (RejectedExecutionException stopped) {
            task.run();
        }
    }

    /** A share of the threads, as large as one of the context's own pools may grow. */
    public BoundedExecutor newShare() {
        return new BoundedExecutor(
                this, Math.max(1, manager.getDefaultThreadPoolProfile().getMaxPoolSize()));
    }

    /** Its tasks run off the timer's thread, which all collectors share, as storing due sets can wait for a database. */
    public Alarm.Scheduler newScheduler() {
        Executor oneAtATime = new BoundedExecutor(this, 1);
        return (task, delay) -> {
            try {
                return timer.schedule(() -> oneAtATime.execute(task), delay + CLOCK_TICK_MICROS, TimeUnit.MICROSECONDS);
            } catch (RejectedExecutionException stopped) {
                return null;
            }
        };
    }

    public void stop() {
        manager.shutdownNow(timer);
        manager.shutdown(threads);
    }
}
