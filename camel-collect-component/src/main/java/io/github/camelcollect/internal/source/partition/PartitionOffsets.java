package io.github.camelcollect.internal.source.partition;

import io.github.camelcollect.internal.engine.holding.ReplayLog;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Which records of one Kafka partition are not yet safe. Sets end in any order, so with 5 and 7 done and 6 still held, the
 * offset to commit is 6. Only the records that are not done are listed.
 *
 * <p>The partition is read again from an earlier offset after a failure, a rebalance or a reconnection. Of those records,
 * only the ones that failed or never reached the route are let through, so no set gets a message twice.
 */
public final class PartitionOffsets {
    /** The metadata of each commit, by which any node knows the log. */
    final String token;

    public final ReplayLog log;

    /** Polled and not done. */
    private final NavigableSet<Long> open = new TreeSet<>();

    /** Those of them that have not entered the route. */
    private final Map<Long, ConsumerRecord<Object, Object>> unrouted = new LinkedHashMap<>();

    /** Those of them that must be read again. */
    private final NavigableSet<Long> toRead = new TreeSet<>();

    /** Those of them that have been rolled back before, and for what. */
    private final Map<Long, Exception> rolledBack = new HashMap<>();

    /** How many messages of a record are in a queue or wait for a commit. */
    private final NavigableMap<Long, Integer> underway = new TreeMap<>();

    /** One past the highest offset so far. */
    private long end;

    /** Where the consumer reads next. */
    private long position;

    /** What the broker is known to have. */
    private long committed;

    /** The latest timestamp of any record. */
    private long newest = Long.MIN_VALUE;

    private @Nullable Exception lastFailure;

    /** The first record that could not be stored, until it comes again. */
    private volatile @Nullable NotStored notStored;

    private record NotStored(long offset, RuntimeException cause) {}

    public PartitionOffsets(String token, ReplayLog log) {
        this.token = token;
        this.log = log;
    }

    /** Whether a consumer that is at this offset has gone back on purpose, over records that are committed. */
    public synchronized boolean isReplay(long offset) {
        return offset < committed;
    }

    /** Whether a record has a known offset and is newer than all before it, as when its topic was deleted and made anew. */
    public synchronized boolean isOfAnotherLog(ConsumerRecord<?, ?> record) {
        return record.offset() < end && record.timestamp() > newest;
    }

    /** A consumer has been given the partition at this offset. What is before that, another has dealt with. */
    synchronized void assignedAt(long offset) {
        dropUnrouted();
        open.headSet(offset).clear();
        toRead.headSet(offset).clear();
        rolledBack.keySet().retainAll(open);
        end = Math.max(end, offset);
        position = offset;
    }

    /** Notes a record that the broker gave, and says whether it is to go through the route. */
    public synchronized boolean polled(ConsumerRecord<Object, Object> record) {
        newest = Math.max(newest, record.timestamp());
        boolean wanted = wants(record.offset());
        pass(record.offset());
        if (wanted) {
            open.add(record.offset());
            unrouted.put(record.offset(), record);
        }
        return wanted;
    }

    /** Whether a record is new, or must be read again. */
    public synchronized boolean wants(long offset) {
        return offset >= end || toRead.contains(offset);
    }

    /** Moves on past this offset. What had to be read on the way there is given up, as the broker no longer has it. */
    public synchronized void pass(long offset) {
        if (position <= offset && !toRead.isEmpty()) {
            Set<Long> passed = toRead.subSet(position, offset + 1);
            open.removeAll(List.copyOf(passed));
            passed.clear();
        }
        position = offset + 1;
        end = Math.max(end, position);
    }

    /** False for a record that Camel has kept through a rebalance. It is read again, here or on another node. */
    public synchronized boolean enter(long offset) {
        NotStored first = notStored;
        if (first != null && (offset == first.offset() || !open.contains(first.offset()))) {
            notStored = null;
        }
        return unrouted.remove(offset) != null;
    }

    /** A record could not be stored, and none behind it may be before it has come again. */
    public synchronized void rollBackFrom(long offset, RuntimeException cause) {
        finish(offset, cause);
        if (rollbackAheadOf(offset) == null) {
            notStored = new NotStored(offset, cause);
        }
    }

    public @Nullable RuntimeException rollbackAheadOf(long offset) {
        NotStored first = notStored;
        return first != null && first.offset() <= offset ? first.cause() : null;
    }

    /** Why the record was last rolled back; null if it never was. */
    public synchronized @Nullable Exception rolledBackFor(long offset) {
        return rolledBack.get(offset);
    }

    public synchronized void finish(long offset, @Nullable Exception failure) {
        if (failure == null) {
            open.remove(offset);
            rolledBack.remove(offset);
        } else if (open.contains(offset)) {
            toRead.add(offset);
            rolledBack.put(offset, failure);
            lastFailure = failure;
        }
    }

    public synchronized List<ConsumerRecord<Object, Object>> unrouted() {
        return List.copyOf(unrouted.values());
    }

    public synchronized void addUnderway(long offset, int change) {
        underway.merge(offset, change, (was, more) -> was + more == 0 ? null : was + more);
    }

    /** Whether a record before this offset has yet to reach its collectors. One that a set in memory holds has done so. */
    public synchronized boolean isWaiting(long before) {
        return toRead.lower(before) != null
                || underway.lowerKey(before) != null
                || unrouted.keySet().stream().anyMatch(offset -> offset < before);
    }

    /** Has the records that were polled and not routed read again. */
    public synchronized void dropUnrouted() {
        toRead.addAll(unrouted.keySet());
        unrouted.clear();
    }

    /** The first offset that is not safe. */
    synchronized long safe() {
        return open.isEmpty() ? end : open.first();
    }

    /** The broker has confirmed a commit of this offset. */
    void committed(long offset) {
        synchronized (this) {
            committed = Math.max(committed, offset);
        }
        log.confirm(offset);
    }

    /** The next offset that is worth reading. */
    public synchronized long wanted() {
        return toRead.isEmpty() ? end : toRead.first();
    }

    public synchronized long position() {
        return position;
    }

    public synchronized void movedTo(long offset) {
        position = offset;
    }

    public synchronized @Nullable Exception takeFailure() {
        Exception taken = lastFailure;
        lastFailure = null;
        return taken;
    }
}
