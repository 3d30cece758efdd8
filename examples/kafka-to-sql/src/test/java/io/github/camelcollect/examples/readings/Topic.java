package io.github.camelcollect.examples.readings;

import static org.awaitility.Awaitility.await;

import io.github.camelcollect.examples.broker.Broker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic of one test, and the group of the same name. All are on one broker, which lasts as long as the JVM. */
final class Topic {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));
    static final String BROKER = startBroker();

    private static final Map<String, Object> CLIENT = Map.of("bootstrap.servers", BROKER);
    private static final Admin ADMIN = Admin.create(CLIENT);
    private static final KafkaProducer<String, String> PRODUCER =
            new KafkaProducer<>(CLIENT, new StringSerializer(), new StringSerializer());

    final String name = UUID.randomUUID().toString();

    private static String startBroker() {
        try {
            return new Broker(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "broker")).address;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A consumer that is quick to notice things, and leaves the options for commits as they are. */
    String uri(String options) {
        return "kafka:" + name + "?brokers=" + BROKER + "&groupId=" + name
                + "&autoOffsetReset=earliest&maxPollRecords=500&pollTimeoutMs=100&heartbeatIntervalMs=300" + options;
    }

    void create(int partitions) throws Exception {
        ADMIN.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
    }

    /** The shared producer may have the broker make the topic first, so only the empty log is waited for. */
    void makeAnew() throws Exception {
        ADMIN.deleteTopics(List.of(name)).all().get();
        ADMIN.createTopics(List.of(new NewTopic(name, 1, (short) 1)));
        await().atMost(PATIENCE).ignoreExceptions().until(() -> end() == 0);
    }

    private long end() throws Exception {
        TopicPartition first = new TopicPartition(name, 0);
        return ADMIN.listOffsets(Map.of(first, OffsetSpec.latest()))
                .partitionResult(first)
                .get()
                .offset();
    }

    void publish(String... values) throws Exception {
        publishTo(0, values);
    }

    void publishTo(int partition, String... values) throws Exception {
        for (String value : values) {
            PRODUCER.send(new ProducerRecord<>(name, partition, null, value)).get();
        }
    }

    void publishAt(long timestamp, int partition, String value) throws Exception {
        PRODUCER.send(new ProducerRecord<>(name, partition, timestamp, null, value))
                .get();
    }

    void rewind() throws Exception {
        ADMIN.alterConsumerGroupOffsets(name, Map.of(new TopicPartition(name, 0), new OffsetAndMetadata(0)))
                .all()
                .get();
    }

    /** The sum over the partitions. */
    long committed() throws Exception {
        return ADMIN.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    void assertCommitted(long offset) {
        await().atMost(PATIENCE).during(Duration.ofMillis(300)).until(this::committed, known -> known == offset);
    }
}
