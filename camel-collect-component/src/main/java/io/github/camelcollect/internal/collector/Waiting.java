package io.github.camelcollect.internal.collector;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The jobs that have not begun, oldest first. Whoever takes one out runs it, so that it runs once. */
final class Waiting {
    private final Set<Job> jobs = new LinkedHashSet<>();
    /** Every send reads this, without the lock. */
    private volatile int size;

    int size() {
        return size;
    }

    synchronized void add(Job job) {
        jobs.add(job);
        size = jobs.size();
    }

    /** Puts a job behind another, where it waits unless that one has finished. */
    synchronized void addBehind(Job ahead, Job job) {
        if (ahead.chain(job)) {
            add(job);
        }
    }

    /** False if the job has been taken already. */
    synchronized boolean take(Job job) {
        boolean taken = jobs.remove(job);
        size = jobs.size();
        return taken;
    }

    synchronized List<Job> takeAll(Predicate<Job> wanted) {
        List<Job> taken = jobs.stream().filter(wanted).toList();
        taken.forEach(this::take);
        return taken;
    }
}
