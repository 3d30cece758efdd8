package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.camel.Timing;
import io.github.camelcollect.internal.collector.shared.BoundedExecutor;
import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.camel.Exchange;
import org.apache.camel.spi.ReactiveExecutor;
import org.jspecify.annotations.Nullable;

/** Decides when, and on which thread, each {@link Job} of a collector starts. */
public final class Dispatcher {
    private static final int MAX_NESTING = 16;
    private static final int STRIPE_BITS = 4;

    /** The {@code executorService} that this thread is running a set for, of whichever collector. */
    private static final ThreadLocal<@Nullable ExecutorService> POOL_OF_THREAD = new ThreadLocal<>();

    public final Discards discards;

    /** For a thread that holds no lock and must run no route. What it is given goes to another thread at once. */
    public final Outbox background = new Outbox(this) {
        @Override
        void add(Job job) {
            job.lines.add(job, null);
            dispatch(job, false);
        }
    };

    final CollectorContext collector;
    final ReactiveExecutor reactive;
    final Consumer<SetKey> forgetKey;
    final ToLongFunction<SetKey> clock;

    private final BoundedExecutor pool;
    private final JobLines[] stripes = new JobLines[1 << STRIPE_BITS];
    private final AtomicInteger waiting = new AtomicInteger();

    /** How many sets this thread has in the route. A bean that sends from there can be told in no other way. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<int[]> inRoute = ThreadLocal.withInitial(() -> new int[1]);

    private final AtomicInteger onWorkers = new AtomicInteger();

    /** The first set of each line that waits for the route to start. It is guarded by itself. */
    private final List<Delivery> held = new ArrayList<>();

    private volatile @Nullable Outlet outlet;
    private volatile @Nullable ExecutorService executor;
    private volatile @Nullable CollectorRoute route;
    private volatile boolean abandoned;

    /** One commit closes the sets of many keys. If they went side by side into windows by event time, the slower would be late. */
    private volatile boolean hasOneLine;

    /**
     * Makes the dispatcher of one collector.
     *
     * @param clock gives the time that the set with a key goes by
     * @param forgetKey lets a key open another set, so that messages which come again are not late
     */
    public Dispatcher(CollectorContext collector, ToLongFunction<SetKey> clock, Consumer<SetKey> forgetKey) {
        this.collector = collector;
        this.clock = clock;
        this.forgetKey = forgetKey;
        discards = new Discards(collector);
        Arrays.setAll(stripes, unused -> new JobLines(collector.account.newCounter(), waiting));
        pool = collector.workers.newShare();
        reactive = collector.camel.getCamelContextExtension().getReactiveExecutor();
    }

    /** The sets that close from now on leave by these options. */
    public void configure(Settings settings, CollectorLayout layout, DeliveryGuarantee guarantee) {
        outlet = Outlet.of(settings, !layout.feeds().isEmpty(), guarantee, discards);
        hasOneLine = layout.feedsWindows() && settings.storage() != null;
        executor = settings.executor();
    }

    /** How many sets have closed and not yet entered the route. */
    public int waiting() {
        return waiting.get();
    }

    /** How many sets have been given to the route and are not through it. */
    public int underWay() {
        return Arrays.stream(stripes).mapToInt(JobLines::underWay).sum();
    }

    public boolean hasBacklog() {
        return Arrays.stream(stripes).anyMatch(JobLines::hasUnfinished);
    }

    /** Whether no job is on its way. Sets that are held for a stopped route are not. */
    public boolean isIdle() {
        return onWorkers.get() == 0 && (isRunning() ? !hasBacklog() : underWay() == 0);
    }

    public boolean isRunning() {
        return route != null;
    }

    public boolean hasSetOnThisThread() {
        return inRoute.get()[0] > 0;
    }

    /** Whether this send is made by the collector's own route, or by a bean in it. */
    public boolean isOwnRoute(Exchange sender) {
        return beganHere(sender) && (sender.getFromRouteId() != null || hasSetOnThisThread());
    }

    /** This thread is about to block. If it is one of the pool's, a job in the pool's queue may be what it waits for. */
    public void beforeWaiting() {
        pool.leave();
    }

    public synchronized void resume(CollectorRoute started) {
        route = started;
        restartHeld();
    }

    /** On a reload the new route may start before the old one stops, and then it stays. */
    public synchronized void pause(CollectorRoute stopped) {
        CollectorRoute running = route;
        if (running != null && running.consumer() == stopped.consumer()) {
            route = null;
        }
    }

    /** The route will not run again, so sets are discarded instead of held. */
    public void abandon() {
        abandoned = true;
        restartHeld();
    }

    /** Discards the sets that have not begun, on this thread, as the others may be stuck. Stored ones are safe already. */
    public void discardWaiting() {
        List<Job> taken = new ArrayList<>();
        Arrays.stream(stripes).forEach(lines -> taken.addAll(lines.takeUnstored()));
        for (Job job : taken) {
            if (job instanceof Delivery delivery) {
                delivery.begin();
            } else {
                start(job);
            }
        }
    }

