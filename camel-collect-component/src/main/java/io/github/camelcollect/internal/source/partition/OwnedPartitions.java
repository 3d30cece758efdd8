package io.github.camelcollect.internal.source.partition;

import io.github.camelcollect.internal.camel.KafkaOffsetRepository;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The partitions of one Kafka client: what it reads back from the broker when it is given one, and what it commits.
 *
 * <p>An offset names a record only within one log: offset 7 is another record once the topic has been made anew, and is meant
 * to count again once the group has been rewound. So each commit has a token as its metadata, from which the log's id is made.
 * The broker drops the token with the topic, and a tool that rewinds the group writes none. The next node then makes a new one.
 */
public final class OwnedPartitions {
    private static final Logger LOG = LoggerFactory.getLogger(OwnedPartitions.class);
    private static final String TOKEN_PREFIX = "camel-collect:";

    /** Those that the client has, once the broker has their tokens. */
    public final Map<TopicPartition, PartitionOffsets> open = new HashMap<>();

    private final Consumer<?, ?> client;
    private final KafkaConfiguration configuration;
    private final Duration timeout;

    /** Those of all the endpoint's clients, past and present. */
    private final Map<TopicPartition, PartitionOffsets> known;

    /** The partitions that have turned out to be of another log than their tokens say. */
    private final Set<TopicPartition> begunAnew = new HashSet<>();

    private final Map<TopicPartition, Long> sent = new HashMap<>();

    public OwnedPartitions(
            Consumer<?, ?> client, KafkaConfiguration configuration, Map<TopicPartition, PartitionOffsets> known) {
        this.client = client;
        this.configuration = configuration;
        this.known = known;
        timeout = Duration.ofMillis(configuration.getCommitTimeoutMs());
    }

    /** Takes on the partitions that the client has been given, and says whether it took any. If the broker is not ready, the next poll tries again. */
    public boolean openAssigned() {
        Set<TopicPartition> given = new HashSet<>(client.assignment());
        given.removeAll(open.keySet());
        if (given.isEmpty()) {
            return false;
        }
        Map<TopicPartition, PartitionOffsets> opened = new HashMap<>();
        try {
            Map<TopicPartition, OffsetAndMetadata> commits = client.committed(given, timeout);
            given.forEach(partition -> opened.put(partition, offsetsOf(partition, commits.get(partition))));
            // The token must be on the broker before a record is stored under it. This also fixes where a group begins.
            commitNow(opened);
        } catch (RetriableException | RebalanceInProgressException | CommitFailedException e) {
            LOG.debug("The first commit of {} failed, and is tried again", given, e);
            return false;
        }
        open.putAll(opened);
        opened.forEach((partition, offsets) -> {
            PartitionOffsets old = known.put(partition, offsets);
            if (old != null && old != offsets) {
                old.log.confirm(Long.MAX_VALUE);
            }
        });
        begunAnew.removeAll(given);
        return true;
    }

    /** Has the partition opened again, with a new token. */
    public void beginAnew(TopicPartition partition) {
        if (open.remove(partition) != null) {
            begunAnew.add(partition);
        }
    }

    /** Commits what has become safe, without waiting. Returns whether there was any. */
    public boolean commitSoon() {
        Map<TopicPartition, PartitionOffsets> moved = new HashMap<>(open);
        moved.entrySet()
                .removeIf(each ->
                        Objects.equals(sent.get(each.getKey()), each.getValue().safe()));
        if (moved.isEmpty()) {
            return false;
        }
        Map<TopicPartition, OffsetAndMetadata> commit = prepare(moved);
        commit.forEach((partition, next) -> sent.put(partition, next.offset()));
        client.commitAsync(commit, (unused, failure) -> {
            if (failure == null) {
                confirm(moved, commit);
            } else {
                LOG.debug("The commit of {} failed, and is tried again", commit, failure);
                sent.clear();
            }
        });
        return true;
    }

    public void commitBeforeLeaving(Collection<TopicPartition> partitions) {
        Map<TopicPartition, PartitionOffsets> leaving = new HashMap<>(open);
        leaving.keySet().retainAll(partitions);
        try {
            commitNow(leaving);
        } catch (KafkaException e) {
            LOG.warn(
                    "The last commit of {} failed, so some of their records will be read again: {}",
                    partitions,
                    e.toString());
        }
    }

    /** The offsets with which a partition goes on: the known ones, if they are of the same log. */
    private PartitionOffsets offsetsOf(TopicPartition partition, @Nullable OffsetAndMetadata last) {
        long position = client.position(partition, timeout);
        PartitionOffsets offsets = known.get(partition);
        boolean anew = begunAnew.contains(partition) || (offsets != null && offsets.isReplay(position));
        String token = !anew && last != null && last.metadata().startsWith(TOKEN_PREFIX) && position >= last.offset()
                ? last.metadata()
                : TOKEN_PREFIX + UUID.randomUUID();
        if (offsets == null || !offsets.token.equals(token)) {
            // A token may be copied with the offsets, to another group or partition.
            String name = token + "/" + partition + "/" + configuration.getGroupId();
            UUID id = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
            offsets = new PartitionOffsets(token, new ReplayLog(id.toString()));
        }
        offsets.assignedAt(position);
        if (offsets.wanted() > position) {
            // This node has had these records. Once they are committed, reading them would look like a rewind.
            client.seek(partition, offsets.wanted());
            offsets.movedTo(offsets.wanted());
        }
        return offsets;
    }

    private void commitNow(Map<TopicPartition, PartitionOffsets> partitions) {
        sent.clear();
        Map<TopicPartition, OffsetAndMetadata> commit = prepare(partitions);
        client.commitSync(commit, timeout);
        confirm(partitions, commit);
    }

    private Map<TopicPartition, OffsetAndMetadata> prepare(Map<TopicPartition, PartitionOffsets> partitions) {
        Map<TopicPartition, OffsetAndMetadata> commit = new HashMap<>();
        partitions.forEach((partition, offsets) -> {
            long safe = offsets.safe();
            commit.put(partition, new OffsetAndMetadata(safe, offsets.token));
            // The repository goes first. If it were behind the broker after a crash, the group would seem rewound.
            if (configuration.getOffsetRepository() instanceof KafkaOffsetRepository repository) {
                repository.commit(partition, safe);
            }
        });
        return commit;
    }

    private static void confirm(
            Map<TopicPartition, PartitionOffsets> partitions, Map<TopicPartition, OffsetAndMetadata> commit) {
        commit.forEach((partition, next) ->
                Objects.requireNonNull(partitions.get(partition)).committed(next.offset()));
    }
}
