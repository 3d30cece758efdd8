package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One node stores the records of a split batch and never commits them. The next reads them again, in other batches. */
class KafkaSplitBatchTest {
    private final Topic topic = new Topic();
    private final List<Object> taken = new CopyOnWriteArrayList<>();
    private final AtomicInteger stored = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(strings = {"plain", "afterAStep", "reversed", "nested", "queued", "dynamic"})
    void eachRecordCountsOnce(String way) throws Exception {
        topic.create(1);
        topic.publish("a", "a", "b", "a", "c");
        try (CamelContext first = node(way, true)) {
            first.start();
            await().atMost(Topic.PATIENCE).until(() -> stored.get() >= 5 && taken.size() >= 5);
        }
        assertThat(topic.committed()).isZero();
        topic.publish("a");

        try (CamelContext second = node(way, false)) {
            second.start();
            topic.assertCommitted(6);
            await().atMost(Topic.PATIENCE).until(() -> taken.size() >= 6);
        }

        assertThat(taken).containsExactlyInAnyOrder("a", "a", "b", "a", "c", "a");
    }

    private CamelContext node(String way, boolean fails) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:" + topic.name + ";DB_CLOSE_DELAY=-1");
        CamelContext node = new DefaultCamelContext();
        node.getRegistry().bind("db", database);
        String uri = topic.uri("&batching=true&breakOnFirstError=true")
                .replace("maxPollRecords=500", "maxPollRecords=" + (fails ? 5 : 2));
        RouteBuilder.addRoutes(node, r -> {
            RouteDefinition batch = r.from(uri);
            if (way.equals("afterAStep") || way.equals("reversed")) {
                batch.process(exchange -> {
                    List<?> records =
                            new ArrayList<>((List<?>) exchange.getMessage().getBody());
                    if (way.equals("reversed")) {
                        Collections.reverse(records);
                    }
                    exchange.getMessage().setBody(records);
                });
            }
            ProcessorDefinition<?> record = batch.split(r.body())
                    .process(part -> part.getMessage()
                            .setBody(((Exchange) part.getMessage().getBody())
                                    .getMessage()
                                    .getBody()));
            switch (way) {
                case "nested" -> record.split(r.body().tokenize(",")).to("direct:store");
                case "queued" -> record.to("seda:store");
                case "dynamic" -> record.setHeader("to", r.constant("store")).toD("direct:${header.to}");
                default -> record.to("direct:store");
            }
            if (fails) {
                batch.throwException(new IllegalStateException("the batch is never committed"));
            }
            r.from("seda:store?pollTimeout=50").to("direct:store");
            r.from("direct:store").to("collect:x").process(sent -> stored.incrementAndGet());
            r.from("collect:x?mode=count&count=1&combine=first&dataSource=#db")
                    .process(set -> taken.add(set.getMessage().getBody()));
        });
        return node;
    }
}
