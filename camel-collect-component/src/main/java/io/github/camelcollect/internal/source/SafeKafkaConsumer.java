package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.source.partition.OwnedPartitions;
import io.github.camelcollect.internal.source.partition.PartitionMerge;
import io.github.camelcollect.internal.source.partition.PartitionOffsets;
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
import java.util.function.Supplier;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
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

    final ClientLag lag;

    private final Consumer<Object, Object> client;
    private final boolean batching;
    private final OwnedPartitions owned;
    private final SourceBacklog backlog;
    private final Supplier<TopicLags.Feed> feed;
    private final PartitionMerge merge;
    private final Runnable onClose;

    private final Map<TopicPartition, Retry> retries = new HashMap<>();

    /** Those that wait for a retry, unless Camel has paused them as well. */
    private final Set<TopicPartition> pausedHere = new HashSet<>();

    /** What the last poll threw, which Camel's {@code pollOnError} deals with before the next. */
    private @Nullable RuntimeException pollFailure;

    /** False until the group has given out its partitions, which after a crash takes a session timeout. */
    private boolean joined;

    private long committedAt = System.nanoTime();
    private long polledAt = System.nanoTime();

    /** The latest going back to an offset, which is still to come if it is {@code waiting}. */
    private record Retry(long offset, long pause, long dueAt, boolean waiting) {}

    SafeKafkaConsumer(
            Consumer<Object, Object> client,
            KafkaConfiguration configuration,
            Map<TopicPartition, PartitionOffsets> known,
            SourceBacklog backlog,
            Supplier<TopicLags.Feed> feed,
            Runnable onClose) {
        this.feed = feed;
        this.backlog = backlog;
        this.client = client;
        this.onClose = onClose;
        batching = configuration.isBatching();
        lag = new ClientLag(client, Duration.ofMillis(configuration.getFetchWaitMaxMs()));
        merge = new PartitionMerge(client, () -> feed.get().awaitsStickyWire());
        owned = new OwnedPartitions(client, configuration, known);
    }

    /** A proxy, since the interface differs between the versions of the client. */
    Consumer<?, ?> asClient() {
        return (Consumer<?, ?>)
                Proxy.newProxyInstance(Consumer.class.getClassLoader(), new Class<?>[] {Consumer.class}, this);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        Object[] given = arguments == null ? new Object[0] : arguments;
        switch (method.getName()) {
            case "poll" -> {
                return pollForCamel((Duration) given[0]);
            }
            case "commitSync", "commitAsync" -> {
                return null;
            }
            case "seek" -> {
                if (given[1] instanceof Long offset) {
                    seekForCamel((TopicPartition) given[0], offset);
                    return null;
                }
            }
            case "subscribe" -> {
                if (given[given.length - 1] instanceof ConsumerRebalanceListener camels) {
                    given[given.length - 1] = new Rebalances(camels);
                }
            }
            case "pause" -> {
                ((Collection<?>) given[0]).forEach(pausedHere::remove);
                merge.awaitPoll();
            }
            case "close" -> {
                onClose.run();
                backlog.note(() -> false);
            }
            default -> {}
        }
        try {
            return method.invoke(client, given);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private ConsumerRecords<Object, Object> pollForCamel(Duration timeout) {
        if (pollFailure != null) {
            pollFailure = null;
            // Camel has dropped the batch that it was gathering, and so gets those records once more.
            Map<TopicPartition, List<ConsumerRecord<Object, Object>>> dropped = new LinkedHashMap<>();
            owned.open.forEach((partition, offsets) -> dropped.put(partition, offsets.unrouted()));
            ConsumerRecords<Object, Object> again = recordsOf(dropped);
            if (!again.isEmpty()) {
                return again;
            }
        }
        try {
            return poll(timeout);
        } catch (RuntimeException e) {
            pollFailure = e;
            throw e;
        }
    }

    private void seekForCamel(TopicPartition partition, long offset) {
        PartitionOffsets offsets = owned.open.get(partition);
        if (pollFailure != null) {
            // Only the bad record is skipped. Camel 4.18 would also skip a good one in each other partition.
            if (pollFailure instanceof RecordDeserializationException bad && partition.equals(bad.topicPartition())) {
                skip(bad);
            }
            return;
        }
        seek(partition, offset);
        if (offsets != null && !offsets.isReplay(offset) && offset < offsets.position()) {
            // A route that is resumed goes back to the last commit, over records that are still held.
            offsets.movedTo(offset);
        }
    }

    private void seek(TopicPartition partition, long offset) {
        merge.forget(partition);
        client.seek(partition, offset);
    }

    private void skip(RecordDeserializationException bad) {
        seek(bad.topicPartition(), bad.offset() + 1);
        PartitionOffsets offsets = owned.open.get(bad.topicPartition());
        if (offsets != null) {
            offsets.pass(bad.offset());
        }
    }

    private ConsumerRecords<Object, Object> poll(Duration timeout) {
        long start = System.nanoTime();
        // The merge may give a record at a time, and there is no need to look after the partitions for each.
        if (!merge.isEmpty() && start - polledAt < SLICE_NANOS) {
            ConsumerRecords<Object, Object> records = wanted(merge.next());
            if (!records.isEmpty()) {
                return records;
            }
        }
        polledAt = start;
        while (true) {
            joined |= owned.openAssigned();
            owned.open.forEach(this::steer);
            if (joined && feed.get().feedsJoins()) {
                lag.measure(this::isWaiting);
            }
            boolean wasBehind = backlog.note(this::isBehind);
            if (System.nanoTime() - committedAt >= SLICE_NANOS && owned.commitSoon()) {
                committedAt = System.nanoTime();
            }
            long left = timeout.toNanos() - (System.nanoTime() - start);
            ConsumerRecords<Object, Object> records = pollOnce(Math.max(0, Math.min(left, SLICE_NANOS)));
            if (!records.isEmpty() && !wasBehind) {
                backlog.note(this::isBehind);
            }
            if (!records.isEmpty() || left <= SLICE_NANOS) {
                return records;
            }
        }
    }

    /** A backlog lasts until its last records have been routed, and so until the poll after them. */
    private boolean isBehind() {
        return !joined
                || !merge.isEmpty()
                || retries.values().stream().anyMatch(Retry::waiting)
                || client.assignment().stream()
                        .anyMatch(each -> client.currentLag(each).orElse(1) > 0);
    }

    private boolean isWaiting(TopicPartition partition, long before) {
        PartitionOffsets offsets = owned.open.get(partition);
        return offsets == null || offsets.isWaiting(before) || merge.holds(partition, before);
    }

    private ConsumerRecords<Object, Object> pollOnce(long nanos) {
        boolean merges = backlog.feedsWindows() || feed.get().feedsLookups() || !merge.isEmpty();
        Map<TopicPartition, List<ConsumerRecord<Object, Object>>> read = new LinkedHashMap<>();
        try {
            Duration timeout = Duration.ofNanos(nanos);
            ConsumerRecords<Object, Object> polled = merges ? merge.poll(timeout) : client.poll(timeout);
            for (TopicPartition partition : polled.partitions()) {
                if (isOfKnownLog(partition, polled.records(partition).get(0))) {
                    read.put(partition, polled.records(partition));
                }
            }
        } catch (RecordDeserializationException bad) {
            PartitionOffsets offsets = owned.open.get(bad.topicPartition());
            if (offsets == null || offsets.wants(bad.offset()) || offsets.isReplay(bad.offset())) {
                throw bad;
            }
            // Camel has dealt with this record, which lies among some that are read again.
            skip(bad);
        }
        if (merges) {
            merge.add(read);
        }
        return wanted(merges ? merge.next() : read);
    }

    private boolean isOfKnownLog(TopicPartition partition, ConsumerRecord<Object, Object> first) {
        PartitionOffsets offsets = owned.open.get(partition);
        if (offsets == null || offsets.isReplay(first.offset()) || offsets.isOfAnotherLog(first)) {
            // Its records must wait until the broker has the token of their log.
            owned.beginAnew(partition);
            lag.forget();
            seek(partition, first.offset());
            return false;
        }
        return true;
    }

    /** Leaves out the records that have been through the route before. */
    private ConsumerRecords<Object, Object> wanted(Map<TopicPartition, List<ConsumerRecord<Object, Object>>> read) {
        read.replaceAll((partition, records) -> {
            PartitionOffsets offsets = Objects.requireNonNull(owned.open.get(partition));
            List<ConsumerRecord<Object, Object>> wanted = new ArrayList<>(records.size());
            for (ConsumerRecord<Object, Object> record : records) {
                if (offsets.polled(record)) {
                    wanted.add(record);
                }
            }
            return wanted;
        });
        return recordsOf(read);
    }

    @SuppressWarnings("deprecation") // The other constructor came with the client's version 4.
    private static ConsumerRecords<Object, Object> recordsOf(
            Map<TopicPartition, List<ConsumerRecord<Object, Object>>> records) {
        records.values().removeIf(List::isEmpty);
        return new ConsumerRecords<>(records);
    }

    /** Moves on past the records that are known, or after a pause back to the first that failed. */
    private void steer(TopicPartition partition, PartitionOffsets offsets) {
        if (!batching) {
            // With batching, Camel keeps records from one poll to the next.
            offsets.dropUnrouted();
        }
        long wanted = offsets.wanted();
        Retry retry = retries.get(partition);
        boolean waiting = retry != null && retry.waiting();
        if (wanted < offsets.position() && !waiting) {
            pause(partition, wanted, retry, offsets.takeFailure());
        } else if ((retry != null && waiting) ? System.nanoTime() - retry.dueAt() >= 0 : wanted > offsets.position()) {
            seek(partition, wanted);
            offsets.movedTo(wanted);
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
        lag.forget();
        if (!client.paused().contains(partition)) {
            client.pause(Set.of(partition));
            pausedHere.add(partition);
        }
        if (failure != null) {
            LOG.warn(
                    "Kafka partition {} is not committed past offset {}, which is read again in {} ms: {}. The timeouts and lookups of a stored join wait for it."
                            + " To go past a record that always fails, handle the error, or give its batch bisect=true and a discardUri.",
                    partition,
                    offset,
                    TimeUnit.NANOSECONDS.toMillis(pause),
                    LogText.printable(ErrorInfo.textOf(failure), 300));
        }
    }

    /** The client also revokes its partitions when it stops. */
    private final class Rebalances implements ConsumerRebalanceListener {
        private final ConsumerRebalanceListener camels;

        Rebalances(ConsumerRebalanceListener camels) {
            this.camels = camels;
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            owned.commitBeforeLeaving(partitions);
            onPartitionsLost(partitions);
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            for (TopicPartition partition : partitions) {
                PartitionOffsets offsets = owned.open.remove(partition);
                if (offsets != null) {
                    offsets.dropUnrouted();
                }
                merge.forget(partition);
                retries.remove(partition);
                pausedHere.remove(partition);
            }
            joined = false;
            lag.forget();
            camels.onPartitionsRevoked(partitions);
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            joined = true;
            lag.forget();
            camels.onPartitionsAssigned(partitions);
            owned.openAssigned();
        }
    }
}
