package io.github.camelcollect.internal.source;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Measures how long the records of one Kafka client wait to reach their collectors. Their timestamps would not tell, as producers
 * set those.
 *
 * <p>Say that at 10:00:00 a partition ends at offset 500, and that the records before that have arrived by 10:00:07. The lag is then
 * seven seconds. A client that keeps up knows the ends from its fetches. One that is behind, or whose fetches get no answer, may know
 * only old ones, and so asks the brokers. It does not always ask, as the answer waits behind the fetch of an idle topic.
 */
final class ClientLag {
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** The partitions that are in reach are not read while a question waits in vain, so the next is put off. */
    private static final long OUTAGE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Consumer<?, ?> client;

    /** The longest that a broker in reach takes to answer. */
    private final Duration patience;

    private @Nullable Ends next;
    private volatile @Nullable Ends passed;
    private long dueAt = System.nanoTime();

    private double fetches;
    private long answeredAt = System.nanoTime();

    private record Ends(Map<TopicPartition, Long> offsets, long nanoTime) {}

    /** @param fetchWait how long a broker keeps a fetch that finds no records */
    ClientLag(Consumer<?, ?> client, Duration fetchWait) {
        this.client = client;
        patience = fetchWait.plusSeconds(1);
    }

    long micros() {
        Ends known = passed;
        return known == null ? TopicLags.UNKNOWN : TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - known.nanoTime);
    }

    /** The client has other partitions, or has gone back in one. */
    void forget() {
        next = null;
        passed = null;
    }

    /** @param isWaiting whether a partition has a record before an offset that has been fetched and has yet to arrive */
    void measure(BiPredicate<TopicPartition, Long> isWaiting) {
        if (System.nanoTime() - dueAt < 0) {
            return;
        }
        dueAt = System.nanoTime() + INTERVAL_NANOS;
        // A partition that is paused is not fetched, and one with no lag may have no position yet.
        if (!client.paused().isEmpty()
                || client.assignment().stream()
                        .anyMatch(each -> client.currentLag(each).isEmpty())) {
            return;
        }
        Ends ends = next;
        if (ends != null) {
            if (ends.offsets.entrySet().stream()
                    .anyMatch(end -> client.position(end.getKey()) < end.getValue()
                            || isWaiting.test(end.getKey(), end.getValue()))) {
                return;
            }
            passed = ends;
        }
        next = getsAnswers() && micros() <= TopicLags.KEEPING_UP ? fetchedEnds() : askedEnds();
    }

    private boolean getsAnswers() {
        double count = client.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("fetch-total"))
                .mapToDouble(metric -> (Double) metric.metricValue())
                .sum();
        if (count > fetches) {
            fetches = count;
            answeredAt = System.nanoTime();
        }
        return System.nanoTime() - answeredAt < patience.toNanos();
    }

    private Ends fetchedEnds() {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (TopicPartition partition : client.assignment()) {
            offsets.put(
                    partition,
                    client.position(partition) + client.currentLag(partition).orElse(0));
        }
        return new Ends(offsets, System.nanoTime());
    }

    private @Nullable Ends askedEnds() {
        try {
            Map<TopicPartition, Long> offsets = client.endOffsets(client.assignment(), patience);
            return new Ends(offsets, System.nanoTime());
        } catch (TimeoutException outOfReach) {
            dueAt = System.nanoTime() + OUTAGE_NANOS;
            return null;
        }
    }
}
