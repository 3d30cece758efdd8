package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.kafka.common.KafkaException;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** With the default options Camel goes on after an error. That must cost no record but the bad one. */
@ParameterizedClass(name = "batching: {0}")
@ValueSource(booleans = {false, true})
class KafkaLosesNothingTest {
    private final boolean batching;
    private final Topic topic = new Topic();
    private final CamelContext camel = new DefaultCamelContext();
    private final List<Object> taken = new CopyOnWriteArrayList<>();
    private final List<Exception> errors = new CopyOnWriteArrayList<>();
    private final AtomicBoolean down = new AtomicBoolean();
    private final AtomicInteger routed = new AtomicInteger();

    KafkaLosesNothingTest(boolean batching) {
        this.batching = batching;
    }

    @AfterEach
    void stop() {
        camel.stop();
    }

    @Test
    void theRecordsAroundThoseThatCannotBeDeserializedAreKept() throws Exception {
        topic.create(2);
        topic.publishTo(0, "a", "garbled", "b", "garbled", "garbled", "c", "garbled");
        topic.publishTo(1, "d", "e");
        start("mode=count&count=1");
        topic.assertCommitted(9);

        topic.publishTo(1, "f");

        topic.assertCommitted(10);
        assertThat(taken).containsExactlyInAnyOrder("a", "b", "c", "d", "e", "f");
        assertThat(errors).hasSize(4);
    }

    @Test
    void aRecordThatCannotBeDeserializedIsReportedOnceThoughItsNeighboursAreReadAgain() throws Exception {
        topic.create(1);
        topic.publish("fails", "garbled", "b");

        start("mode=count&count=2");

        topic.assertCommitted(3);
        assertThat(taken).containsExactly("fails", "b");
        assertThat(errors).singleElement().isInstanceOf(KafkaException.class);
    }

    @Test
    void theRecordsAroundOneThatIsRefusedAreKept() throws Exception {
        topic.create(1);
        topic.publish("{\"id\":1}", "{}", "{\"id\":2}", "{}", "{\"id\":3}");

        start("mode=count&count=1&correlate=body.id");

        topic.assertCommitted(5);
        assertThat(taken).containsExactly("{\"id\":1}", "{\"id\":2}", "{\"id\":3}");
    }

    @Test
    void aRecordThatFindsTheCollectorFullIsReadAgain() throws Exception {
        topic.create(1);
        topic.publish("a");
        start("mode=count&count=2&correlate=body&maxOpenSets=1");
        await().atMost(Topic.PATIENCE).until(() -> routed.get() == 1);
        topic.publish("b");
        await().atMost(Topic.PATIENCE).until(() -> !errors.isEmpty());
        assertThat(errors.get(0)).isInstanceOf(CollectorFullException.class);

        camel.createProducerTemplate().sendBody("collect:x", "a");
        topic.publish("b");

        topic.assertCommitted(3);
        assertThat(taken).containsExactly("a", "a", "b", "b");
    }

    @Test
    void aRecordThatFindsTheDatabaseDownIsReadAgain(@TempDir Path folder) throws Exception {
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:file:" + folder.resolve("sets"));
        List<Connection> connections = new CopyOnWriteArrayList<>();
        camel.getRegistry().bind("db", new DelegatingDataSource(h2) {
            @Override
            public Connection getConnection() throws SQLException {
                if (down.get()) {
                    throw new SQLException("Connection refused", "08001");
                }
                Connection connection = super.getConnection();
                connections.add(connection);
                return connection;
            }
        });
        topic.create(1);
        topic.publish("a");
        start("mode=count&count=3&dataSource=#db");
        topic.assertCommitted(1);

        down.set(true);
        for (Connection connection : connections) {
            connection.close();
        }
        topic.publish("b", "c");
        if (batching) {
            await().atMost(Topic.PATIENCE).until(() -> !errors.isEmpty());
            assertThat(errors.get(0)).isInstanceOf(CollectException.class);
        } else {
            // The sends have returned, so the failure shows only in that their records come again.
            await().atMost(Topic.PATIENCE).until(() -> routed.get() > 3);
            assertThat(errors).isEmpty();
        }
        topic.assertCommitted(1);
        down.set(false);

        topic.assertCommitted(3);
        await().atMost(Topic.PATIENCE).untilAsserted(() -> assertThat(taken).containsExactlyInAnyOrder("a", "b", "c"));
        camel.stop();
    }

    @Test
    void aRecordIsReadAgainIfTheSetThatItAwaitsFails() throws Exception {
        topic.create(1);
        topic.publish("fails");
        RouteBuilder.addRoutes(camel, r -> {
            r.from(topic.uri("&batching=" + batching)).to("collect:x?await=true" + (batching ? "&each=body" : ""));
            r.from("collect:x?mode=mixed&count=2&window=10").process(this::take);
        });
        camel.start();

        topic.assertCommitted(1);
        assertThat(taken).containsExactly("fails");
    }

    @Test
    void aFanInIsReadAgainIfItsJoinedRouteFails() throws Exception {
        topic.create(1);
        topic.publish("a");
        RouteBuilder.addRoutes(camel, r -> {
            r.from(topic.uri("&batching=" + batching))
                    .setBody(r.constant("fails"))
                    .to("collect:x")
                    .to("collect:x");
            r.from("collect:x").process(this::take);
        });
        camel.start();

        topic.assertCommitted(1);
        assertThat(taken).containsExactly("fails", "fails");
    }

    @Test
    void aFanInIsPassedIfItsOwnExchangeFailsHalfway() throws Exception {
        topic.create(1);
        topic.publish("a");
        RouteBuilder.addRoutes(camel, r -> {
            r.from(topic.uri("&batching=" + batching))
                    .setBody(r.constant("first"))
                    .to("collect:x")
                    .process(record -> routed.incrementAndGet())
                    .throwException(new IllegalArgumentException("a bad record"))
                    .to("collect:x");
            r.from("collect:x").process(this::take);
        });
        camel.start();

        topic.assertCommitted(1);
        assertThat(routed).hasValue(1);
    }

    private void start(String collector) throws Exception {
        RouteBuilder.addRoutes(camel, r -> {
            r.from(topic.uri(Strict.OPTION + "&batching=" + batching))
                    .onException(Exception.class)
                    .process(this::noteError)
                    .end()
                    .to(batching ? "collect:x?each=body" : "collect:x")
                    .process(sent -> routed.incrementAndGet());
            r.from("collect:x?" + collector).process(this::take);
        });
        camel.start();
    }

    /** A JVM may be told to record no stack traces, so what becomes of a record must not depend on them. */
    private void noteError(Exchange failed) {
        Exception error = failed.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class);
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            cause.setStackTrace(new StackTraceElement[0]);
        }
        errors.add(error);
    }

    private void take(Exchange set) {
        List<?> values = set.getMessage().getBody(List.class);
        if (values.contains("fails") && !down.getAndSet(true)) {
            throw new IllegalStateException("the first time");
        }
        taken.addAll(values);
    }
}
