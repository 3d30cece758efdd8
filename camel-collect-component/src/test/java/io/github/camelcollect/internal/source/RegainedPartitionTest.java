package io.github.camelcollect.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.source.partition.PartitionOffsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** A broker cannot be made to fetch within the poll in which it gives a partition back, so this uses Kafka's own mock. */
class RegainedPartitionTest {
    private static final TopicPartition PARTITION = new TopicPartition("orders", 0);

    private final MockConsumer<Object, Object> client = new MockConsumer<>(OffsetResetStrategy.EARLIEST);
    private final Map<TopicPartition, PartitionOffsets> known = new HashMap<>();

    @Test
    void recordsThatBecameSafeDuringARebalanceAreNotTakenForARewind() {
        Consumer<?, ?> camels = new SafeKafkaConsumer(
                        client,
                        new KafkaConfiguration(),
                        known,
                        new SourceBacklog(List::of),
                        () -> new TopicLags().new Feed(),
                        () -> {})
                .asClient();
        camels.subscribe(List.of("orders"), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}

            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
        });
        client.updateBeginningOffsets(Map.of(PARTITION, 0L));
        client.schedulePollTask(() -> assignWith(3));
        assertThat(camels.poll(Duration.ZERO).count()).isEqualTo(3);
        PartitionOffsets offsets = known.get(PARTITION);
        LongStream.range(0, 3).forEach(offsets::enter);

        client.rebalance(List.of());
        LongStream.range(0, 3).forEach(offset -> offsets.finish(offset, null));
        client.schedulePollTask(() -> assignWith(4));

        assertThat(camels.poll(Duration.ZERO))
                .extracting(ConsumerRecord::offset)
                .containsExactly(3L);
        assertThat(known.get(PARTITION)).isSameAs(offsets);
    }

    private void assignWith(int records) {
        client.rebalance(List.of(PARTITION));
        LongStream.range(0, records)
                .forEach(offset -> client.addRecord(new ConsumerRecord<>("orders", 0, offset, "key", "value")));
    }
}
