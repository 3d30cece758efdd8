package io.github.camelcollect.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.util.FileUtil;
import org.apache.camel.util.ObjectHelper;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** Orders and payments wait in two topics of two partitions each, and are joined by the key of their records. */
final class TopicJoin {
    /** The first only warms up. */
    private static final int ROUNDS = Integer.getInteger("rounds", 4);

    // The name differs between Camel's versions, and the compiler would copy it in.
    private static final String KEY = ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, "KEY");

    private static final List<String> TOPICS = List.of("orders", "payments");

    /** How a run differs from the plain one. */
    enum Variant {
        PLAIN("Two topics joined by key", 300_000),
        /** The payments are in the reverse order, so the first order meets the last payment. */
        APART("The same, partners up to a million records apart", 1_000_000),
        RECURRING("The same, on 200 keys that recur", 100_000),
        TRANSACTED("The same, each pair inserted in a transacted() route", 40_000),
        DISTANT("The same, 2 ms from the database", 300_000),
        TWO_NODES("The same, on two nodes", 300_000),
        /** On the database at the JDBC URL in {@code MARIADB_URL}, whose {@code collect_} tables are dropped. */
        MARIADB("The same, on MariaDB", 100_000),
        H2("The same, on H2", 50_000);

        final String title;
        final int pairs;

        Variant(String title, int pairs) {
            this.title = title;
            this.pairs = pairs;
        }

        /** Its name on the command line. */
        String row() {
            return this == PLAIN
                    ? "topics"
                    : "topics-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private final Variant variant;
    private final String brokers;

    private TopicJoin(Variant variant, String brokers) {
        this.variant = variant;
        this.brokers = brokers;
    }

    /** Pairs a second. A windowed join would pair each order of a key that recurs with all its payments, so there it gets new keys. */
    static Map<Contender, Double> rates(Variant variant, Set<Contender> contenders) throws Exception {
        try (Sidecar broker = Sidecar.kafka()) {
            TopicJoin join = new TopicJoin(variant, broker.address);
            join.fill();
            Map<Contender, List<Double>> rates = new EnumMap<>(Contender.class);
            for (int round = 0; round < (variant == Variant.APART ? 2 : ROUNDS); round++) {
                for (Contender contender : contenders) {
                    Stopwatch watch = new Stopwatch(variant.pairs);
                    rates.computeIfAbsent(contender, unused -> new ArrayList<>())
                            .add(contender == Contender.COLLECT ? join.byCollect(watch) : join.byStreams(watch));
                    watch.checkCount();
                }
            }
            return Peers.mediansAfterFirst(rates);
        }
    }

    private void fill() {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", brokers), new StringSerializer(), new StringSerializer())) {
            for (int n = 0; n < variant.pairs; n++) {
                int paid = variant == Variant.APART ? variant.pairs - 1 - n : n;
                var unused = producer.send(new ProducerRecord<>(
                        "orders", "o" + n, "{\"id\":" + n + ",\"item\":\"tea\",\"quantity\":" + n % 9 + "}"));
                unused = producer.send(new ProducerRecord<>(
                        "payments", "o" + paid, "{\"id\":" + paid + ",\"cents\":" + paid % 5000 + "}"));
            }
        }
    }

    private double byCollect(Stopwatch watch) throws Exception {
        Path folder = Files.createTempDirectory("collect-benchmark");
        String group = UUID.randomUUID().toString();
        String url = emptyDatabase(folder);
        try (Sidecar proxy = variant == Variant.DISTANT ? Sidecar.latency(url, 2) : null;
                Rig first = new Rig();
                Rig second = variant == Variant.TWO_NODES ? new Rig() : null) {
            for (Rig node : second == null ? List.of(first) : List.of(first, second)) {
                start(node, node.closing(Postgres.pool(proxy == null ? url : proxy.address)), group, watch);
            }
            return watch.rate();
        } finally {
            FileUtil.removeDir(folder.toFile());
        }
    }

    private String emptyDatabase(Path folder) {
        if (variant == Variant.H2) {
            return "jdbc:h2:file:" + folder.resolve("sets");
        }
        String url = variant == Variant.MARIADB
                ? Objects.requireNonNull(System.getenv("MARIADB_URL"), "Set MARIADB_URL.")
                : Postgres.url();
        try (HikariDataSource pool = variant == Variant.MARIADB ? Postgres.pool(url) : Postgres.emptySchema()) {
            new JdbcTemplate(pool)
                    .execute(
                            variant == Variant.MARIADB
                                    ? "DROP TABLE IF EXISTS collect_key, collect_entry, collect_closed, collect_node, collect_origin, collect_format"
                                    : "CREATE TABLE paid (purchase text, payment text)");
        }
        return url;
    }

    private void start(Rig node, DataSource database, String group, Stopwatch watch) throws Exception {
        node.context.getRegistry().bind("db", database);
        node.context.getRegistry().bind("transactions", new DataSourceTransactionManager(database));
        node.routes(r -> {
            RouteDefinition joined =
                    r.from("collect:paid?correlate=header.id&combine=object&timeout=1h&dataSource=#db");
            if (variant == Variant.TRANSACTED) {
                joined.transacted()
                        .to("sql:INSERT INTO paid VALUES (:#orders, :#payments)?dataSource=#db")
                        .process(pair -> watch.cameOut(1));
            } else {
                joined.process(pair -> watch.cameOut(1));
            }
            for (String topic : TOPICS) {
                r.from("kafka:" + topic + "?brokers=" + brokers + "&groupId=" + group + topic
                                + "&autoOffsetReset=earliest")
                        .routeId(topic)
                        .process(record -> {
                            watch.wentIn();
                            String key = record.getMessage().getHeader(KEY, String.class);
                            record.getMessage()
                                    .setHeader(
                                            "id",
                                            variant == Variant.RECURRING
                                                    ? "k" + Integer.parseInt(key.substring(1)) % 200
                                                    : key);
                        })
                        .to("collect:paid");
            }
        });
    }

    private double byStreams(Stopwatch watch) throws Exception {
        Path folder = Files.createTempDirectory("collect-benchmark");
        StreamsBuilder topology = new StreamsBuilder();
        Consumed<String, String> text = Consumed.with(Serdes.String(), Serdes.String());
        topology.stream("orders", text)
                .peek((key, order) -> watch.wentIn())
                .join(
                        topology.stream("payments", text),
                        String::concat,
                        JoinWindows.ofTimeDifferenceWithNoGrace(Duration.ofHours(1)),
                        StreamJoined.with(Serdes.String(), Serdes.String(), Serdes.String()))
                .foreach((key, pair) -> watch.cameOut(1));
        Properties settings = new Properties();
        settings.setProperty(
                StreamsConfig.APPLICATION_ID_CONFIG, UUID.randomUUID().toString());
        settings.setProperty(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, brokers);
        settings.setProperty(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
        try (KafkaStreams streams = new KafkaStreams(topology.build(), settings)) {
            streams.start();
            return watch.rate();
        } finally {
            FileUtil.removeDir(folder.toFile());
        }
    }
}
