package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each key has two events just before the end of a minute, so any wait that counted as silence would make the second late. */
class KafkaWindowsTest {
    private static final long NOON = Instant.parse("2025-06-01T12:00:00Z").toEpochMilli();

    private final Topic topic = new Topic();
    private final List<Integer> sizes = new CopyOnWriteArrayList<>();
    private final List<String> late = new CopyOnWriteArrayList<>();

    @Test
    void aBacklogInSeveralPartitionsGivesWholeWindows() throws Exception {
        topic.create(2);
        topic.publishTo(0, round(59_900));
        topic.publishTo(1, round(59_901));

        try (CamelContext node = node("&dataSource=#db")) {
            node.start();
            await().atMost(Topic.PATIENCE).until(() -> sizes.size() >= 50);
            topic.assertCommitted(100);
        }
        assertThat(late).isEmpty();
        assertThat(sizes).hasSize(50).containsOnly(2);
    }

    /** Each fetch gives one partition's records, which here cover all ten minutes. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void soDoesOneInWhichAKeyAlternatesBetweenPartitions(boolean batching) throws Exception {
        topic.create(3);
        long start = System.currentTimeMillis();
        for (int n = 0; n < 60; n++) {
            topic.publishAt(start + n, n % 3, "{\"k\":1,\"t\":" + (NOON + 10_000L * n + 9_900) + "}");
        }
        try (CamelContext node = node("&dataSource=#db", "&batching=" + batching, batching ? "?each=body" : "")) {
            node.start();
            topic.assertCommitted(60);
            assertThat(late).isEmpty();
            await().atMost(Topic.PATIENCE).until(() -> sizes.size() >= 10);
        }
        assertThat(sizes).hasSize(10).containsOnly(6);
    }

    @Test
    void aQuietKeyClosesWhileAnotherIsBusy() throws Exception {
        topic.create(1);
        topic.publish("{\"k\":\"quiet\",\"t\":" + (NOON + 59_500) + "}");

        try (CamelContext node = node("&dataSource=#db")) {
            node.start();
            await().atMost(Topic.PATIENCE).pollInterval(Duration.ofMillis(20)).until(() -> {
                topic.publish("{\"k\":\"busy\",\"t\":" + NOON + "}");
                return !sizes.isEmpty();
            });
        }
        assertThat(sizes).containsExactly(1);
    }

    @Test
    void noWindowEndsBySilenceWhileItsConsumerIsStopped() throws Exception {
        try (CamelContext node = nodeStoppedInAWindow()) {
            topic.publish("{\"k\":1,\"t\":" + (NOON + 59_000) + "}");
            await().atMost(Topic.PATIENCE).during(Duration.ofSeconds(8)).until(sizes::isEmpty);

            node.getRouteController().startRoute("readings");

            await().atMost(Topic.PATIENCE).until(() -> !sizes.isEmpty());
        }
        assertThat(sizes).containsExactly(2);
    }

    @Test
    void itDoesOnceTheConsumerIsRemoved() throws Exception {
        try (CamelContext node = nodeStoppedInAWindow()) {
            node.removeRoute("readings");

            await().atMost(Topic.PATIENCE).until(() -> !sizes.isEmpty());
        }
        assertThat(sizes).containsExactly(1);
    }

    private CamelContext nodeStoppedInAWindow() throws Exception {
        topic.create(1);
        topic.publish("{\"k\":1,\"t\":" + (NOON + 53_000) + "}");
        CamelContext node = node("&dataSource=#db");
        node.start();
        await().atMost(Topic.PATIENCE).until(() -> topic.committed() == 1);
        node.getRouteController().stopRoute("readings");
        return node;
    }

    @Test
    void inMemoryItIsRefused() throws Exception {
        try (CamelContext node = node("")) {
            assertThatThrownBy(node::start).hasStackTraceContaining("dataSource");
        }
    }

    private static String[] round(int millis) {
        return IntStream.range(0, 50)
                .mapToObj(key -> "{\"k\":" + key + ",\"t\":" + (NOON + millis) + "}")
                .toArray(String[]::new);
    }

    private CamelContext node(String store) throws Exception {
        return node(store, "", "");
    }

    private CamelContext node(String store, String consumer, String send) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:" + topic.name + ";DB_CLOSE_DELAY=-1");
        CamelContext node = new DefaultCamelContext();
        node.getRegistry().bind("db", database);
        RouteBuilder.addRoutes(node, r -> {
            r.from(topic.uri(consumer))
                    .routeId("readings")
                    .process(record -> Thread.sleep(10))
                    .to("collect:x" + send);
            r.from("collect:x?correlate=body.k&eventTime=body.t&window=1m&discardUri=direct:late" + store)
                    .process(window ->
                            sizes.add(window.getMessage().getBody(List.class).size()));
            r.from("direct:late").process(event -> late.add(event.getMessage().getBody(String.class)));
        });
        return node;
    }
}
