package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The database's time in microseconds, which all nodes go by. Between readings it runs on this JVM's uptime. */
public final class DatabaseClock {
    private static final long MAX_STEP_BACK = 1_000_000;

    private final AtomicLong lastTime = new AtomicLong();
    private volatile long offset = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()) - uptime();

    /** No two calls give the same time. */
    public long now() {
        return lastTime.accumulateAndGet(uptime() + offset, (last, time) -> Math.max(last + 1, time));
    }

    /** The database reads its clock at some point of the round trip, so this one moves no more than it must. */
    public void set(LongSupplier databaseTime) {
        long asked = uptime();
        long time = databaseTime.getAsLong();
        offset = Math.max(time - uptime(), Math.min(offset, time - asked));
        lastTime.updateAndGet(last -> last > uptime() + offset + MAX_STEP_BACK ? 0 : last);
    }

    private static long uptime() {
        return TimeUnit.NANOSECONDS.toMicros(System.nanoTime());
    }
}
