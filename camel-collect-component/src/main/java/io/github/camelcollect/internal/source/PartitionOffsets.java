package io.github.camelcollect.internal.source;

import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Which records of one Kafka partition are not yet safe. Sets end in any order, so with 5 and 7 done and 6 still held, the
 * offset to commit is 6. Only the records that are not done are listed.
 *
 * <p>The partition is read again from an earlier offset after a failure, a rebalance or a reconnection. Of those records,
 * only the ones that failed or never reached the route are let through, so no set gets a message twice.
 */
final class PartitionOffsets {
    /** Polled and not done. */
    private final NavigableSet<Long> open = new TreeSet<>();

    /** Those of them that have not entered the route. */
    private final Set<Long> polled = new HashSet<>();

    /** Those of them that must be read again. */
    private final NavigableSet<Long> failed = new TreeSet<>();

    /** One past the highest offset so far. */
    private long end;

    /** Where the consumer reads next. */
    private long position;

    /** What the broker is known to have. */
    private long committed;

    /** The latest timestamp of any record. */
    private long newest = Long.MIN_VALUE;

    /** Whether a record has come since the partition was assigned, to show that it is still the same log. */
    private boolean confirmed;

    private @Nullable Exception lastFailure;

    PartitionOffsets(long start) {
        end = start;
        position = start;
        committed = start;
    }

    /** Whether a consumer that is at this offset has gone back on purpose, over records that are committed. */
    synchronized boolean isReplay(long offset) {
        return offset < committed;
    }

    /** Whether a record has a known offset and is newer than all before it, as when its topic was deleted and made anew. */
    synchronized boolean isOfAnotherLog(long offset, long timestamp) {
        return offset < end && timestamp > newest;
    }

    /** A consumer has been given the partition at this offset. What is before that, another has dealt with. */
    synchronized void assignedAt(long offset) {
        failUnrouted();
        open.headSet(offset).clear();
        failed.headSet(offset).clear();
        end = Math.max(end, offset);
        position = offset;
        confirmed = false;
    }

    /** Notes a record that the broker gave, and says whether it is to go through the route. */
    synchronized boolean polled(long offset, long timestamp) {
        confirmed = true;
        newest = Math.max(newest, timestamp);
        if (position < offset && !failed.isEmpty()) {
            // The broker no longer has these.
            Set<Long> gone = failed.subSet(position, offset);
            open.removeAll(List.copyOf(gone));
            gone.clear();
        }
        position = offset + 1;
        if (offset < end && !failed.remove(offset)) {
            return false;
        }
        end = Math.max(end, offset + 1);
        open.add(offset);
        polled.add(offset);
        return true;
    }

    /** False for a record that is in the route twice, of which the other reading counts. */
    synchronized boolean enter(long offset) {
        return polled.remove(offset);
    }

    synchronized void finish(long offset, @Nullable Exception failure) {
        if (failure == null) {
            open.remove(offset);
        } else if (open.contains(offset)) {
            failed.add(offset);
            lastFailure = failure;
        }
    }

    /** Camel has dropped the records that it polled and did not route. */
    synchronized void failUnrouted() {
        failed.addAll(polled);
        polled.clear();
    }

    /** The first offset that is not safe. */
    synchronized long safe() {
        return open.isEmpty() ? end : open.first();
    }

    synchronized void committed(long offset) {
        committed = Math.max(committed, offset);
    }

    /** The next offset that is worth reading. */
    synchronized long wanted() {
        long next = failed.isEmpty() ? end : failed.first();
        return confirmed ? next : Math.min(next, position);
    }

    synchronized long position() {
        return position;
    }

    synchronized void movedTo(long offset) {
        position = offset;
    }

    synchronized @Nullable Exception takeFailure() {
        Exception taken = lastFailure;
        lastFailure = null;
        return taken;
    }
}
