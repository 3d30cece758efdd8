package io.github.camelcollect.internal.engine.holding;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commit of something that a source gave out, such as a file or a Kafka record. Its users are the exchanges and the held
 * messages that stem from that. When the last is done the source is committed, or rolled back if any has failed.
 *
 * <p>One acknowledgement may cover others, and is then one user of each. That is how a set hands the sources of all its messages
 * on to the next collector, and how a long split needs nothing kept for each part.
 */
public class Acknowledgement {
    public final RefCount users = new RefCount(this::end);

    private Set<Acknowledgement> covered = Set.of();
    private @Nullable Acknowledgement lastCovered;
    private volatile @Nullable Exception failure;

    /** The collectors in whose sets the messages have been. */
    private volatile Set<String> passed = Set.of();

    /** What the source keeps on the heap meanwhile, and the collector that this counts for. */
    private long bytes;

    private volatile MemoryBudget.@Nullable Account account;

    public Acknowledgement() {}

    /** For a set that this collector sends. */
    protected Acknowledgement(String collector) {
        passed = Set.of(collector);
    }

    /** Keeps another from ending before this one, unless it has ended. */
    public final synchronized void cover(@Nullable Acknowledgement other) {
        if (other != null && other != lastCovered && !covered.contains(other) && other.users.retain()) {
            covered = covered.isEmpty() ? new LinkedHashSet<>(2) : covered;
            covered.add(other);
            lastCovered = other;
            if (!other.passed.isEmpty() && !passed.containsAll(other.passed)) {
                passed = Stream.concat(passed.stream(), other.passed.stream()).collect(Collectors.toSet());
            }
        }
    }

    /** Has the source rolled back when this ends. */
    public final void fail(Exception cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    /** Says how much the source keeps on the heap until this ends. */
    public final synchronized void weigh(long estimate) {
        MemoryBudget.Account payer = account;
        if (payer != null) {
            payer.add(estimate - bytes);
        }
        bytes = estimate;
    }

    /** Counts those bytes for the first collector that holds the source back. */
    public final void heldBy(MemoryBudget.Account collector) {
        if (account == null) {
            synchronized (this) {
                if (account == null) {
                    account = collector;
                    collector.add(bytes);
                }
            }
        }
    }

    /** Whether the message has been in a set of this collector on its way here. */
    public final boolean hasPassed(String collector) {
        return passed.contains(collector);
    }

    /** Where the record or file is that this stems from; null if its source has no such log, or this is of a collector's set. */
    public ReplayLog.@Nullable Position position() {
        return null;
    }

    /** Whether the source has given this before, and had it rolled back. */
    public boolean isRetry() {
        return false;
    }

    /** Whether the items of a list must all hold this, even those that have an acknowledgement of their own. */
    public boolean isIndivisible() {
        return false;
    }

    /** Counts a message that has gone into a queue or waits for a commit, or with -1 one that no longer does. Timeouts wait for those. */
    public void addUnderway(int change) {}

    /** Commits the source, or with a failure rolls it back. This must not throw. */
    protected void finish(@Nullable Exception rollBackFor) {}

    private void end() {
        weigh(0);
        Exception cause = failure;
        finish(cause);
        for (Acknowledgement other : takeCovered()) {
            if (cause != null) {
                other.fail(cause);
            }
            other.users.release();
        }
    }

    private synchronized Set<Acknowledgement> takeCovered() {
        Set<Acknowledgement> taken = covered;
        covered = Set.of();
        lastCovered = null;
        return taken;
    }
}
