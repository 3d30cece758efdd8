package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConsumer;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Camel's handling of errors is the same with a collector as without one: each test runs both ways. */
@ParameterizedClass(name = "with a collector: {0}")
@ValueSource(booleans = {false, true})
class KafkaErrorsTest {
    private final boolean collects;
    private final Topic topic = new Topic();
    private final CamelContext camel = new DefaultCamelContext();
    private final List<Object> taken = new CopyOnWriteArrayList<>();
    private final List<Exception> bridged = new CopyOnWriteArrayList<>();
    private final AtomicInteger attempts = new AtomicInteger();

    KafkaErrorsTest(boolean collects) {
        this.collects = collects;
    }

    @AfterEach
    void stop() {
        camel.stop();
    }

    @Test
    void theConsumerIsReadyOnceItReachesABroker() throws Exception {
        topic.create(1);
        start(topic.uri(""), record -> {});
        topic.publish("a");
        assertTaken("a");

        await().atMost(Topic.PATIENCE).until(() -> readiness().getState() == HealthCheck.State.UP);
    }

    @Test
    void theConsumerIsNotReadyWithoutABroker() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            start("kafka:t?groupId=g&pollTimeoutMs=100&brokers=127.0.0.1:" + silent.getLocalPort(), record -> {});

            // Until its client is made, any consumer is down.
            KafkaConsumer consumer = (KafkaConsumer) camel.getRoute("kafka").getConsumer();
            await().atMost(Topic.PATIENCE)
                    .until(() -> consumer.healthStates().get(0).getClientId() != null);
            await().during(Duration.ofSeconds(1)).until(() -> readiness().getState() == HealthCheck.State.DOWN);
            assertThat(readiness().getMessage().orElseThrow()).contains("KafkaConsumer is not ready");
            assertThat(readiness().getDetails()).containsEntry("group.id", "g").containsEntry("topic", "t");
        }
    }

    @Test
    void aRecordWhoseExchangeFailsIsPassed() throws Exception {
        topic.create(1);
        topic.publish("a", "fails", "b");

        start(topic.uri("&autoCommitIntervalMs=100"), record -> failFor(record, Integer.MAX_VALUE));

        topic.assertCommitted(3);
        assertTaken("a", "b");
        assertThat(attempts).hasValue(1);
    }

    @Test
    void aRecordThatIsMarkedForRollbackIsPassed() throws Exception {
        topic.create(1);
        topic.publish("a", "fails", "b");

        start(
                topic.uri("&autoCommitIntervalMs=100"),
                record -> record.setRollbackOnly(record.getMessage().getBody().equals("fails")));

        topic.assertCommitted(3);
        assertTaken("a", "b");
    }

    @Test
    void withBreakOnFirstErrorARecordIsTriedAgainBeforeTheNext() throws Exception {
        topic.create(1);
        topic.publish("a", "fails", "b");

        start(
                topic.uri(
                        "&breakOnFirstError=true&autoCommitEnable=false&allowManualCommit=true&kafkaManualCommitFactory="
                                + "#class:org.apache.camel.component.kafka.consumer.DefaultKafkaManualCommitFactory"),
                record -> failFor(record, 2));

        assertTaken("a", "fails", "b");
        assertThat(attempts).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ERROR_HANDLER", "DISCARD"})
    void aRecordThatCannotBeDeserializedIsPassed(String pollOnError) throws Exception {
        topic.create(1);
        topic.publish("a", "garbled", "b");

        start(topic.uri(Strict.OPTION + "&autoCommitIntervalMs=100&pollOnError=" + pollOnError), record -> {});

        topic.assertCommitted(3);
        assertTaken("a", "b");
        assertThat(bridged).hasSize(pollOnError.equals("DISCARD") ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"STOP", "RECONNECT"})
    void aRecordThatCannotBeDeserializedIsNotPassed(String pollOnError) throws Exception {
        topic.create(1);
        topic.publish("a", "garbled", "b");

        start(topic.uri(Strict.OPTION + "&pollOnError=" + pollOnError), record -> {});

        await().atMost(Topic.PATIENCE)
                .during(Duration.ofSeconds(2))
                .untilAsserted(() -> assertThat(taken).containsOnly("a"));
        assertThat(topic.committed()).isLessThan(2);
    }

    @Test
    void batchesGoOnAfterARecordThatCannotBeDeserialized() throws Exception {
        topic.create(1);
        topic.publish("garbled", "a", "b");

        start(topic.uri(Strict.OPTION + "&batching=true"), batch -> {});

        topic.assertCommitted(3);
        assertTaken("a", "b");
        assertThat(bridged).hasSize(1);
    }

    private void start(String uri, Processor step) throws Exception {
        HealthCheckRegistry checks = HealthCheckRegistry.get(camel);
        checks.register(checks.resolveById("consumers"));
        boolean batching = uri.contains("batching");
        RouteBuilder.addRoutes(camel, r -> {
            r.onException(KafkaException.class)
                    .handled(true)
                    .process(error -> bridged.add(error.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class)));
            RouteDefinition records = r.from(uri).routeId("kafka").process(step);
            if (collects) {
                records.to(batching ? "collect:x?each=body" : "collect:x");
                r.from("collect:x?mode=count&count=1")
                        .process(set -> taken.addAll((List<?>) set.getMessage().getBody()));
            } else if (batching) {
                records.split(r.body()).process(item -> take(item.getMessage().getBody(Exchange.class)));
            } else {
                records.process(this::take);
            }
        });
        camel.start();
    }

    private void take(Exchange record) {
        taken.add(record.getMessage().getBody());
    }

    private void failFor(Exchange record, int times) {
        if (record.getMessage().getBody().equals("fails") && attempts.getAndIncrement() < times) {
            throw new IllegalStateException("not this time");
        }
    }

    private void assertTaken(Object... values) {
        await().atMost(Topic.PATIENCE).untilAsserted(() -> assertThat(taken).containsExactly(values));
    }

    private HealthCheck.Result readiness() {
        return HealthCheckHelper.invokeReadiness(camel, "full").stream()
                .filter(result -> result.getCheck().getId().equals("consumer:kafka"))
                .findFirst()
                .orElseThrow();
    }
}
