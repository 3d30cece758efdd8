package io.github.camelcollect.examples.kafka;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.examples.broker.Broker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaComponent;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.util.FileUtil;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** Starts a broker and two nodes, publishes orders and payments, and prints what comes out. */
public final class KafkaOrders {
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final List<String> ORDERS = List.of("A1", "A2", "A3", "A4");
    private static final List<String> PAYMENTS = List.of("A3", "A1", "A2", "B9");
    private static final int ORPHANS = 2;

    private KafkaOrders() {}

    /** The one argument, if any, is the JDBC URL of a PostgreSQL database to use instead of H2 files. */
    public static void main(String[] arguments) throws Exception {
        Path directory = Files.createTempDirectory("kafka-orders");
        try {
            run(directory, arguments.length > 0 ? arguments[0] : "jdbc:h2:file:" + directory.resolve("sets"))
                    .forEach(System.out::println);
        } finally {
            FileUtil.removeDir(directory.toFile());
        }
    }

    /** Returns each row of the table {@code paid} and each record of the topic {@code review}, after that name. */
    static List<String> run(Path directory, String jdbcUrl) throws Exception {
        // In H2 the sets need a file of their own, so there the table is in another.
        String ledgerUrl = jdbcUrl.startsWith("jdbc:h2:") ? "jdbc:h2:file:" + directory.resolve("ledger") : jdbcUrl;
        try (Broker broker = new Broker(directory);
                HikariDataSource ledger = pool(ledgerUrl);
                HikariDataSource database = pool(jdbcUrl);
                CamelContext one = node(broker, database, ledger);
                HikariDataSource sameDatabase = pool(jdbcUrl);
                CamelContext other = node(broker, sameDatabase, ledger);
                CamelContext shop = connectedTo(broker)) {
            JdbcTemplate tables = new JdbcTemplate(ledger);
            tables.execute("CREATE TABLE IF NOT EXISTS paid (pair VARCHAR(1000))");
            BlockingQueue<String> outcomes = new LinkedBlockingQueue<>();
            RouteBuilder.addRoutes(
                    shop,
                    routes -> routes.from("kafka:review?autoOffsetReset=earliest")
                            .setBody(routes.simple("${header[kafka.TOPIC]} ${body}"))
                            .process(record -> outcomes.add(record.getMessage().getBody(String.class))));
            List.of(one, other, shop).forEach(CamelContext::start);

            // An order and its payment may be in different partitions, and so reach different nodes.
            ProducerTemplate template = shop.createProducerTemplate();
            for (int i = 0; i < ORDERS.size(); i++) {
                publish(template, "orders", i % 2, "{\"orderId\":\"" + ORDERS.get(i) + "\",\"item\":\"lamp\"}");
                publish(template, "payments", i % 2, "{\"orderId\":\"" + PAYMENTS.get(i) + "\",\"amount\":40}");
            }

            List<String> seen = new ArrayList<>();
            while (seen.size() < ORPHANS) {
                String next = outcomes.poll(1, TimeUnit.MINUTES);
                if (next == null) {
                    throw new IllegalStateException("Only these came out: " + seen);
                }
                seen.add(next);
            }
            seen.addAll(tables.queryForList("SELECT 'paid ' || pair FROM paid", String.class));
            return seen.stream().sorted().toList();
        }
    }

    private static HikariDataSource pool(String jdbcUrl) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(jdbcUrl);
        pool.setMaximumPoolSize(2);
        return pool;
    }

    private static CamelContext node(Broker broker, DataSource database, DataSource ledger) throws Exception {
        CamelContext context = connectedTo(broker);
        context.getRegistry().bind("db", database);
        context.getRegistry().bind("ledger", ledger);
        context.getRegistry().bind("transactions", new DataSourceTransactionManager(ledger));
        context.addRoutes(new PaymentRoutes(PATIENCE));
        return context;
    }

    private static CamelContext connectedTo(Broker broker) {
        CamelContext context = new DefaultCamelContext();
        KafkaComponent kafka = context.getComponent("kafka", KafkaComponent.class);
        kafka.getConfiguration().setBrokers(broker.address);
        kafka.getConfiguration().setPollTimeoutMs(200L);
        kafka.getConfiguration().setHeartbeatIntervalMs(500);
        return context;
    }

    private static void publish(ProducerTemplate template, String topic, int partition, String json) {
        template.sendBodyAndHeader("kafka:" + topic, json, KafkaConstants.PARTITION_KEY, partition);
    }
}
