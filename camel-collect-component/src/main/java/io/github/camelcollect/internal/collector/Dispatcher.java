package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.camel.Timing;
import io.github.camelcollect.internal.engine.SetKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.AsyncCallback;
import org.apache.camel.spi.ReactiveExecutor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides when and on which thread sets go through the collector's route. The sets of one key form a line, in which
 * the end of each starts the next, so they keep their order with no lock held.
 */
final class Dispatcher {
    private final Workers workers;
    private final BoundedExecutor pool;
    private final ReactiveExecutor reactive;
    /** How many senders wait, with {@code await=true}. */
    private final AtomicInteger awaitingSenders = new AtomicInteger();

    /** Sets that have been given the route, and are not through it yet. */
    private final AtomicInteger underWay = new AtomicInteger();
    /** The last job in each line. */
    private final Map<SetKey, Job> lines = new ConcurrentHashMap<>();
    /** Jobs in a line, waiting for a thread, or held for the route. */
    private final Waiting waiting = new Waiting();
    /** How many sets this thread has in the route, to know a bean that sends to its own collector. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<AtomicInteger> inRoute = ThreadLocal.withInitial(AtomicInteger::new);

    private final AtomicInteger onWorkers = new AtomicInteger();
    private final List<Delivery> held = new ArrayList<>();
    private volatile @Nullable DefaultConsumer consumer;
    private volatile @Nullable Job lastUnattended;
    private volatile boolean abandoned;

    Dispatcher(Workers workers, ReactiveExecutor reactive) {
        this.workers = workers;
        this.reactive = reactive;
        pool = workers.newShare();
    }

    void countAwaitingSenders(int change) {
        awaitingSenders.addAndGet(change);
    }

    boolean hasAwaitingSenders() {
        return awaitingSenders.get() > 0;
    }

    int waiting() {
        return waiting.size();
    }

    int underWay() {
        return underWay.get();
    }

    /** Whether no job is on its way. Sets that are held for a stopped route are not. */
    boolean isIdle() {
        return onWorkers.get() == 0 && underWay.get() == 0 && (waiting.size() == 0 || !isRunning());
    }

    boolean isRunning() {
        return consumer != null;
    }

    /** Gives a set its place in line. The caller holds the lock of its key. */
    void lineUp(Delivery delivery) {
        if (delivery.isOrdered()) {
            Job ahead = lines.put(delivery.key(), delivery);
            if (ahead != null) {
                waiting.addBehind(ahead, delivery);
            }
        }
    }

    /** Starts a job, on this thread if allowed, unless another is ahead of it. */
    void dispatch(Job job, boolean here) {
        if (job.isQueued()) {
            return;
        }
        if (here) {
            start(job);
        } else {
            waiting.add(job);
            startElsewhere(job);
        }
    }

    @Nullable
    Job lastInLine(SetKey key) {
        return lines.get(key);
    }

    /** The newest job that waits for a thread with no sender waiting for it. */
    @Nullable
    Job lastUnattended() {
        return lastUnattended;
    }

    int setsOnThisThread() {
        return inRoute.get().get();
    }

    /** A sender that was resumed on one of the pool's threads may block it, waiting for a job in the pool's queue. */
    void beforeWaiting() {
        pool.leave();
    }

    /** Has a sender resumed when the job is done. False if it need not wait. */
    boolean holdBack(Job job, AsyncCallback resume) {
        if (job instanceof Delivery delivery && (delivery.executor() != null || consumer == null)) {
            return false;
        }
        boolean waits = job.addWaiter(resume);
        if (waits && job instanceof Delivery && consumer == null) {
            // The route stopped just now.
            job.releaseWaiters();
        }
        return waits;
    }

    void resume(DefaultConsumer started) {
        synchronized (held) {
            consumer = started;
        }
        restartHeld();
    }

    void pause(DefaultConsumer stopped) {
        synchronized (held) {
            if (consumer == stopped) {
                consumer = null;
            }
        }
    }

    /** The route will not run again, so sets are discarded instead of held. */
    void abandon() {
        abandoned = true;
        restartHeld();
    }

