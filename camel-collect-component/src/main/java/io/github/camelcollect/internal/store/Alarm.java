package io.github.camelcollect.internal.store;

import io.github.camelcollect.internal.engine.rule.OpenSet;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One pending timer task, at the time that a store's first set is due. With no such set, there is none. */
public final class Alarm {

    private static final long RETRY_MICROS = 500_000;

    private final LongSupplier clock;
    private final Scheduler scheduler;
    private volatile long setFor = OpenSet.NEVER;
    private @Nullable LongSupplier work;
    private @Nullable Future<?> task;

    /** Runs a task after a delay. It returns null if it has stopped. */
    public interface Scheduler {
        @Nullable
        Future<?> schedule(Runnable task, long delayMicros);
    }

    public Alarm(LongSupplier clock, Scheduler scheduler) {
        this.clock = clock;
        this.scheduler = scheduler;
    }

    /** From now on, {@code dueWork} does what is due, and returns the time at which it has more to do. */
    public synchronized void start(LongSupplier dueWork) {
        work = dueWork;
        setFor = OpenSet.NEVER;
    }

    public synchronized void stop() {
        work = null;
        cancel();
    }

    /** When it rings next, which may be before any set is due. */
    public long setFor() {
        return setFor;
    }

    public void ringBy(long time) {
        if (time < setFor) {
            bringForward(time);
        }
    }

    /** Does what is due now. If that fails, it is tried again shortly. */
    public void ring() {
        LongSupplier dueWork;
        synchronized (this) {
            dueWork = work;
            setFor = OpenSet.NEVER;
        }
        long next = clock.getAsLong() + RETRY_MICROS;
        try {
            next = dueWork == null ? OpenSet.NEVER : dueWork.getAsLong();
        } finally {
            ringBy(next);
        }
    }

    private synchronized void bringForward(long time) {
        if (work != null && time < setFor) {
            setFor = time;
            cancel();
            task = scheduler.schedule(this::ring, Math.max(0, time - clock.getAsLong()));
        }
    }

    private void cancel() {
        if (task != null) {
            task.cancel(false);
        }
    }
}
