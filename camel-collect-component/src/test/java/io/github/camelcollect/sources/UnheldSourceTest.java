package io.github.camelcollect.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.storage.Db;
import io.github.camelcollect.storage.Sql;
import io.github.camelcollect.storage.TestNodes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jms.core.JmsTemplate;

/** A consumer that cannot be held acknowledges a message only once a collector has stored it. Artemis runs inside this JVM. */
class UnheldSourceTest {
    private static final String BROKER = "vm://44";
    private static final String STORED = "collect:x?mode=count&count=1&combine=first&dataSource=#db";
    private static final String QUEUE = "seda:store?pollTimeout=20&size=1";
    private static final EmbeddedActiveMQ ARTEMIS = new EmbeddedActiveMQ();
    private static final AtomicInteger QUEUES = new AtomicInteger();

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final Routes node = nodes.create(null);
    private final String queue = "in" + QUEUES.incrementAndGet() + "?connectionFactory=#broker";
    private final AtomicInteger readings = new AtomicInteger();

    @BeforeAll
    static void startTheBroker() throws Exception {
        ARTEMIS.setConfiguration(new ConfigurationImpl()
                        .setPersistenceEnabled(false)
                        .setSecurityEnabled(false)
                        .setJMXManagementEnabled(false)
                        .addAcceptorConfiguration("vm", BROKER))
                .start();
    }

    @AfterAll
    static void stopTheBroker() throws Exception {
        ARTEMIS.stop();
    }

    @BeforeEach
    void connect() {
        node.context.getRegistry().bind("db", dataSource(Db.H2.create()));
        node.context.getRegistry().bind("broker", new ActiveMQConnectionFactory(BROKER));
    }

    private void failFirst(Exchange message) {
        if (readings.incrementAndGet() == 1) {
            throw new IllegalStateException("the database is down");
        }
    }

