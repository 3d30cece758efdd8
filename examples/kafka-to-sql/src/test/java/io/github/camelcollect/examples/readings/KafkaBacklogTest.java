package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.DefaultKafkaClientFactory;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A stored join gives the same result whether its records are read as they come, or have waited in their topics. */
class KafkaBacklogTest {
    private static final long NOON = Instant.parse("2025-06-01T12:00:00Z").toEpochMilli();
    private static final Duration TIMEOUT = Duration.ofSeconds(6);
    private static final String JOIN =
            "collect:x?correlate=${body.substring(0,1)}&dataSource=#db&timeout=" + TIMEOUT.toMillis();
    private static final String DISCARDING = "&onTimeout=discard&discardUri=direct:discarded";

    private final Topic orders = new Topic();
    private final Topic others = new Topic();
    private final List<Object> sets = new CopyOnWriteArrayList<>();
    private final List<Object> discarded = new CopyOnWriteArrayList<>();
    private final AtomicBoolean down = new AtomicBoolean();
    private final AtomicBoolean cutOff = new AtomicBoolean();
    private volatile CompletableFuture<Void> commitsGoOn = CompletableFuture.completedFuture(null);

    @BeforeEach
    void createTopics() throws Exception {
        orders.create(1);
        others.create(1);
    }

    @Test
    void noSetTimesOutAtAStartWhileItsPartnerWaitsInATopic() throws Exception {
        orders.publish("1 order", "2 order");
        try (CamelContext node = started(join(DISCARDING))) {
            orders.assertCommitted(2);
        }
        others.publish("1 payment");
        outlastTheTimeout();

        try (CamelContext node = started(join(DISCARDING))) {
            assertOnlyTheUnpaidOrderTimesOut();
        }
    }

    @Test
    void norAfterAnOutageOfTheDatabase() throws Exception {
        orders.publish("1 order", "2 order");
        try (CamelContext node = started(join(DISCARDING))) {
            orders.assertCommitted(2);
            down.set(true);
            others.publish("1 payment");
            outlastTheTimeout();
            down.set(false);

            assertOnlyTheUnpaidOrderTimesOut();
        }
    }

    @Test
    void norWhileThePartnerIsInAQueue() throws Exception {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        orders.publish("1 order", "2 order");
        others.publish("1 payment");

        try (CamelContext node = started(r -> {
            r.from(orders.uri("")).to("collect:x?wire=order");
            r.from(others.uri("")).to("seda:payments");
            r.from("seda:payments").process(payment -> stuck.join()).to("collect:x?wire=payment");
            r.from(JOIN + DISCARDING).to("direct:out");
        })) {
            releaseAfterTheTimeout(stuck);

            assertOnlyTheUnpaidOrderTimesOut();
        }
    }

    @Test
    void norWhileThePartnersBatchIsInAQueue() throws Exception {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        orders.publish("1 order", "2 order");
        others.publish("1 payment");

        try (CamelContext node = started(r -> {
            r.from(orders.uri("")).to("collect:x?wire=order");
            r.from(others.uri("&batching=true")).to("seda:payments");
            r.from("seda:payments").process(batch -> stuck.join()).to("collect:x?wire=payment&each=body");
            r.from(JOIN + DISCARDING).to("direct:out");
        })) {
            releaseAfterTheTimeout(stuck);

            assertOnlyTheUnpaidOrderTimesOut();
        }
    }

    /** The payment of order 3 holds up the commits, so that of order 1 has been routed long before it is stored. */
    @Test
    void norWhileThePartnerWaitsForItsCommit() throws Exception {
        orders.publish("1 order", "2 order");
        try (CamelContext node = started(join(DISCARDING))) {
            orders.assertCommitted(2);
            commitsGoOn = new CompletableFuture<>();
            others.publish("3 payment");
            await().atMost(Topic.PATIENCE).until(() -> commitsGoOn.getNumberOfDependents() > 0);
            others.publish("1 payment");
            releaseAfterTheTimeout(commitsGoOn);

            await().atMost(Topic.PATIENCE).until(() -> sets.size() + discarded.size() >= 3);
            assertThat(sets).containsExactly(List.of("1 order", "1 payment"));
        }
    }