    /** Discards the sets that have not begun, on this thread, as the others may be stuck. Stored ones are safe already. */
    void discardWaiting() {
        for (Job job : waiting.takeAll(each -> !(each instanceof Delivery delivery && delivery.isStored()))) {
            job.run(() -> {
                job.releaseWaiters();
                tellAwaitingSenders(job);
            });
        }
    }

    /** Ends a job's wait. One that was discarded meanwhile only makes way for the next. */
    private boolean isStillToRun(Job job) {
        boolean taken = waiting.take(job);
        if (!taken) {
            leaveLine(job);
        }
        return taken;
    }

    private void restartHeld() {
        List<Delivery> deliveries;
        synchronized (held) {
            deliveries = List.copyOf(held);
            held.clear();
        }
        deliveries.forEach(this::startElsewhere);
    }

    /** Starts a job that is counted as waiting. */
    void startElsewhere(Job job) {
        boolean awaited = job.isAwaited();
        if (!awaited) {
            lastUnattended = job;
        }
        onWorkers.incrementAndGet();
        // A job that a sender waits for never queues, as that sender may hold the very thread that it would queue for.
        (awaited ? workers : pool).execute(() -> {
            try {
                if (isStillToRun(job)) {
                    start(job);
                }
            } finally {
                onWorkers.decrementAndGet();
            }
        });
    }

    private void start(Job job) {
        if (!(job instanceof Delivery delivery)) {
            job.run(() -> finished(job));
            return;
        }
        ExecutorService executor = delivery.executor();
        if (executor == null) {
            runOrHold(delivery);
            return;
        }
        waiting.add(delivery);
        Runnable task = () -> {
            if (isStillToRun(delivery)) {
                runOrHold(delivery);
            }
        };
        try {
            executor.execute(task);
        } catch (RejectedExecutionException full) {
            task.run();
        }
    }

    private void runOrHold(Delivery delivery) {
        // Counted before the route is looked at, so that a route that stops now either is seen to, or waits for this.
        underWay.incrementAndGet();
        DefaultConsumer route = consumer;
        if (route == null && !abandoned && !delivery.isStored()) {
            underWay.decrementAndGet();
            hold(delivery);
            return;
        }
        delivery.route(route);
        ThreadMark mark = new ThreadMark(inRoute.get());
        Timing.runThenOnLeavingThread(reactive, () -> run(delivery, mark), mark);
    }

    private void run(Delivery delivery, ThreadMark mark) {
        Runnable done = () -> {
            mark.run();
            finished(delivery);
        };
        try {
            delivery.run(done);
        } catch (RuntimeException | Error unforeseen) {
            // Such as running out of memory. The set is beyond saving, but its senders and the sets behind it are not.
            if (delivery.isFinished()) {
                throw unforeseen;
            }
            delivery.lost(unforeseen);
            done.run();
        }
    }

    /** Counts a set as in the route on this thread, until this thread runs it. */
    private static final class ThreadMark implements Runnable {
        private final Thread thread = Thread.currentThread();
        private @Nullable AtomicInteger count;

        ThreadMark(AtomicInteger count) {
            this.count = count;
            count.incrementAndGet();
        }

        @Override
        public void run() {
            if (Thread.currentThread() == thread && count != null) {
                count.decrementAndGet();
                count = null;
            }
        }
    }

    private void tellAwaitingSenders(Job job) {
        if (job instanceof Delivery delivery && hasAwaitingSenders()) {
            delivery.tellAwaitingSenders();
        }
    }

    private void hold(Delivery delivery) {
        waiting.add(delivery);
        synchronized (held) {
            held.add(delivery);
        }
        // Sends are held for a route that is not running, but their senders are not.
        for (Job job = delivery; job != null; job = job.next()) {
            job.releaseWaiters();
        }
        if (consumer != null || abandoned) {
            restartHeld();
        }
    }

    private void finished(Job job) {
        if (job instanceof Delivery) {
            underWay.decrementAndGet();
        }
        leaveLine(job);
        tellAwaitingSenders(job);
    }

    private void leaveLine(Job job) {
        if (job instanceof Delivery delivery && delivery.isOrdered()) {
            lines.remove(delivery.key(), job);
        }
        if (lastUnattended == job) {
            lastUnattended = null;
        }
        job.finish(this);
    }
}
