package io.github.camelcollect.internal.source.partition;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Gives the records of a client's partitions in the order of their timestamps, for windows by event time and for lookups. In a
 * backlog the client reads far ahead in one partition before it turns to the next. A key that is in both would have the time 12:59
 * from the first, and all its records in the second would be late.
 *
 * <pre>
 * partition 0   12:00  12:02  12:04       12:00, 12:01, 12:02 and 12:03 are given out. 12:04 waits for
 * partition 1   12:01  12:03  (lags)      the next of partition 1, unless that has been read to its end.
 * </pre>
 */
public final class PartitionMerge {
    private final Consumer<Object, Object> client;
    private final BooleanSupplier mustWait;

    /** What has been fetched and not given out. No queue is empty. */
    private final Map<TopicPartition, Deque<ConsumerRecord<Object, Object>>> fetched = new LinkedHashMap<>();

    /** Whether no partition is known to have records to come that might be older than those here. */
    private boolean isReady;

    /** @param mustWait whether another client has records that must be routed before any of these */
    public PartitionMerge(Consumer<Object, Object> client, BooleanSupplier mustWait) {
        this.mustWait = mustWait;
        this.client = client;
    }

    public boolean isEmpty() {
        return fetched.isEmpty();
    }

    public boolean holds(TopicPartition partition, long before) {
        Deque<ConsumerRecord<Object, Object>> queue = fetched.get(partition);
        return queue != null && queue.element().offset() < before;
    }

    /** Polls the partitions of which nothing is left here, so that each has at most one poll's records in memory. */
    public ConsumerRecords<Object, Object> poll(Duration timeout) {
        boolean hasMore = !isEmpty() && mayGoOn();
        Set<TopicPartition> ahead = new HashSet<>(fetched.keySet());
        ahead.removeAll(client.paused());
        client.pause(ahead);
        try {
            return client.poll(hasMore ? Duration.ZERO : timeout);
        } finally {
            ahead.retainAll(client.assignment());
            client.resume(ahead);
        }
    }

    public void add(Map<TopicPartition, List<ConsumerRecord<Object, Object>>> polled) {
        polled.forEach((partition, records) ->
                fetched.computeIfAbsent(partition, unused -> new ArrayDeque<>()).addAll(records));
        isReady = mayGoOn();
    }

    /**
     * The oldest records, or none until more have been added. Camel routes one partition of a poll after another, so these are a run of
     * one partition, or one each of those that have the same time.
     */
    public Map<TopicPartition, List<ConsumerRecord<Object, Object>>> next() {
        Map<TopicPartition, List<ConsumerRecord<Object, Object>>> due = new LinkedHashMap<>();
        if (!isReady) {
            return due;
        }
        long oldest = Long.MAX_VALUE;
        long second = Long.MAX_VALUE;
        for (Deque<ConsumerRecord<Object, Object>> queue : fetched.values()) {
            second = Math.min(second, Math.max(oldest, timeOf(queue)));
            oldest = Math.min(oldest, timeOf(queue));
        }
        for (Map.Entry<TopicPartition, Deque<ConsumerRecord<Object, Object>>> each : fetched.entrySet()) {
            Deque<ConsumerRecord<Object, Object>> queue = each.getValue();
            if (timeOf(queue) == oldest) {
                List<ConsumerRecord<Object, Object>> run = new ArrayList<>();
                do {
                    run.add(queue.remove());
                } while (!queue.isEmpty() && timeOf(queue) < second);
                due.put(each.getKey(), run);
            }
        }
        isReady = !fetched.values().removeIf(Deque::isEmpty);
        return due;
    }

    /** The client has been moved to another place in a partition, or has lost it. */
    public void forget(TopicPartition partition) {
        fetched.remove(partition);
        awaitPoll();
    }

    /** Gives out nothing more before the next poll. */
    public void awaitPoll() {
        isReady = false;
    }

    /** A partition that is paused for a retry goes back to older records, so the others wait for that too. */
    private boolean mayGoOn() {
        return client.paused().isEmpty()
                && !mustWait.getAsBoolean()
                && client.assignment().stream()
                        .allMatch(each -> fetched.containsKey(each)
                                || client.currentLag(each).orElse(1) <= 0);
    }

    private static long timeOf(Deque<ConsumerRecord<Object, Object>> queue) {
        return queue.element().timestamp();
    }
}