    JobLines linesOf(SetKey key) {
        return stripes[key.stripe(STRIPE_BITS)];
    }

    Delivery newDelivery(ClosedSet set, @Nullable SetLease lease) {

        ExecutorService users = executor;
        if (lease == null && set.key() instanceof TrackedKey run) {
            run.goesThrough();
            // The run will wait for this set. If it is on the same pool, all threads could wait and none be left.
            users = users != null && users == POOL_OF_THREAD.get() ? null : users;
        }
        SetKey line = users == null ? set.key().line() : null;
        line = line != null && hasOneLine ? TextKey.SHARED : line;
        return new Delivery(this, Objects.requireNonNull(outlet), set, line, lease, users);
    }

    /** Whether the route has sent to itself so often in a row that one more set on this thread risks its stack. */
    boolean isNestedDeeply(Exchange sender) {
        return inRoute.get()[0] >= MAX_NESTING && beganHere(sender);
    }

    void dispatch(Job job, boolean here) {
        if (!job.queued && here) {
            start(job);
        } else if (!job.queued) {
            job.lines.markWaiting(job);
            startElsewhere(job);
        }
    }

    /** Lets the job behind this one start, and then the sender that waited for this one go on. */
    void finished(Job job) {
        if (job instanceof Delivery delivery && delivery.inRoute != null) {
            delivery.inRoute.left();
        }
        Job behind = job.lines.remove(job);
        if (behind != null && !behind.isAwaited()) {
            // If this thread went on with the sets of other senders, its own sender could be kept waiting without end.
            startElsewhere(behind);
        } else if (behind != null && behind.lines.take(behind)) {
            start(behind);
        }
        job.releaseSender();
    }

    /** True of the route's exchanges, and of those that a template makes for this collector, which have no route. */
    private boolean beganHere(Exchange sender) {
        CollectorEndpoint from = CollectorEndpoint.of(sender.getFromEndpoint());
        return from != null && from.getName().equals(collector.name);
    }

    private void startElsewhere(Job job) {
        onWorkers.incrementAndGet();
        pool.execute(() -> {
            try {
                if (job.lines.take(job)) {
                    start(job);
                }
            } finally {
                onWorkers.decrementAndGet();
            }
        });
    }

    private void start(Job job) {
        if (job instanceof Job.Discard discard) {
            try {
                discard.send.run();
            } finally {
                finished(job);
                if (discard.waiter != null) {
                    discard.waiter.finished();
                }
            }
        } else if (job instanceof Delivery delivery && delivery.executor != null) {
            startOn(delivery.executor, delivery);
        } else {
            runOrHold((Delivery) job);
        }
    }

    private void startOn(ExecutorService users, Delivery delivery) {
        delivery.lines.markWaiting(delivery);
        Runnable task = () -> {
            ExecutorService outer = POOL_OF_THREAD.get();
            POOL_OF_THREAD.set(users);
            try {
                if (delivery.lines.take(delivery)) {
                    runOrHold(delivery);
                }
            } finally {
                POOL_OF_THREAD.set(outer);
            }
        };
        try {
            users.execute(task);
        } catch (RejectedExecutionException full) {
            task.run();
        }
    }

    private void runOrHold(Delivery delivery) {
        // The set counts as under way by now. So a route that is just stopping is seen here, or its stop waits.
        CollectorRoute running = route;
        if (running != null || abandoned || delivery.lease != null) {
            delivery.route = running;
            new InRoute(reactive, delivery, inRoute.get()).start();
            return;
        }
        delivery.lines.markWaiting(delivery);
        synchronized (held) {
            held.add(delivery);
        }
        // The route may stay stopped for long, so the sets wait for it and their senders do not.
        delivery.lines.lineFrom(delivery).forEach(Job::releaseSender);
        if (route != null || abandoned) {
            restartHeld();
        }
    }

    private void restartHeld() {
        List<Delivery> deliveries;
        synchronized (held) {
            deliveries = List.copyOf(held);
            held.clear();
        }
        deliveries.forEach(this::startElsewhere);
    }

    /** Counts a set as in the route on this thread, until it is done or has gone on to another thread. */
    static final class InRoute extends Timing.OnThisThread {
        private final Thread thread = Thread.currentThread();
        private final Delivery delivery;
        private int @Nullable [] count;

        InRoute(ReactiveExecutor reactive, Delivery delivery, int[] count) {
            super(reactive);
            this.delivery = delivery;
            this.count = count;
            count[0]++;
        }

        @Override
        protected void begin() {
            delivery.inRoute = this;
            delivery.begin();
        }

        @Override
        protected void left() {
            if (Thread.currentThread() == thread && count != null) {
                count[0]--;
                count = null;
            }
        }
    }
}