    @Test
    void norWhileTheBrokerIsOutOfReach() throws Exception {
        orders.publish("1 order", "2 order");
        try (CamelContext node = started(r -> {
            r.from(orders.uri("")).to("collect:x?wire=order");
            r.from(others.uri("&kafkaClientFactory=#unreachableWhileCutOff")).to("collect:x?wire=payment");
            r.from(JOIN + DISCARDING).to("direct:out");
        })) {
            orders.assertCommitted(2);
            Thread.sleep(1500);
            cutOff.set(true);
            Thread.sleep(500);
            others.publish("1 payment");
            outlastTheTimeout();
            cutOff.set(false);

            assertOnlyTheUnpaidOrderTimesOut();
        }
    }

    @Test
    void aRecordThatABatchInMemoryHoldsDelaysNoTimeout() throws Exception {
        orders.publish("1 order", "2 order");
        others.publish("1 payment");

        try (CamelContext node = started(r -> {
            r.from(orders.uri("")).to("collect:x?wire=order").to("seda:audit");
            r.from(others.uri("")).to("collect:x?wire=payment");
            r.from(JOIN + DISCARDING).to("direct:out");
            r.from("seda:audit").to("collect:audit");
            r.from("collect:audit?count=100&window=1h").to("log:audit");
        })) {
            assertOnlyTheUnpaidOrderTimesOut();
        }
    }

    @Test
    void norOnAnotherNodeThanTheOneThatIsBehind() throws Exception {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        others.publish("1 payment");
        orders.publish("1 order", "2 order");
        String join = JOIN + DISCARDING + "&wires=order,payment";

        try (CamelContext behind = started(r -> {
                    r.from(others.uri("")).process(payment -> stuck.join()).to("collect:x?wire=payment");
                    r.from(join).to("direct:out");
                });
                CamelContext ahead = started(r -> {
                    r.from(orders.uri("")).to("collect:x?wire=order");
                    r.from(join).to("direct:out");
                })) {
            releaseAfterTheTimeout(stuck);

            assertOnlyTheUnpaidOrderTimesOut();
        }
    }

    @Test
    void aJoinThatIsFullStillMakesRoomByItsTimeout() throws Exception {
        orders.publish("1 order", "2 order", "3 order");

        try (CamelContext node = started(join("&onTimeout=partial&maxOpenSets=2"))) {
            orders.assertCommitted(3);
        }
        assertThat(sets).contains(List.of("1 order"));
    }

    @Test
    void ordersWaitForTheBacklogOfTheirLookup() throws Exception {
        others.publish("1 old", "2 old", "1 older", "1 new", "2 new");
        orders.publish("1 tea", "2 milk");

        try (CamelContext node = started(r -> {
            r.from(others.uri("&maxPollRecords=1").replace("&maxPollRecords=500", ""))
                    .delay(300)
                    .syncDelayed()
                    .to("collect:x?wire=customer&sticky=true");
            r.from(orders.uri("")).to("collect:x?wire=order");
            r.from("collect:x?correlate=${body.substring(0,1)}&dataSource=#db").to("direct:out");
        })) {
            await().atMost(Topic.PATIENCE).until(() -> sets.size() == 2);
        }
        assertThat(sets).containsExactlyInAnyOrder(List.of("1 new", "1 tea"), List.of("2 new", "2 milk"));
    }

    @Test
    void alsoWhileThatBacklogIsInAQueue() throws Exception {
        others.publish("1 old", "2 old", "1 older", "1 new", "2 new");
        orders.publish("1 tea", "2 milk");

        try (CamelContext node = started(r -> {
            r.from(others.uri("")).to("seda:customers");
            r.from("seda:customers").delay(700).syncDelayed().to("collect:x?wire=customer&sticky=true");
            r.from(orders.uri("")).to("collect:x?wire=order");
            r.from("collect:x?correlate=${body.substring(0,1)}&dataSource=#db").to("direct:out");
        })) {
            await().atMost(Topic.PATIENCE).until(() -> sets.size() == 2);
        }
        assertThat(sets).containsExactlyInAnyOrder(List.of("1 new", "1 tea"), List.of("2 new", "2 milk"));
    }

