package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of a collector that are not yet done. Those of one key form a line, in which the end of each starts the next, so they
 * keep their order with no lock held while a route runs. Sets in memory and stored sets use the same lines.
 *
 * <p>A job is either under way, or waiting: behind another, for a thread, or for the route to start. Whoever takes a waiting job
 * out runs it, so it runs once.
 */
final class JobLines {
    private static final int STRIPE_BITS = 4;

    private final Stripe[] stripes = new Stripe[1 << STRIPE_BITS];

    /** Every send reads this, so it is kept beside the stripes. */
    private final AtomicInteger waiting = new AtomicInteger();

    /** All of it is guarded by the stripe's own lock, and so is {@link Job#nextInLine}. */
    private static final class Stripe {
        final Map<SetKey, Job> lastInLine = new HashMap<>();
        final Set<Job> waiting = new LinkedHashSet<>();
        final MemoryBudget.Counter bytes;
        int unfinished;

        Stripe(MemoryBudget.Counter bytes) {
            this.bytes = bytes;
        }
    }

    JobLines(MemoryBudget.Account account) {
        Arrays.setAll(stripes, unused -> new Stripe(account.newCounter()));
    }

    /** Gives a job its place. The caller holds the store's lock of its key, so the jobs of a key come in order. */
    void add(Job job, @Nullable Outbox owner) {
        Stripe stripe = stripeOf(job);
        synchronized (stripe) {
            stripe.unfinished++;
            stripe.bytes.add(job.bytes);
            Job ahead = job.ordered ? stripe.lastInLine.put(job.key, job) : null;
            job.owner = ahead == null || ahead.owner == owner ? owner : null;
            if (ahead != null) {
                ahead.nextInLine = job;
                job.queued = true;
                markWaiting(job);
            }
        }
    }

    /** Returns the job that was behind this one, which is still waiting. */
    @Nullable
    Job remove(Job job) {
        Stripe stripe = stripeOf(job);
        synchronized (stripe) {
            stripe.unfinished--;
            stripe.bytes.add(-job.bytes);
            Job behind = job.nextInLine;
            job.nextInLine = null;
            job.owner = null;
            if (job.ordered && behind == null) {
                stripe.lastInLine.remove(job.key);
            }
            return behind;
        }
    }

    void reweigh(Job job, long bytes) {
        Stripe stripe = stripeOf(job);
        synchronized (stripe) {
            stripe.bytes.add(bytes - job.bytes);
            job.bytes = bytes;
        }
    }

    /** A job and those behind it. */
    List<Job> lineFrom(Job first) {
        synchronized (stripeOf(first)) {
            return Stream.iterate(first, Objects::nonNull, job -> job.nextInLine)
                    .toList();
        }
    }

    void markWaiting(Job job) {
        Stripe stripe = stripeOf(job);
        synchronized (stripe) {
            if (stripe.waiting.add(job)) {
                waiting.incrementAndGet();
            }
        }
    }

    /** Ends a job's wait. False if the job has been taken already. */
    boolean take(Job job) {
        Stripe stripe = stripeOf(job);
        synchronized (stripe) {
            boolean taken = stripe.waiting.remove(job);
            waiting.addAndGet(taken ? -1 : 0);
            return taken;
        }
    }

    List<Job> takeAll(Predicate<Job> wanted) {
        List<Job> taken = new ArrayList<>();
        for (Stripe stripe : stripes) {
            synchronized (stripe) {
                stripe.waiting.stream().filter(wanted).forEach(taken::add);
            }
        }
        taken.removeIf(job -> !take(job));
        return taken;
    }

    int waiting() {
        return waiting.get();
    }

    int underWay() {
        int count = 0;
        for (Stripe stripe : stripes) {
            synchronized (stripe) {
                count += stripe.unfinished - stripe.waiting.size();
            }
        }
        return count;
    }

    private Stripe stripeOf(Job job) {
        return stripes[job.key.stripe(STRIPE_BITS)];
    }
}