    private static void send(RouteBuilder r, RouteDefinition from, String way) {
        switch (way) {
            case "to" -> from.to(QUEUE);
            case "inOut" -> from.setExchangePattern(ExchangePattern.InOut).to(QUEUE);
            case "wireTap" -> from.wireTap("direct:store");
            case "split" -> from.split(r.body()).to(QUEUE);
            case "shared" -> from.split(r.body()).shareUnitOfWork().to(QUEUE);
            case "recipientList" -> from.recipientList(r.constant(QUEUE));
            case "twoQueues" -> {
                from.to("seda:first");
                r.from("seda:first?pollTimeout=20").to(QUEUE);
            }
            case "queueThenTap" -> {
                from.to("seda:first");
                r.from("seda:first?pollTimeout=20").wireTap("direct:store");
            }
            case "audited" -> {
                from.to("seda:first");
                r.from("seda:first?pollTimeout=20")
                        .to("seda:audit")
                        .delay(200)
                        .syncDelayed()
                        .to("direct:store");
                r.from("seda:audit?pollTimeout=20").to("log:audit?level=OFF");
            }
            case "fanIn" -> {
                from.multicast().to("collect:run?wire=a", "collect:run?wire=b");
                r.from("collect:run?combine=first").delay(100).syncDelayed().to(QUEUE);
            }
            default -> throw new IllegalArgumentException(way);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "to, ''",
        "to, &transacted=true",
        "inOut, ''",
        "wireTap, ''",
        "split, ''",
        "shared, ''",
        "recipientList, ''",
        "twoQueues, ''",
        "audited, ''",
        "fanIn, ''"
    })
    void aMessageWhoseCopyIsNotStoredComesAgain(String way, String options) throws Exception {
        node.start(r -> {
            send(r, r.from("jms:" + queue + "&receiveTimeout=50" + options), way);
            r.from(QUEUE).to("direct:store");
            r.from("direct:store").process(this::failFirst).to("collect:x");
            r.from(STORED).process(node.out);
        });

        node.send("jms:" + queue, "first");
        assertThat(node.out.nextBody()).isEqualTo("first");
        node.send("jms:" + queue, "second");
        assertThat(node.out.nextBody()).isEqualTo("second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"to", "wireTap", "split", "recipientList", "twoQueues", "audited", "queueThenTap"})
    void andIsNoDuplicateToAnIdempotentConsumer(String way) throws Exception {
        node.start(r -> {
            RouteDefinition from = r.from("jms:" + queue + "&receiveTimeout=50");
            from.idempotentConsumer(r.body(), new MemoryIdempotentRepository()).to("direct:new");
            send(r, r.from("direct:new"), way);
            r.from(QUEUE).to("direct:store");
            r.from("direct:store").process(this::failFirst).to("collect:x");
            r.from(STORED).process(node.out);
        });

        List.of("first", "first", "second").forEach(body -> node.send("jms:" + queue, body));

        assertThat(List.of(node.out.nextBody(), node.out.nextBody())).containsExactly("first", "second");
    }

    @ParameterizedTest
    @CsvSource({"true, &transacted=true", "false, &transacted=true", "true, &acknowledgementModeName=CLIENT_ACKNOWLEDGE"
    })
    void norIsOneWhoseRejoinedSplitFailed(boolean ofWhole, String options) throws Exception {
        node.start(r -> {
            RouteDefinition from = r.from("jms:" + queue + "&receiveTimeout=50" + options);
            MemoryIdempotentRepository keys = new MemoryIdempotentRepository();
            if (ofWhole) {
                from.idempotentConsumer(r.body(), keys)
                        .split(r.body().tokenize(","))
                        .to("collect:x");
            } else {
                from.split(r.body().tokenize(","))
                        .idempotentConsumer(r.body(), keys)
                        .to("collect:x");
            }
            r.from("collect:x?mode=auto").process(this::failFirst).process(node.out);
        });

        node.send("jms:" + queue, "a,b");

        assertThat(node.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    /** Under CLIENT_ACKNOWLEDGE, Artemis counts each attempt against the next message too. */
    @ParameterizedTest
    @ValueSource(strings = {"jms:", "sjms:"})
    void aMessageThatAlwaysFailsTakesNoOtherWithIt(String scheme) throws Exception {
        List.of("bad", "first", "second")
                .forEach(body -> new JmsTemplate(new ActiveMQConnectionFactory(BROKER))
                        .convertAndSend(queue.substring(0, queue.indexOf('?')), body));

        node.start(r -> {
            r.from(scheme + queue).validate(r.body().isNotEqualTo("bad")).to("collect:x");
            r.from(STORED).process(node.out);
        });

        assertThat(node.out.nextBody()).isEqualTo("first");
        assertThat(node.out.nextBody()).isEqualTo("second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jms:", "sjms:"})
    void aRouteCanStillAskAnotherQueue(String scheme) throws Exception {
        String asked = scheme + "asked-" + queue + "&requestTimeout=5000";
        node.start(r -> {
            r.from(scheme + queue).to(ExchangePattern.InOut, asked).to("collect:x");
            r.from(asked).setBody(r.constant("answer"));
            r.from(STORED).process(node.out);
        });

        node.send(scheme + queue, "question");

        assertThat(node.out.nextBody()).isEqualTo("answer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jms:", "sjms:"})
    void aCallerStillGetsItsReply(String scheme) throws Exception {
        node.start(r -> {
            r.from(scheme + queue).to("collect:x").setBody(r.constant("stored"));
            r.from(STORED).process(node.out);
        });

        assertThat(node.context.createProducerTemplate().requestBody(scheme + queue, "first"))
                .isEqualTo("stored");
    }

    @ParameterizedTest
    @ValueSource(strings = {"to", "split", "shared", "twoQueues"})
    void aMessageThatFindsTheQueueFullComesAgain(String way) throws Exception {
        String url = startOnRows(way, "");
        node.send(QUEUE, "filler");
        Sql.run(url, "INSERT INTO inbox VALUES ('a')");
        await().until(() -> readings.get() > 2);

        node.context.getRouteController().startRoute("store");

        assertThat(node.out.nextBody()).isEqualTo("filler");
        assertThat(node.out.nextBody()).isEqualTo("a");
        await().until(() -> Sql.count(url, "inbox") == 0);
    }

    @Test
    void aRowStaysWhileItsCopyIsInTheQueue() throws Exception {
        String url = startOnRows("to", "");
        Sql.run(url, "INSERT INTO inbox VALUES ('a')");
        await().during(Duration.ofMillis(300)).until(() -> readings.get() == 1 && Sql.count(url, "inbox") == 1);

        node.context.getRouteController().startRoute("store");

        assertThat(node.out.nextBody()).isEqualTo("a");
        await().until(() -> Sql.count(url, "inbox") == 0);
    }

    @Test
    void atSendDoesNotWaitForTheQueue() throws Exception {
        String url = startOnRows("to", "&acknowledge=atSend");
        Sql.run(url, "INSERT INTO inbox VALUES ('a')");

        await().until(() -> Sql.count(url, "inbox") == 0);
    }

    /** The queue's route is not started. Returns the URL of the rows' database. */
    private String startOnRows(String way, String options) throws Exception {
        String url = Db.H2.create();
        Sql.run(url, "CREATE TABLE inbox (id VARCHAR(9))");
        node.context.getRegistry().bind("rows", dataSource(url));
        node.start(r -> {
            RouteDefinition from = r.from(
                    "sql:select id from inbox?dataSource=#rows&onConsume=delete from inbox&initialDelay=0&delay=20");
            from.process(row -> readings.incrementAndGet()).setBody(r.simple("${body[ID]}"));
            send(r, from, way);
            r.from(QUEUE).routeId("store").autoStartup(false).to("collect:x");
            r.from(STORED + options).process(node.out);
        });
        return url;
    }

    @ParameterizedTest
    @CsvSource({"'', first", "&transacted=true, first", "&acknowledgementMode=AUTO_ACKNOWLEDGE, second"})
    void anSjmsMessageThatFailsComesAgainUnlessAModeIsChosen(String options, String stored) throws Exception {
        node.start(r -> {
            r.from("sjms:" + queue + options).process(this::failFirst).to("collect:x");
            r.from(STORED).process(node.out);
        });

        node.send("jms:" + queue, "first");
        node.send("jms:" + queue, "second");

        assertThat(node.out.nextBody()).isEqualTo(stored);
    }

    @Test
    void aMessageWhoseAwaitedBatchInMemoryFailsComesAgain() throws Exception {
        node.start(r -> {
            r.from("jms:" + queue + "&receiveTimeout=50").to("collect:x?await=true");
            r.from("collect:x?mode=time&window=50ms").process(this::failFirst).process(node.out);
        });

        node.send("jms:" + queue, "first");

        assertThat(node.out.nextBody()).isEqualTo(List.of("first"));
    }

    private static JdbcDataSource dataSource(String url) {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL(url);
        return database;
    }
}
