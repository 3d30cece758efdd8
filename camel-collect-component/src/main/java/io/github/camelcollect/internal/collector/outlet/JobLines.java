package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that are not yet done, of the keys that share one lock. Those of one key form a line, in which the end of each starts
 * the next, so they keep their order with no lock held while a route runs. Sets in memory and stored sets use the same lines.
 *
 * <p>A job is either under way, or waiting: behind another, for a thread, or for the route to start. Whoever takes a waiting job
 * out runs it, so it runs once.
 */
final class JobLines {
    private final Map<SetKey, Job> lastInLine = new HashMap<>();
    private final Set<Job> waiting = new LinkedHashSet<>();
    private final MemoryBudget.Counter bytes;

    /** How many jobs wait in the whole collector. Every send reads this, so it is not summed up under the locks. */
    private final AtomicInteger allWaiting;

    private int unfinished;

    JobLines(MemoryBudget.Counter bytes, AtomicInteger allWaiting) {
        this.bytes = bytes;
        this.allWaiting = allWaiting;
    }

    /** Gives a job its place. The caller holds the store's lock of its key, so the jobs of a key come in order. */
    synchronized void add(Job job, @Nullable Outbox owner) {
        unfinished++;
        bytes.add(job.bytes);
        Job ahead = job.line == null ? null : lastInLine.put(job.line, job);
        job.owner = ahead == null || ahead.owner == owner ? owner : null;
        if (ahead != null) {
            ahead.nextInLine = job;
            job.queued = true;
            markWaiting(job);
        }
    }

    /** Returns the job that was behind this one, which is still waiting. */
    synchronized @Nullable Job remove(Job job) {
        unfinished--;
        bytes.add(-job.bytes);
        Job behind = job.nextInLine;
        job.nextInLine = null;
        job.owner = null;
        if (job.line != null && behind == null) {
            lastInLine.remove(job.line);
        }
        return behind;
    }

    synchronized void reweigh(Job job, long estimate) {
        bytes.add(estimate - job.bytes);
        job.bytes = estimate;
    }

    /** A job and those behind it. */
    synchronized List<Job> lineFrom(Job first) {
        return Stream.iterate(first, Objects::nonNull, job -> job.nextInLine).toList();
    }

    synchronized void markWaiting(Job job) {
        if (waiting.add(job)) {
            allWaiting.incrementAndGet();
        }
    }

    /** Ends a job's wait. False if the job has been taken already. */
    synchronized boolean take(Job job) {
        boolean taken = waiting.remove(job);
        allWaiting.addAndGet(taken ? -1 : 0);
        return taken;
    }

    /** Takes all the waiting jobs but those of stored sets. */
    synchronized List<Job> takeUnstored() {
        List<Job> taken = new ArrayList<>(waiting);
        taken.removeIf(job -> job instanceof Delivery delivery && delivery.lease != null);
        taken.forEach(this::take);
        return taken;
    }

    synchronized boolean hasUnfinished() {
        return unfinished > 0;
    }

    synchronized int underWay() {
        return unfinished - waiting.size();
    }
}
