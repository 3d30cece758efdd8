package io.github.camelcollect.internal.camel;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.camel.spi.ReactiveExecutor;

/** When Camel does things that it gives no sign of. */
public final class Timing {

    /** While it stops, Camel asks for pending work and then sleeps for a second. This is that sleep, with a margin. */
    public static final long SHUTDOWN_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1200);

    private Timing() {}

    /** Does something that begins a routing for each item in turn. Inside a route, Camel would run the last one first. */
    public static <T> void runInTurn(ReactiveExecutor executor, List<T> items, Consumer<T> start) {
        executor.scheduleMain(() -> items.forEach(item -> executor.schedule(() -> start.accept(item))));
    }

    /** Work that begins a routing, and is told on the same thread once that routing has ended or gone to another. */
    public abstract static class OnThisThread implements Runnable {
        private final ReactiveExecutor executor;
        private boolean begun;

        protected OnThisThread(ReactiveExecutor executor) {
            this.executor = executor;
        }

        /** Has the work begin now, or next. */
        public final void start() {
            executor.scheduleMain(this);
        }

        protected abstract void begin();

        protected abstract void left();

        @Override
        public final void run() {
            if (begun) {
                left();
            } else {
                begun = true;
                executor.schedule(this);
                begin();
            }
        }
    }
}
