package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Timing;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.spi.ReactiveExecutor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides when and on which thread sets go through the collector's route. The sets of one key form a line, in which
 * the end of each starts the next, so they keep their order with no lock held.
 */
final class Dispatcher {
    private static final int MAX_NESTING = 16;

    private final String name;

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
    private final ThreadLocal<int[]> inRoute = ThreadLocal.withInitial(() -> new int[1]);

    private final AtomicInteger onWorkers = new AtomicInteger();
    private final List<Delivery> held = new ArrayList<>();
    private volatile @Nullable DefaultConsumer consumer;

    private volatile boolean abandoned;

    Dispatcher(String name, Workers workers, ReactiveExecutor reactive) {
        this.name = name;

        this.reactive = reactive;
        pool = workers.newShare();
    }

    /** A sender begins to wait for its set, with {@code await=true}. */
    void beginAwait(Exchange sender) {
        if (beganHere(sender) && (sender.getFromRouteId() != null || setsOnThisThread() > 0)) {
            throw new CollectException(
                    "with await=true, the collector's own route would wait for itself. Remove await.");
        }
        beforeWaiting();
        awaitingSenders.incrementAndGet();
    }

    void endAwait() {
        awaitingSenders.decrementAndGet();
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

    /**
     * Sets off what a send let out. The sender takes those sets through the route itself, and goes on after them, unless
     * they are behind another sender's or it is in a transaction.
     */
    boolean dispatchFor(Exchange sender, List<Job> jobs, AsyncCallback callback) {
        if (jobs.isEmpty()) {
            callback.done(true);
            return true;
        }
        boolean here = !Transactions.isActive(sender.isTransacted()) && !isNestedDeeply(sender);
        List<Job> awaited = here ? Job.claimForSender(jobs, this::runsAtOnce) : List.of();
        AsyncCallback resume = awaited.size() > 1 ? afterAll(awaited.size(), callback) : callback;
        awaited.forEach(job -> job.setWaiter(resume));
        dispatch(jobs, here);
        if (awaited.isEmpty()) {
            callback.done(true);
        }
        return awaited.isEmpty();
    }

    /** Starts jobs in their order, on this thread if allowed, but none that another is ahead of. */
    void dispatch(List<Job> jobs, boolean here) {
        if (here && jobs.size() > 1) {
            Timing.runInTurn(reactive, jobs, job -> dispatch(job, true));
        } else {
            jobs.forEach(job -> dispatch(job, here));
        }
    }

    private static AsyncCallback afterAll(int count, AsyncCallback callback) {
        AtomicInteger left = new AtomicInteger(count);
        return sync -> {
            if (left.decrementAndGet() == 0) {
                callback.done(false);
            }
        };
    }

    /** Whether the route has sent to itself so often in a row that one more set on this thread risks its stack. */
    private boolean isNestedDeeply(Exchange sender) {
        return beganHere(sender) && setsOnThisThread() >= MAX_NESTING;
    }

    /** True of the route's exchanges, and of those that a template makes for this collector, which have no route. */
    private boolean beganHere(Exchange sender) {
        CollectorEndpoint from = CollectorEndpoint.of(sender.getFromEndpoint());
        return from != null && from.getName().equals(name);
    }

    private void dispatch(Job job, boolean here) {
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

    int setsOnThisThread() {
        return inRoute.get()[0];
    }

    /** A sender that was resumed on one of the pool's threads may block it, waiting for a job in the pool's queue. */
    void beforeWaiting() {
        pool.leave();
    }

    private boolean runsAtOnce(Job job) {
        return !(job instanceof Delivery delivery && (delivery.executor() != null || consumer == null));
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
                job.releaseWaiter();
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

    /** Starts the job that was behind one which has ended. */
    void startNext(Job job) {
        if (!job.isClaimedBySender()) {
            // Another thread takes over, or this one's sender could be kept working for the others without end.
            startElsewhere(job);
        } else if (isStillToRun(job)) {
            start(job);
        }
    }

    /** Starts a job that is counted as waiting. */
    private void startElsewhere(Job job) {
        onWorkers.incrementAndGet();
        pool.execute(() -> {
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
        private int @Nullable [] count;

        ThreadMark(int[] count) {
            this.count = count;
            count[0]++;
        }

        @Override
        public void run() {
            if (Thread.currentThread() == thread && count != null) {
                count[0]--;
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
            job.releaseWaiter();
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

        job.finish(this);
    }
}
