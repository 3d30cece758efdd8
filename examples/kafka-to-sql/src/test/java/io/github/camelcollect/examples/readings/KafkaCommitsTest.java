package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.examples.broker.Broker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualAsyncCommitFactory;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real broker is told, by a consumer of single records and by one of batches. A record's first letter is its key. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class KafkaCommitsTest {
    private static Broker broker;
    private static Admin admin;
    private static KafkaProducer<String, String> producer;

    private final boolean batching;
    private final String topic = UUID.randomUUID().toString();
    private final List<Object> sets = new CopyOnWriteArrayList<>();
    private final AtomicBoolean down = new AtomicBoolean();
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicInteger routed = new AtomicInteger();
    private final CamelContext camel = new DefaultCamelContext();

    KafkaCommitsTest(boolean batching) {
        this.batching = batching;
    }

    @BeforeAll
    static void startBroker(@TempDir Path folder) throws IOException {
        broker = new Broker(folder);
        admin = Admin.create(client());
        producer = new KafkaProducer<>(client(), new StringSerializer(), new StringSerializer());
    }

    @AfterAll
    static void stopBroker() {
        producer.close();
        admin.close();
        broker.close();
    }

    @AfterEach
    void stop() {
        camel.stop();
    }

    private static Map<String, Object> client() {
        return Map.of("bootstrap.servers", broker.address);
    }

    private void createTopic() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }

    private RouteDefinition records(RouteBuilder r, String options) throws Exception {
        createTopic();
        camel.getRegistry().bind("async", new DefaultKafkaManualAsyncCommitFactory());
        return r.from("kafka:" + topic + "?brokers=" + broker.address + "&groupId=" + topic
                        + "&groupInstanceId=a&autoOffsetReset=earliest&pollTimeoutMs=50"
                        + "&maxPollRecords=500&heartbeatIntervalMs=100&allowManualCommit=true&kafkaManualCommitFactory=#async&batching="
                        + batching + options)
                .routeId("kafka");
    }

    private void start(String options) throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, options)
                    .process(exchange ->
                            routed.addAndGet(exchange.getMessage().getBody() instanceof List<?> list ? list.size() : 1))
                    .to(batching ? "collect:x?each=body" : "collect:x")
                    // A commit of the route's own must not get ahead of the sets either.
                    .process(exchange -> exchange.getMessage()
                            .getHeader("CamelKafkaManualCommit", KafkaManualCommit.class)
                            .commit());
            r.from("collect:x?mode=count&count=2&correlate=${body.substring(0,1)}")
                    .process(exchange -> {
                        if (down.get()
                                && exchange.getMessage().getBody(List.class).contains("b1")) {
                            failures.incrementAndGet();
                            throw new IllegalStateException("the database is down");
                        }
                        sets.add(exchange.getMessage().getBody());
                    });
        });
        camel.start();
    }

    private void publish(String... values) throws Exception {
        for (String value : values) {
            producer.send(new ProducerRecord<>(topic, value)).get();
        }
    }

    private long committed() throws Exception {
        OffsetAndMetadata offset = admin.listConsumerGroupOffsets(topic)
                .partitionsToOffsetAndMetadata()
                .get()
                .get(new TopicPartition(topic, 0));
        return offset == null ? 0 : offset.offset();
    }

    private void assertCommitted(long offset) {
        await().atMost(Duration.ofSeconds(30))
                .during(Duration.ofMillis(300))
                .until(this::committed, known -> known == offset);
    }

    @Test
    void aPartitionIsCommittedUpToItsFirstRecordThatIsNotSafe() throws Exception {
        start("");

        publish("a0", "a1", "b2", "c3", "c4", "d5");
        await().atMost(Duration.ofSeconds(30)).until(() -> sets.size() == 2);
        assertCommitted(2);
        publish("b6");
        assertCommitted(5);

        camel.stop();
        assertThat(sets).last().isEqualTo(List.of("d5"));
        assertThat(committed()).isEqualTo(7);
    }

    @Test
    void theRecordsOfASetThatFailsAreReadAgainAndNoOthers() throws Exception {
        down.set(true);
        start("");

        publish("a0", "b1", "a2", "b3", "c4", "c5");
        await().atMost(Duration.ofSeconds(30)).until(() -> failures.get() >= 2);
        assertCommitted(1);
        down.set(false);

        assertCommitted(6);
        assertThat(sets).containsExactlyInAnyOrder(List.of("a0", "a2"), List.of("b1", "b3"), List.of("c4", "c5"));
    }

    @Test
    void aRebalanceOrARestartCommitsNothingThatIsHeldAndRepeatsNothing() throws Exception {
        start("");
        publish("a0", "a1", "b2", "c3", "c4");
        await().atMost(Duration.ofSeconds(30)).until(() -> sets.size() == 2);

        // The one partition stays with the first instance id, once it has been revoked and assigned again.
        Map<String, Object> member = Map.of(
                "bootstrap.servers",
                broker.address,
                "group.id",
                topic,
                "group.instance.id",
                "z",
                "enable.auto.commit",
                false);
        try (KafkaConsumer<String, String> other =
                new KafkaConsumer<>(member, new StringDeserializer(), new StringDeserializer())) {
            other.subscribe(List.of(topic));
            await().pollInSameThread()
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> other.poll(Duration.ofMillis(50)).isEmpty()
                            && other.groupMetadata().generationId() > 0);
            assertCommitted(2);
            camel.getRouteController().stopRoute("kafka");
            camel.getRouteController().startRoute("kafka");
            publish("b5");
            assertCommitted(6);
        }

        assertThat(sets).containsExactlyInAnyOrder(List.of("a0", "a1"), List.of("c3", "c4"), List.of("b2", "b5"));
        assertThat(routed).hasValue(6);
    }

    @Test
    void aTopicThatIsMadeAnewIsReadFromItsStart() throws Exception {
        start("");
        publish("a0", "b1");
        await().atMost(Duration.ofSeconds(30)).until(() -> routed.get() == 2);
        camel.getRouteController().stopRoute("kafka");

        admin.deleteTopics(List.of(topic)).all().get();
        await().ignoreExceptions().untilAsserted(this::createTopic);
        publish("a2", "b3", "c4", "c5");
        camel.getRouteController().startRoute("kafka");

        assertCommitted(4);
        assertThat(sets).containsExactlyInAnyOrder(List.of("a0", "a2"), List.of("b1", "b3"), List.of("c4", "c5"));
    }

    @Test
    void aRecordThatIsRefusedIsNotCommitted() throws Exception {
        start("&breakOnFirstError=" + batching);
        publish("a0", "a1");
        assertCommitted(2);

        publish("");

        await().atMost(Duration.ofSeconds(30)).until(() -> routed.get() >= 4);
        assertCommitted(2);
    }

    @Test
    void aRecordThatAFullQueueRefusesIsReadAgain() throws Exception {
        camel.getRegistry().bind("fullOnce", new ArrayBlockingQueue<Exchange>(10) {
            @Override
            public boolean add(Exchange exchange) {
                failOnce();
                return super.add(exchange);
            }
        });
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "").to("seda:a?queue=#fullOnce&pollTimeout=10");
            r.from("seda:a?queue=#fullOnce&pollTimeout=10").to(send());
            r.from("collect:x?mode=count&count=1").process(this::take);
        });
        assertDeliveredOnce();
    }

    @Test
    void aRecordThatIsMarkedForRollbackIsReadAgain() throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "")
                    .filter(exchange -> failures.getAndIncrement() == 0)
                    .markRollbackOnly()
                    .end()
                    .to(send());
            r.from("collect:x?mode=count&count=1").process(this::take);
        });
        assertDeliveredOnce();
    }

    @Test
    void aRecordThatIsReadAgainIsNoDuplicateWhateverBecameOfItsAuditCopy() throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "")
                    .idempotentConsumer(r.constant("id"), new MemoryIdempotentRepository())
                    .to("seda:audit")
                    .to(send());
            r.from("seda:audit?pollTimeout=10").stop();
            r.from("collect:x?mode=mixed&count=2&window=100")
                    .process(exchange -> failOnce())
                    .process(this::take);
        });
        assertDeliveredOnce();
    }

    @Test
    void aRecordThatIsReadAgainIsNotLate() throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "").to(send());
            r.from(
                            "collect:x?mode=auto&correlate=body&partCount=${body.substring(1)}&discardUri=log:late&combine=first")
                    .process(exchange -> failOnce())
                    .to("collect:y");
            r.from("collect:y?mode=mixed&count=2&window=10")
                    .filter(exchange -> !down.getAndSet(true))
                    .throwException(new IllegalStateException("down further on"))
                    .end()
                    .process(this::take);
        });
        assertDeliveredOnce();
    }

    @Test
    void aRecordIsReadAgainIfTheQueueOfItsDiscardFails() throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "").to(send());
            r.from("collect:x?mode=count&count=1&bisect=true&discardUri=seda:bad")
                    .throwException(new IllegalStateException("a bad row"));
            r.from("seda:bad?pollTimeout=10").process(exchange -> failOnce()).process(this::take);
        });
        assertDeliveredOnce();
    }

    private String send() {
        return batching ? "collect:x?each=body" : "collect:x";
    }

    private void failOnce() {
        if (failures.getAndIncrement() == 0) {
            throw new IllegalStateException("the first time");
        }
    }

    private void take(Exchange set) {
        sets.add(set.getMessage().getBody());
    }

    private void assertDeliveredOnce() throws Exception {
        camel.start();
        publish("a1");
        assertCommitted(1);
        assertThat(sets).containsExactly(List.of("a1"));
    }
}
