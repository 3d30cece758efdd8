package io.github.camelcollect.store.jdbc;

import io.github.camelcollect.engine.OpenSet;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a task on the database's thread when it asks to be run next, or sooner if something becomes due before that. */
final class Alarm implements LongConsumer {
    private static final long AFTER_FAILURE = 500_000;

    private final Database database;
    private volatile long setFor = OpenSet.NEVER;
    private @Nullable LongSupplier task;
    private @Nullable Future<?> ring;

    Alarm(Database database) {
        this.database = database;
    }

    /** @param work returns the time, on the database's clock, at which it has more to do */
    synchronized void start(LongSupplier work) {
        task = work;
        setFor = OpenSet.NEVER;
        accept(0);
    }

    synchronized void stop() {
        task = null;
        if (ring != null) {
            ring.cancel(false);
        }
    }

    @Override
    public void accept(long time) {
        if (time < setFor) {
            bringForward(time);
        }
    }

    private synchronized void bringForward(long time) {
        if (task != null && time < setFor) {
            setFor = time;
            if (ring != null) {
                ring.cancel(false);
            }
            ring = database.later(this::run, Math.max(0, time - database.now()));
        }
    }

    private void run() {
        LongSupplier work;
        synchronized (this) {
            work = task;
            setFor = OpenSet.NEVER;
        }
        long next = OpenSet.NEVER;
        try {
            next = work == null ? next : work.getAsLong();
        } finally {
            accept(next == OpenSet.NEVER ? database.now() + AFTER_FAILURE : next);
        }
    }
}
