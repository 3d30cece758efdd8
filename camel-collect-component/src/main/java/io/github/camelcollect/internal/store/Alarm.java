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
    private int ringing;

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

    /** Whether it is ringing now, or will ring by this time, which may be before any set is due. */
    public synchronized boolean ringsBy(long time) {
        return ringing > 0 || setFor <= time;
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
            ringing++;
        }
        long next = clock.getAsLong() + RETRY_MICROS;
        try {
            next = dueWork == null ? OpenSet.NEVER : dueWork.getAsLong();
        } finally {
            endRinging(next);
        }
    }

    private synchronized void endRinging(long next) {
        ringing--;
        bringForward(next);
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
