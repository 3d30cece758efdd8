package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.apache.camel.support.processor.state.FileStateRepository;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real broker is told, by a consumer of single records and by one of batches. A record's first letter is its key. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class KafkaCommitsTest {
    private static final String MANUAL =
            "&allowManualCommit=true&kafkaManualCommitFactory=#class:org.apache.camel.component.kafka.consumer.";

    private final boolean batching;
    private final Topic topic = new Topic();
    private final List<Object> sets = new CopyOnWriteArrayList<>();
    private final AtomicBoolean down = new AtomicBoolean();
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicInteger routed = new AtomicInteger();
    private final CamelContext camel = new DefaultCamelContext();

    KafkaCommitsTest(boolean batching) {
        this.batching = batching;
    }

    @AfterEach
    void stop() {
        camel.stop();
    }

    private RouteDefinition records(RouteBuilder r, String options) throws Exception {
        topic.create(1);
        return r.from(topic.uri("&groupInstanceId=a&batching=" + batching + options))
                .routeId("kafka");
    }

    private void start(String options) throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, options)
                    .process(exchange ->
                            routed.addAndGet(exchange.getMessage().getBody() instanceof List<?> list ? list.size() : 1))
                    .to(batching ? "collect:x?each=body" : "collect:x")
                    // A commit of the route's own must not get ahead of the sets either.
                    .filter(r.header("CamelKafkaManualCommit").isNotNull())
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "&autoCommitEnable=false",
                "&partitionAssignor=org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
                "&allowManualCommit=true",
                MANUAL + "DefaultKafkaManualCommitFactory",
                MANUAL + "DefaultKafkaManualAsyncCommitFactory"
            })
    void aPartitionIsCommittedUpToItsFirstRecordThatIsNotSafe(String options) throws Exception {
        start("&autoCommitIntervalMs=10" + options);

        topic.publish("a0", "a1", "b2", "c3", "c4", "d5");
        await().atMost(Topic.PATIENCE).until(() -> sets.size() == 2);
        topic.assertCommitted(2);
        topic.publish("b6");
        topic.assertCommitted(5);

        camel.stop();
        assertThat(sets).last().isEqualTo(List.of("d5"));
        assertThat(topic.committed()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&allowManualCommit=true"})
    void anOffsetRepositoryGetsOnlyWhatIsSafe(String options, @TempDir Path folder) throws Exception {
        File file = folder.resolve("offsets").toFile();
        FileStateRepository repository = FileStateRepository.fileStateRepository(file);
        camel.getRegistry().bind("offsets", repository);
        start("&offsetRepository=#offsets" + options);

        topic.publish("a0", "a1", "b2", "c3", "c4");
        await().atMost(Topic.PATIENCE).until(() -> sets.size() == 2);
        topic.assertCommitted(2);
        camel.getRouteController().stopRoute("kafka");
        assertThat(file).content().isEqualToIgnoringWhitespace(topic.name + "/0=1");

        camel.getRouteController().startRoute("kafka");
        topic.publish("b5");
        topic.assertCommitted(6);
        assertThat(repository.getState(topic.name + "/0")).isEqualTo("5");
        assertThat(routed).hasValue(6);
    }

    @Test
    void aNewGroupThatBeginsAtTheEndCommitsThatAtOnce() throws Exception {
        topic.create(1);
        topic.publish("old", "older");
        RouteBuilder.addRoutes(camel, r -> {
            r.from("kafka:" + topic.name + "?brokers=" + Topic.BROKER + "&pollTimeoutMs=50&groupId=" + topic.name)
                    .to("collect:x");
            r.from("collect:x?mode=count&count=2").process(this::take);
        });
        camel.start();
        topic.assertCommitted(2);

        topic.publish("a", "b", "c");

        topic.assertCommitted(4);
        assertThat(sets).containsExactly(List.of("a", "b"));
    }

    @Test
    void aRouteThatIsResumedRepeatsNothing() throws Exception {
        start("");
        topic.publish("a0", "b1", "b2");
        await().atMost(Topic.PATIENCE).until(() -> sets.size() == 1);

        camel.getRouteController().suspendRoute("kafka");
        camel.getRouteController().resumeRoute("kafka");
        topic.publish("a3");

        topic.assertCommitted(4);
        assertThat(routed).hasValue(4);
    }

    @Test
    void theRecordsOfASetThatFailsAreReadAgainAndNoOthers() throws Exception {
        down.set(true);
        start("");

        topic.publish("a0", "b1", "a2", "b3", "c4", "c5");
        await().atMost(Topic.PATIENCE).until(() -> failures.get() >= 2);
        topic.assertCommitted(1);
        down.set(false);

        topic.assertCommitted(6);
        assertThat(sets).containsExactlyInAnyOrder(List.of("a0", "a2"), List.of("b1", "b3"), List.of("c4", "c5"));
    }

    @Test
    void aRebalanceOrARestartCommitsNothingThatIsHeldAndRepeatsNothing() throws Exception {
        start("");
        topic.publish("a0", "a1", "b2", "c3", "c4");
        await().atMost(Topic.PATIENCE).until(() -> sets.size() == 2);

        // The one partition stays with the first instance id, once it has been revoked and assigned again.
        Map<String, Object> member = Map.of(
                "bootstrap.servers",
                Topic.BROKER,
                "group.id",
                topic.name,
                "group.instance.id",
                "z",
                "enable.auto.commit",
                false);
        try (KafkaConsumer<String, String> other =
                new KafkaConsumer<>(member, new StringDeserializer(), new StringDeserializer())) {
            other.subscribe(List.of(topic.name));
            await().pollInSameThread()
                    .atMost(Topic.PATIENCE)
                    .until(() -> other.poll(Duration.ofMillis(50)).isEmpty()
                            && other.groupMetadata().generationId() > 0);
            topic.assertCommitted(2);
            camel.getRouteController().stopRoute("kafka");
            camel.getRouteController().startRoute("kafka");
            topic.publish("b5");
            topic.assertCommitted(6);
        }

        assertThat(sets).containsExactlyInAnyOrder(List.of("a0", "a1"), List.of("c3", "c4"), List.of("b2", "b5"));
        assertThat(routed).hasValue(6);
    }

    @Test
    void aTopicThatIsMadeAnewIsReadFromItsStart() throws Exception {
        start("");
        topic.publish("a0", "b1");
        await().atMost(Topic.PATIENCE).until(() -> routed.get() == 2);
        camel.getRouteController().stopRoute("kafka");

        topic.makeAnew();
        topic.publish("a2", "b3", "c4", "c5");
        camel.getRouteController().startRoute("kafka");

        topic.assertCommitted(4);
        assertThat(sets).containsExactlyInAnyOrder(List.of("a0", "a2"), List.of("b1", "b3"), List.of("c4", "c5"));
    }

    @Test
    void withBreakOnFirstErrorARecordThatIsRefusedIsNotCommitted() throws Exception {
        start("&breakOnFirstError=true");
        topic.publish("a0", "a1");
        topic.assertCommitted(2);

        topic.publish("");

        await().atMost(Topic.PATIENCE).until(() -> routed.get() >= 4);
        topic.assertCommitted(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"seda:a?pollTimeout=10", "direct:a"})
    void aRecordThatIsRefusedIsPassedOnAnyWay(String way) throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "").to(way);
            r.from(way).to(send());
        });
        assertOnlyTheKeylessRecordIsPassed();
    }

    @ParameterizedTest
    @ValueSource(strings = {"seda:a?pollTimeout=10", "direct:a"})
    void alsoBehindAnIdempotentConsumer(String way) throws Exception {
        MemoryIdempotentRepository keys = new MemoryIdempotentRepository();
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "").idempotentConsumer(r.simple("${exchangeId}"), keys).to(way);
            r.from(way).to(send());
        });
        assertOnlyTheKeylessRecordIsPassed();
    }

    @Test
    void aRecordWhoseCopyFailsInAQueueForAnotherReasonIsReadAgain() throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "")
                    .idempotentConsumer(r.constant("id"), new MemoryIdempotentRepository())
                    .to("seda:a?pollTimeout=10");
            r.from("seda:a?pollTimeout=10").process(exchange -> failOnce()).to(send());
            r.from("collect:x?mode=count&count=1").process(this::take);
        });
        assertDeliveredOnce();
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
    void norIfItIsSplitBehindTheIdempotentConsumer() throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "")
                    .idempotentConsumer(r.constant("id"), new MemoryIdempotentRepository())
                    .split(r.constant("a1"))
                    .to("collect:x");
            r.from("collect:x?count=2&window=100")
                    .process(exchange -> failOnce())
                    .process(this::take);
        });
        assertDeliveredOnce();
    }

    @Test
    void aRecordThatIsReadAgainIsNotLate() throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            records(r, "").to(send());
            r.from("collect:x?mode=count&count=1&correlate=body&rememberFor=1m&discardUri=log:late&combine=first")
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
            r.from("collect:x?mode=mixed&count=2&window=300&bisect=true&discardUri=seda:bad")
                    .filter(set -> set.getMessage().getBody(List.class).contains("a1"))
                    .throwException(new IllegalStateException("a bad row"));
            r.from("seda:bad?pollTimeout=10").process(exchange -> failOnce()).process(this::take);
        });
        camel.start();
        topic.publish("a1");

        // A row is known to be bad only while others get through.
        await().atMost(Topic.PATIENCE).until(() -> {
            topic.publish("good");
            return topic.committed() > 0;
        });
        assertThat(sets).containsExactly(List.of("a1"));
        assertThat(failures).hasValue(2);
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

    private void assertOnlyTheKeylessRecordIsPassed() throws Exception {
        RouteBuilder.addRoutes(
                camel,
                r -> r.from("collect:x?count=1&correlate=${body.substring(0,1)}")
                        .process(this::take));
        topic.publish("a1", "", "b1");
        camel.start();
        topic.assertCommitted(3);
        assertThat(sets).containsExactlyInAnyOrder(List.of("a1"), List.of("b1"));
    }

    private void assertDeliveredOnce() throws Exception {
        camel.start();
        topic.publish("a1");
        topic.assertCommitted(1);
        assertThat(sets).containsExactly(List.of("a1"));
    }
}