    /** Each pair has a key of its own, and the first is slow in the join's route. */
    @Test
    void aJoinKeepsItsPairsInOrderForTheWindowsAfterIt() throws Exception {
        for (int n = 0; n <= 30; n++) {
            orders.publish("{\"id\":" + n + ",\"at\":" + (NOON + 20_000L * n) + "}");
            others.publish("{\"id\":" + n + ",\"paid\":true}");
        }
        AtomicBoolean first = new AtomicBoolean(true);

        try (CamelContext node = started(r -> {
            r.from(orders.uri("")).to("collect:x?wire=order");
            r.from(others.uri("")).to("collect:x?wire=payment");
            r.from("collect:x?correlate=body.id&combine=merged&dataSource=#db")
                    .process(pair -> Thread.sleep(first.getAndSet(false) ? 300 : 0))
                    .to("collect:minutes");
            r.from("collect:minutes?eventTime=body.at&window=1m&discardUri=direct:discarded&dataSource=#db")
                    .setBody(r.simple("${body.size()}"))
                    .to("direct:out");
        })) {
            await().atMost(Topic.PATIENCE).until(() -> sets.size() == 10 || !discarded.isEmpty());
        }
        assertThat(discarded).isEmpty();
        assertThat(sets).hasSize(10).containsOnly(3);
    }

    private LambdaRouteBuilder join(String options) {
        return r -> {
            r.from(orders.uri("")).to("collect:x?wire=order");
            r.from(others.uri("")).to("collect:x?wire=payment");
            r.from(JOIN + options).to("direct:out");
        };
    }

    /** A stored set goes by the database's clock, which no test can move. */
    private static void outlastTheTimeout() throws InterruptedException {
        Thread.sleep(TIMEOUT.plusSeconds(2).toMillis());
    }

    private void releaseAfterTheTimeout(CompletableFuture<Void> stuck) throws InterruptedException {
        try {
            orders.assertCommitted(2);
            outlastTheTimeout();
        } finally {
            stuck.complete(null);
        }
    }

    private void assertOnlyTheUnpaidOrderTimesOut() {
        await().atMost(Topic.PATIENCE).until(() -> sets.size() + discarded.size() >= 2);
        assertThat(sets).containsExactly(List.of("1 order", "1 payment"));
        assertThat(discarded).containsExactly(List.of("2 order"));
    }

    private CamelContext started(LambdaRouteBuilder routes) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:" + orders.name + ";DB_CLOSE_DELAY=-1");
        CamelContext node = new DefaultCamelContext();
        node.getRegistry().bind("db", failingWhileDown(DataSource.class, database));
        node.getRegistry().bind("unreachableWhileCutOff", new UnreachableWhileCutOff());
        RouteBuilder.addRoutes(node, r -> {
            routes.accept(r);
            r.from("direct:out").process(set -> sets.add(set.getMessage().getBody()));
            r.from("direct:discarded")
                    .process(set -> discarded.add(set.getMessage().getBody()));
        });
        node.start();
        return node;
    }

    private <T> T failingWhileDown(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            if (down.get() && method.getName().matches("getConnection|prepareStatement|createStatement|isValid")) {
                throw new SQLException("the database is down", "08006");
            }
            if (method.getName().equals("commit")
                    && Thread.currentThread().getName().contains("commit")) {
                commitsGoOn.join();
            }
            try {
                Object result = method.invoke(real, args);
                return result instanceof Connection lent && type == DataSource.class
                        ? failingWhileDown(Connection.class, lent)
                        : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }

    /** The broker is shared, so an outage is played by a client whose requests get no answer. */
    private final class UnreachableWhileCutOff extends DefaultKafkaClientFactory {
        @Override
        public Consumer<Object, Object> getConsumer(Properties properties) {
            return new KafkaConsumer<>(properties) {
                @Override
                public ConsumerRecords<Object, Object> poll(Duration timeout) {
                    if (!cutOff.get()) {
                        return super.poll(timeout);
                    }
                    LockSupport.parkNanos(timeout.toNanos());
                    return ConsumerRecords.empty();
                }

                @Override
                public Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> of, Duration timeout) {
                    if (cutOff.get()) {
                        throw new TimeoutException("the broker is out of reach");
                    }
                    return super.endOffsets(of, timeout);
                }
            };
        }
    }
}
