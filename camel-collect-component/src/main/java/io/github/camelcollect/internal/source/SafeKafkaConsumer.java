package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.message.ErrorInfo;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.spi.StateRepository;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between Camel and a Kafka client, and makes all its commits.
 *
 * <p>Calling a record's {@code KafkaManualCommit} late would not do. Camel notes each record's offset as soon as its
 * exchange returns, and commits that when a partition is revoked; 4.18 also after each poll, and never on an idle topic.
 * So Camel's commits are ignored here, and each poll commits what {@link PartitionOffsets} says is safe and goes back for
 * what has failed. All of this runs on the thread that polls, as the client demands.
 */
final class SafeKafkaConsumer implements InvocationHandler {
    private static final Logger LOG = LoggerFactory.getLogger(SafeKafkaConsumer.class);

    /** The time between commits. One for each poll would keep the broker busy, and an idle poll must not put one off. */
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Consumer<Object, Object> client;
    private final KafkaConfiguration configuration;
    private final Map<TopicPartition, PartitionOffsets> offsets;
    private final Map<TopicPartition, Long> sent = new HashMap<>();
    private final Map<TopicPartition, Retry> retries = new HashMap<>();

    /** Those that wait for a retry, unless Camel has paused them as well. */
    private final Set<TopicPartition> pausedHere = new HashSet<>();

    private Set<TopicPartition> assigned = Set.of();
    private long committedAt = System.nanoTime();

    /** The latest going back to an offset, which is still to come if it is {@code waiting}. */
    private record Retry(long offset, long pause, long dueAt, boolean waiting) {}

    private SafeKafkaConsumer(
            Consumer<Object, Object> client,
            KafkaConfiguration configuration,
            Map<TopicPartition, PartitionOffsets> offsets) {
        this.client = client;
        this.configuration = configuration;
        this.offsets = offsets;
    }

