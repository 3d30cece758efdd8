package io.github.camelcollect.collector;

import io.github.camelcollect.engine.OpenSet;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One pending timer task for a collector, at the time that its first set is due. With no such set, there is none. */
final class Alarm {
    /** The system clock counts whole milliseconds, so without this a set could end just short of its time. */
    private static final long MARGIN_MICROS = 1000;

    private final Collectors shared;
    private final LongSupplier ring;
    /** Not the timer's thread, as storing the sets that are due can wait for a database, and all collectors share it. */
    private final Executor ringer;

    private volatile long setFor = OpenSet.NEVER;
    private @Nullable Future<?> task;

    /** When the time comes, {@code ring} does the work and returns the next time. */
    Alarm(Collectors shared, LongSupplier ring) {
        this.shared = shared;
        this.ring = ring;
        ringer = new Crew(shared.workers, 1);
    }

    void ringBy(long time) {
        if (time < setFor) {
            bringForward(time);
        }
    }

    /** Does what is due now. */
    void ring() {
        setFor = OpenSet.NEVER;
        ringBy(ring.getAsLong());
    }

    private synchronized void bringForward(long time) {
        if (time < setFor) {
            setFor = time;
            if (task != null) {
                task.cancel(false);
            }
            task = shared.workers.schedule(time - shared.now() + MARGIN_MICROS, () -> ringer.execute(this::ring));
        }
    }
}
