package io.github.camelcollect.internal.source;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Measures how long the records of one Kafka client wait to be routed. Their timestamps would not tell, as producers set those.
 *
 * <p>Say that at 10:00:00 a partition ends at offset 500, which the route passes at 10:00:07. All that was there at 10:00:00 has then
 * been routed. But the client knows the end only from its last fetch, which may be old. So that time counts once the next end, which
 * was fetched after it, has been passed too.
 */
final class ClientLag {
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Consumer<?, ?> client;
    private @Nullable Ends passed;
    private @Nullable Ends next;
    private volatile @Nullable Ends confirmed;

    private record Ends(Map<TopicPartition, Long> offsets, long nanoTime) {}

    ClientLag(Consumer<?, ?> client) {
        this.client = client;
    }

    long micros() {
        Ends known = confirmed;
        return known == null ? TopicLags.UNKNOWN : TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - known.nanoTime);
    }

    /** The client has other partitions, or has gone back in one. */
    void forget() {
        passed = null;
        next = null;
        confirmed = null;
    }

    /** @param isWaiting whether a partition has a record before an offset that has been fetched and has yet to be routed */
    void measure(BiPredicate<TopicPartition, Long> isWaiting) {
        Ends ends = next;
        if (ends != null
                && System.nanoTime() - ends.nanoTime >= INTERVAL_NANOS
                && ends.offsets.entrySet().stream()
                        .allMatch(end -> client.currentLag(end.getKey()).isPresent()
                                && client.position(end.getKey()) >= end.getValue()
                                && !isWaiting.test(end.getKey(), end.getValue()))) {
            confirmed = passed;
            passed = ends;
            next = null;
        }
        // A paused partition is not fetched, so its end is not known.
        if (next == null && client.paused().isEmpty()) {
            next = currentEnds();
        }
    }

    private @Nullable Ends currentEnds() {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (TopicPartition partition : client.assignment()) {
            OptionalLong lag = client.currentLag(partition);
            if (lag.isEmpty()) {
                return null;
            }
            offsets.put(partition, client.position(partition) + lag.getAsLong());
        }
        return new Ends(offsets, System.nanoTime());
    }
}