    /** A proxy, since the interface differs between the versions of the client. */
    static Consumer<?, ?> around(
            Consumer<Object, Object> client,
            KafkaConfiguration configuration,
            Map<TopicPartition, PartitionOffsets> offsets) {
        return (Consumer<?, ?>) Proxy.newProxyInstance(
                Consumer.class.getClassLoader(),
                new Class<?>[] {Consumer.class},
                new SafeKafkaConsumer(client, configuration, offsets));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        Object[] given = arguments == null ? new Object[0] : arguments;
        switch (method.getName()) {
            case "poll" -> {
                try {
                    return poll((Duration) given[0]);
                } catch (RuntimeException e) {
                    // Camel drops the batch that it was gathering.
                    assigned.stream()
                            .map(offsets::get)
                            .filter(Objects::nonNull)
                            .forEach(PartitionOffsets::failUnrouted);
                    throw e;
                }
            }
            case "commitSync", "commitAsync" -> {
                return null;
            }
            case "subscribe" -> {
                if (given[given.length - 1] instanceof ConsumerRebalanceListener camels) {
                    given[given.length - 1] = new Rebalances(camels);
                }
            }
            case "pause" -> ((Collection<?>) given[0]).forEach(pausedHere::remove);
            default -> {}
        }
        try {
            return method.invoke(client, given);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private ConsumerRecords<Object, Object> poll(Duration timeout) {
        long start = System.nanoTime();
        while (true) {
            assigned = client.assignment();
            assigned.forEach(this::steer);
            commitIfDue();
            long left = timeout.toNanos() - (System.nanoTime() - start);
            ConsumerRecords<Object, Object> records =
                    wanted(client.poll(Duration.ofNanos(Math.max(0, Math.min(left, SLICE_NANOS)))));
            if (!records.isEmpty() || left <= SLICE_NANOS) {
                return records;
            }
        }
    }

    private void commitIfDue() {
        Map<TopicPartition, OffsetAndMetadata> safe =
                System.nanoTime() - committedAt < SLICE_NANOS ? Map.of() : uncommitted(assigned);
        if (!safe.isEmpty()) {
            committedAt = System.nanoTime();
            client.commitAsync(safe, (done, failure) -> committed(safe, failure));
        }
    }

    @SuppressWarnings("deprecation") // The other constructor came with the client's version 4.
    private ConsumerRecords<Object, Object> wanted(ConsumerRecords<Object, Object> polled) {
        Map<TopicPartition, List<ConsumerRecord<Object, Object>>> wanted = new LinkedHashMap<>();
        for (TopicPartition partition : polled.partitions()) {
            List<ConsumerRecord<Object, Object>> records = polled.records(partition);
            ConsumerRecord<Object, Object> first = records.get(0);
            offsets.computeIfPresent(
                    partition, (unused, old) -> old.isOfAnotherLog(first.offset(), first.timestamp()) ? null : old);
            PartitionOffsets known = offsetsAt(partition, first.offset());
            for (ConsumerRecord<Object, Object> record : records) {
                if (known.polled(record.offset(), record.timestamp())) {
                    wanted.computeIfAbsent(partition, unused -> new ArrayList<>(records.size()))
                            .add(record);
                }
            }
        }
        return new ConsumerRecords<>(wanted);
    }

    private PartitionOffsets offsetsAt(TopicPartition partition, long offset) {
        return offsets.compute(
                partition,
                (unused, known) -> known == null || known.isReplay(offset) ? new PartitionOffsets(offset) : known);
    }

    /** Moves on past the records that are known, or after a pause back to the first that failed. */
    private void steer(TopicPartition partition) {
        PartitionOffsets known = offsets.get(partition);
        if (known == null) {
            return;
        }
        if (!configuration.isBatching()) {
            // With batching, Camel keeps records from one poll to the next.
            known.failUnrouted();
        }
        long wanted = known.wanted();
        Retry retry = retries.get(partition);
        boolean waiting = retry != null && retry.waiting();
        if (wanted < known.position() && !waiting) {
            pause(partition, wanted, retry, known.takeFailure());
        } else if ((retry != null && waiting) ? System.nanoTime() - retry.dueAt() >= 0 : wanted > known.position()) {
            client.seek(partition, wanted);
            known.movedTo(wanted);
            retries.computeIfPresent(
                    partition, (unused, due) -> new Retry(due.offset(), due.pause(), due.dueAt(), false));
            if (pausedHere.remove(partition)) {
                client.resume(Set.of(partition));
            }
        }
    }

    private void pause(TopicPartition partition, long offset, @Nullable Retry last, @Nullable Exception failure) {
        long pause = last != null && last.offset() == offset
                ? Math.min(2 * last.pause(), LONGEST_PAUSE_NANOS)
                : FIRST_PAUSE_NANOS;
        retries.put(partition, new Retry(offset, pause, System.nanoTime() + pause, true));
        if (!client.paused().contains(partition)) {
            client.pause(Set.of(partition));
            pausedHere.add(partition);
        }
        if (failure != null) {
            LOG.warn(
                    "Kafka partition {} is not committed past offset {}, which is read again in {} ms: {}. To go past a record that always fails,"
                            + " handle its error, or set bisect=true and a discardUri on the collector.",
                    partition,
                    offset,
                    TimeUnit.NANOSECONDS.toMillis(pause),
                    LogText.printable(ErrorInfo.textOf(failure), 300));
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> uncommitted(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> safe = new HashMap<>();
        for (TopicPartition partition : partitions) {
            PartitionOffsets known = offsets.get(partition);
            Long offset = known == null ? null : known.safe();
            if (offset != null && !offset.equals(sent.put(partition, offset))) {
                safe.put(partition, new OffsetAndMetadata(offset));
            }
        }
        return safe;
    }

    private void committed(Map<TopicPartition, OffsetAndMetadata> commit, @Nullable Exception failure) {
        if (failure != null) {
            LOG.debug("The commit of {} failed, and is tried again", commit, failure);
            commit.keySet().forEach(sent::remove);
            return;
        }
        StateRepository<String, String> repository = configuration.getOffsetRepository();
        commit.forEach((partition, next) -> {
            Objects.requireNonNull(offsets.get(partition)).committed(next.offset());
            if (repository != null && next.offset() > 0) {
                repository.setState(partition.topic() + "/" + partition.partition(), Long.toString(next.offset() - 1));
            }
        });
    }

    /** The client also revokes its partitions when it stops. */
    private final class Rebalances implements ConsumerRebalanceListener {
        private final ConsumerRebalanceListener camels;

        Rebalances(ConsumerRebalanceListener camels) {
            this.camels = camels;
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            partitions.forEach(sent::remove);
            Map<TopicPartition, OffsetAndMetadata> safe = uncommitted(partitions);
            try {
                client.commitSync(safe, Duration.ofMillis(configuration.getCommitTimeoutMs()));
                committed(safe, null);
            } catch (KafkaException e) {
                LOG.warn(
                        "The last commit of {} failed, so some of their records will be read again: {}",
                        partitions,
                        e.toString());
            }
            onPartitionsLost(partitions);
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            partitions.forEach(sent::remove);
            partitions.forEach(retries::remove);
            partitions.forEach(pausedHere::remove);
            camels.onPartitionsRevoked(partitions);
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            camels.onPartitionsAssigned(partitions);
            for (TopicPartition partition : partitions) {
                if (offsets.containsKey(partition)) {
                    long position = client.position(partition);
                    offsetsAt(partition, position).assignedAt(position);
                }
            }
        }
    }
}
