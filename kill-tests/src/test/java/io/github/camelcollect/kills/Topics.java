package io.github.camelcollect.kills;

import io.github.camelcollect.kills.Workload.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** Two Kafka topics of two partitions each, which one consumer group reads. */
final class Topics implements Source, AutoCloseable {
    private static final int PARTITIONS = 2;

    /** The broker's shortest session. With the default, the partitions of a killed node stand still for 45 s. */
    private static final String SHORT_SESSION = "&sessionTimeoutMs=6000&heartbeatIntervalMs=1000";

    private final String name = UUID.randomUUID().toString();
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private final String broker;
    private final Admin admin;
    private final KafkaProducer<String, String> producer;

    Topics(String broker) throws Exception {
        this.broker = broker;
        Map<String, Object> settings = Map.of("bootstrap.servers", broker);
        admin = Admin.create(settings);
        producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        for (String wire : Workload.WIRES) {
            admin.createTopics(List.of(new NewTopic(topic(wire), PARTITIONS, (short) 1)))
                    .all()
                    .get();
            for (int partition = 0; partition < PARTITIONS; partition++) {
                starts.put(new TopicPartition(topic(wire), partition), new OffsetAndMetadata(0));
            }
        }
        // By default a group with no offsets skips the records that were written before it joined.
        admin.alterConsumerGroupOffsets(name, starts).all().get();
    }

    @Override
    public String uri() {
        return "kafka:" + topic("WIRE") + "?brokers=" + broker + "&groupId=" + name + SHORT_SESSION;
    }

    @Override
    public boolean isBroker() {
        return true;
    }

    @Override
    public void offer(List<Message> messages) throws Exception {
        var sends = messages.stream()
                .map(message ->
                        producer.send(new ProducerRecord<>(topic(message.wire()), message.key(), message.body())))
                .toList();
        for (var send : sends) {
            RecordMetadata written = send.get();
            ends.put(new TopicPartition(written.topic(), written.partition()), written.offset() + 1);
        }
    }

    @Override
    public boolean isDrained() throws Exception {
        Map<TopicPartition, OffsetAndMetadata> committed = admin.listConsumerGroupOffsets(name)
                .partitionsToOffsetAndMetadata()
                .get();
        return ends.entrySet().stream()
                .allMatch(end -> committed.get(end.getKey()).offset() == end.getValue());
    }

    @Override
    public void close() {
        producer.close();
        admin.close();
    }

    private String topic(String wire) {
        return name + "-" + wire;
    }
}
