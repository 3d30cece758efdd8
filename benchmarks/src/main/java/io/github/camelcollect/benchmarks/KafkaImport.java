package io.github.camelcollect.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualAsyncCommitFactory;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;
import org.apache.camel.model.RouteDefinition;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.jdbc.core.JdbcTemplate;

/** One consumer takes a full topic into PostgreSQL in batches of 500, and commits no record before its row is there. */
final class KafkaImport {
    private static final int RECORDS = 200_000;
    private static final int BATCH = 500;

    /** The first only warms up. */
    private static final int ROUNDS = 6;

    private static final String INSERT =
            "sql:INSERT INTO readings VALUES (:#id, :#device, :#celsius)?batch=true&dataSource=#db";
    private static final ObjectMapper JSON = new ObjectMapper();

    private KafkaImport() {}

    /** Rows a second, for {@code collect:} and for camel-kafka's own batching. */
    static Map<Contender, Double> rates() throws Exception {
        try (Sidecar broker = Sidecar.kafka()) {
            String address = broker.address;

            fill(address);
            List<Double> ours = new ArrayList<>();
            List<Double> theirs = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                ours.add(rate(address, true));
                theirs.add(rate(address, false));
            }
            return Map.of(
                    Contender.COLLECT,
                    Peers.median(ours.subList(1, ROUNDS)),
                    Contender.KAFKA,
                    Peers.median(theirs.subList(1, ROUNDS)));
        }
    }

    private static void fill(String address) {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address), new StringSerializer(), new StringSerializer())) {
            for (int id = 0; id < RECORDS; id++) {
                var unused = producer.send(new ProducerRecord<>(
                        "readings", "{\"id\":" + id + ",\"device\":\"d" + id % 10 + "\",\"celsius\":" + id % 90 + "}"));
            }
        }
    }

    /** From the first batch on, as joining the group takes a while. */
    private static double rate(String address, boolean ours) throws Exception {
        AtomicLong start = new AtomicLong();
        CountDownLatch rows = new CountDownLatch(RECORDS);
        Processor count = exchange -> {
            start.compareAndSet(0, System.nanoTime());
            ((List<?>) exchange.getMessage().getBody()).forEach(row -> rows.countDown());
        };
        try (Rig rig = new Rig()) {
            DataSource database = rig.closing(Postgres.emptySchema());
            new JdbcTemplate(database).execute("CREATE TABLE readings (id int PRIMARY KEY, device text, celsius int)");
            rig.context.getRegistry().bind("db", database);
            rig.context.getRegistry().bind("async", new DefaultKafkaManualAsyncCommitFactory());
            rig.routes(r -> {
                if (ours) {
                    r.from("collect:x?mode=mixed&window=200&parseJson=true&count=" + BATCH)
                            .to(INSERT)
                            .process(count);
                }
                RouteDefinition topic = r.from("kafka:readings?brokers=" + address + "&groupId=" + UUID.randomUUID()
                        + "&autoOffsetReset=earliest"
                        + "&batching=true&pollTimeoutMs=200&allowManualCommit=true&kafkaManualCommitFactory=#async&maxPollRecords="
                        + BATCH);
                if (ours) {
                    topic.to("collect:x?each=body");
                } else {
                    topic.process(KafkaImport::parse)
                            .to(INSERT)
                            .process(count)
                            .process(exchange -> exchange.getMessage()
                                    .getHeader(KafkaConstants.MANUAL_COMMIT, KafkaManualCommit.class)
                                    .commit());
                }
            });
            if (!rows.await(2, TimeUnit.MINUTES)) {
                throw new IllegalStateException(rows.getCount() + " rows never came");
            }
            return (RECORDS - BATCH) * 1e9 / (System.nanoTime() - start.get());
        }
    }

    private static void parse(Exchange batch) throws IOException {
        List<Object> rows = new ArrayList<>(BATCH);
        for (Object record : (List<?>) batch.getMessage().getBody()) {
            rows.add(JSON.readValue((String) ((Exchange) record).getMessage().getBody(), Map.class));
        }
        batch.getMessage().setBody(rows);
    }
}
