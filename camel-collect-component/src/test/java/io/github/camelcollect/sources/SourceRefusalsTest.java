package io.github.camelcollect.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.camelcollect.Routes;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.Consumer;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.component.seda.SedaComponent;
import org.apache.camel.component.sjms.SjmsComponent;
import org.apache.camel.component.stub.StubComponent;
import org.apache.camel.component.timer.TimerComponent;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.processor.idempotent.FileIdempotentRepository;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.apache.camel.util.ObjectHelper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused at start-up as unsafe, and what is not. No route is started, so no consumer connects to anything. */
class SourceRefusalsTest {
    private static final String BATCH = "mode=mixed&count=10&window=1s";
    private static final String JOIN = "wires=a,b&correlate=header.id&timeout=1m";
    private static final String KAFKA = "kafka:orders?brokers=unused.invalid:1&groupId=g";

    @RegisterExtension
    final Routes routes = new Routes().withDatabase();

    @TempDir
    Path folder;

    @BeforeEach
    void addComponents() {
        routes.context.setAutoStartup(false);
        routes.context.addComponent("jms", JmsComponent.jmsComponent(new ActiveMQConnectionFactory("vm://0")));
        routes.context.addComponent("clock", new TimerComponent());
        routes.context.addComponent("acme", new Unknown());
        routes.context
                .getRegistry()
                .bind(
                        "durable",
                        FileIdempotentRepository.fileIdempotentRepository(
                                folder.resolve("keys").toFile()));
        routes.context.getRegistry().bind("memory", new MemoryIdempotentRepository());
    }

    private String uri(String source) {
        return source.replace("FILE", "file:" + folder).replace("KAFKA", KAFKA);
    }

    private ProcessorDefinition<?> from(RouteBuilder r, String source) {
        return r.from(uri(source)).routeId("in");
    }

    /** Starts these routes and the collector {@code x}, and returns why they were refused; null if they were not. */
    private String refusal(String collector, LambdaRouteBuilder senders) {
        Throwable thrown = catchThrowable(() -> routes.start(r -> {
            senders.accept(r);
            r.from("collect:x?" + collector).process(routes.out);
        }));
        while (thrown != null && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        return thrown == null ? null : thrown.toString();
    }

    private static void assertRefusedFor(String reason, String refusal) {
        if (reason == null) {
            assertThat(refusal).isNull();
        } else {
            assertThat(refusal).contains("Route 'in' cannot use collect:x", reason, "dataSource", "acknowledge=atSend");
        }
    }

    /** Adds the named steps, and returns where the next one goes. */
    private static ProcessorDefinition<?> through(RouteBuilder r, ProcessorDefinition<?> start, String steps) {
        ProcessorDefinition<?> at = start;
        for (String step : ObjectHelper.isEmpty(steps) ? new String[0] : steps.split(" ", -1)) {
            at = switch (step) {
                case "split" -> at.split(r.body());
                case "aggregate" ->
                    at.aggregate(r.constant(1), AggregationStrategies.groupedBody())
                            .completionSize(2);
                case "resequence" -> at.resequence(r.body());
                case "eager" -> at.idempotentConsumer(r.body()).idempotentRepository("durable");
                case "lazy" ->
                    at.idempotentConsumer(r.body())
                            .idempotentRepository("durable")
                            .eager(false);
                case "inMemory" -> at.idempotentConsumer(r.body()).idempotentRepository("memory");
                case "completionEager" ->
                    at.idempotentConsumer(r.body())
                            .idempotentRepository("memory")
                            .completionEager(true);
                case "fanIn" -> {
                    at.multicast().to("collect:run?wire=a", "collect:run?wire=b");
                    yield r.from("collect:run");
                }
                case "rejoin" -> {
                    at.split(r.body()).to("collect:parts");
                    yield r.from("collect:parts?mode=auto");
                }
                case "batch", "awaited", "stored", "atSend" -> {
                    at.to("collect:first" + (step.equals("awaited") ? "?await=true" : ""));
                    yield r.from("collect:first?" + BATCH
                            + Map.of("stored", "&dataSource=#db", "atSend", "&acknowledge=atSend")
                                    .getOrDefault(step, ""));
                }
                case "wireTap", "list", "anywhere" -> {
                    switch (step) {
                        case "wireTap" -> at.wireTap("direct:next");
                        case "list" -> at.recipientList(r.constant("log:a, direct:next"));
                        default -> at.toD("${header.to}");
                    }
                    yield r.from("direct:next");
                }
                default -> {
                    at.to(step);
                    yield r.from(step);
                }
            };
        }
        return at;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "jms:q | acknowledges each message",
                "jms:q?transacted=true | acknowledges each message",
                "acme:q | acknowledges each message",
                "acme:wrapping:jms:q | acknowledges each message",
                "acme:wrapping:FILE | acknowledges each message",
                "sql:select 1?dataSource=#db&onConsume=delete from t | acknowledges each message",
                "sql:select 1?dataSource=#db |",
                "acme:wrapping:timer:t |",
                "timer:t |",
                "clock:t |",
                "scheduler:t |",
                "direct:in |",
                "seda:in |",
                "stub:jms:q |",
                "netty:tcp://localhost:0 |",
                "FILE |",
                "FILE?noop=true |",
                "FILE?noop=true&idempotent=false |",
                "KAFKA |",
                "kafka:orders?brokers=unused.invalid:1 |",
                "FILE?idempotent=true&idempotentRepository=#durable | idempotentEager=false",
                "FILE?noop=true&idempotentRepository=#durable | idempotentEager=false",
                "FILE?readLock=idempotent&idempotentRepository=#durable | readLock",
                "FILE?inProgressRepository=#durable | inProgressRepository",
                "FILE?idempotent=true&idempotentRepository=#durable&idempotentEager=false |",
                "FILE?idempotent=true&idempotentRepository=#memory |",
            })
    void aConsumerIntoABatchInMemory(String source, String reason) {
        assertRefusedFor(reason, refusal(BATCH, r -> from(r, source).to("collect:x")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "| | " + BATCH + " | await=true on the send,",
                "| | mode=count&count=2 | await=true on the send and a timeout",
                "| ?wire=a | " + JOIN + " | await=true",
                "| ?wire=a | mode=latest | await=true",
                "direct:next | | " + BATCH + " | await=true",
                "list | | " + BATCH + " | await=true",
                "fanIn | | " + BATCH + " | await=true",
                "rejoin | | " + BATCH + " | await=true",
                "awaited | | " + BATCH + " | await=true",
                "seda:next | ?await=true | " + BATCH + " | does not wait for a queue",
                "wireTap | ?await=true | " + BATCH + " | does not wait for a queue",
                "aggregate | ?await=true | " + BATCH + " | does not wait for a queue",
                "| ?await=true | " + BATCH + " |",
                "| ?reply=true | " + BATCH + " |",
                "| ?action=complete | " + BATCH + " |",
                "| | " + BATCH + "&dataSource=#db |",
                "| | " + BATCH + "&acknowledge=atSend |",
                "seda:next?waitForTaskToComplete=Always | ?await=true | " + BATCH + " |",
                "fanIn | ?await=true | " + BATCH + " |",
                "stored | | " + BATCH + " |",
                "atSend | | " + BATCH + " |",
                "anywhere | | " + BATCH + " |",
                "split | | mode=auto |",
            })
    void aBrokerThatCannotBeHeld(String steps, String send, String collector, String reason) {
        assertRefusedFor(
                reason,
                refusal(
                        collector,
                        r -> through(r, from(r, "jms:q"), steps).to("collect:x" + (send == null ? "" : send))));
    }

    @ParameterizedTest
    @CsvSource({
        "seda:next, " + BATCH,
        "direct:next, " + BATCH + "&keep=none&combine=string",
        "split, " + BATCH + "&endWithSource=true",
        "direct:next, correlate=none&timeout=1m"
    })
    void awaitIsNotOfferedWhereItWouldNotWork(String steps, String collector) {
        assertThat(refusal(collector, r -> through(r, from(r, "jms:q"), steps).to("collect:x")))
                .contains("acknowledge=atSend")
                .doesNotContain("await");
    }

    @ParameterizedTest
    @CsvSource({
        "pollEnrich, FILE, , a step polls",
        "pollEnrich, jms:q, , a step polls",
        "poll, jms:q, , a step polls",
        "pollEnrich, jms:q, ?await=true,",
        "pollEnrich, FILE?noop=true, ,",
        "pollEnrich, seda:other, ,",
        "pollEnrich, http://unused.invalid/rates, ,",
        "afterwards, jms:q, ,"
    })
    void whatAStepPollsIsASourceToo(String step, String polled, String send, String reason) {
        String collect = "collect:x" + (send == null ? "" : send);
        assertRefusedFor(reason, refusal(BATCH, r -> {
            switch (step) {
                case "poll" -> from(r, "timer:t").poll(uri(polled)).to(collect);
                case "pollEnrich" -> from(r, "timer:t").pollEnrich(uri(polled)).to(collect);
                default -> from(r, "timer:t").to(collect).pollEnrich(uri(polled));
            }
        }));
    }

    @ParameterizedTest
    @CsvSource({
        "jms:q?asyncConsumer=true, , &dataSource=#db, true",
        "jms:q?asyncConsumer=true, ?await=true, , true",
        "jms:q?asyncConsumer=true, , , true",
        "sjms:q?asyncConsumer=true, , &dataSource=#db, true",
        "acme:wrapping:eager:q, , &dataSource=#db, true",
        "jms:q?asyncConsumer=true&transacted=true, , &dataSource=#db, false",
        "jms:q?asyncConsumer=true&synchronous=true, ?await=true, , false",
        "jms:q?asyncConsumer=true, , &dataSource=#db&acknowledge=atSend, false"
    })
    void aConsumerThatDoesNotWaitForItsExchange(String source, String send, String more, boolean refused) {
        JmsComponent eager = JmsComponent.jmsComponent(new ActiveMQConnectionFactory("vm://0"));
        eager.setAsyncConsumer(true);
        routes.context.addComponent("eager", eager);
        routes.context.getComponent("sjms", SjmsComponent.class).setConnectionFactory(eager.getConnectionFactory());

        String refusal = refusal(
                BATCH + (more == null ? "" : more), r -> from(r, source).to("collect:x" + (send == null ? "" : send)));

        if (refused) {
            assertThat(refusal)
                    .contains("Route 'in'", "asyncConsumer", "concurrentConsumers", "transacted=true", "atSend");
        } else {
            assertThat(refusal).isNull();
        }
    }

    @Test
    void aBrokerMayFanOut() {
        assertRefusedFor(
                null, refusal("", r -> from(r, "jms:q").multicast().to("collect:x?wire=a", "collect:x?wire=b")));
    }

    @ParameterizedTest
    @CsvSource({"deadLetter, acknowledges", "handled, acknowledges", "unhandled,", "onCompletion,"})
    void aBrokersFailuresInABatch(String handler, String reason) {
        assertRefusedFor(reason, refusal(BATCH, r -> {
            switch (handler) {
                case "deadLetter" -> r.errorHandler(r.deadLetterChannel("collect:x"));
                case "handled" -> r.onException(Exception.class).handled(true).to("collect:x");
                case "unhandled" -> r.onException(Exception.class).to("collect:x");
                default -> r.onCompletion().to("collect:x");
            }
            from(r, "jms:q").to("log:a");
        }));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "KAFKA | | | | partition",
                "KAFKA | | &await=true | | partition",
                "KAFKA | seda:next | | | partition",
                "KAFKA | fanIn | | | partition",
                "KAFKA | batch | | | partition",
                "FILE | split | | | all the parts of a file",
                "FILE | split direct:next | | | all the parts of a file",
                "FILE | split fanIn | | | all the parts of a file",
                "FILE | | &each=body | | all the parts of a file",
                "FILE | | | |",
                "FILE | rejoin | | |",
                "FILE | split stored | | |",
                "direct:in | split | | |",
                "KAFKA | | | &dataSource=#db |",
                "KAFKA | | | &acknowledge=atSend |",
                "FILE | split | | &dataSource=#db |",
            })
    void aJoinByKeyInMemory(String source, String steps, String send, String more, String reason) {
        String refusal = refusal(
                JOIN + (more == null ? "" : more),
                r -> through(r, from(r, source), steps).to("collect:x?wire=a" + (send == null ? "" : send)));

        assertRefusedFor(reason, refusal);
        assertThat(String.valueOf(refusal)).doesNotContain("await");
    }

    @ParameterizedTest
    @ValueSource(strings = {"KAFKA", "FILE"})
    void aMessageThatFillsAllTheWiresOfItsKeyComesAgainWhole(String source) {
        assertRefusedFor(
                null,
                refusal(
                        JOIN,
                        r -> from(r, source)
                                .split(r.body())
                                .filter(r.body().isNotNull())
                                .multicast()
                                .to("collect:x?wire=a", "collect:x?wire=b")));
    }

    @Test
    void oneTopicWithBothKindsOfRecordIsAJoin() {
        assertRefusedFor(
                "partition",
                refusal(
                        JOIN,
                        r -> from(r, "KAFKA")
                                .choice()
                                .when(r.header("order"))
                                .to("collect:x?wire=a")
                                .otherwise()
                                .to("collect:x?wire=b")));
    }

    @ParameterizedTest
    @CsvSource({"KAFKA, , partition", "KAFKA&batching=true, split, partition", "KAFKA, split,", "FILE, ,"})
    void partsThatSayWhichTheyAre(String source, String steps, String reason) {
        assertRefusedFor(
                reason,
                refusal(
                        "mode=auto&correlate=header.id&partIndex=header.i&partCount=header.n",
                        r -> through(r, from(r, source), steps).to("collect:x")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "FILE | split aggregate | | aggregate()",
                "KAFKA | aggregate direct:next | | aggregate()",
                "FILE | split resequence | | resequence()",
                "FILE | batch aggregate | | aggregate()",
                "FILE | seda:next?discardWhenFull=true | | discardWhenFull",
                "FILE | seda:next?discardIfNoConsumers=true | | discardIfNoConsumers",
                "FILE | seda:next?purgeWhenStopping=true | | purgeWhenStopping",
                "FILE | disruptor:next | | disruptor:next",
                "FILE | split eager | | eager=false",
                "KAFKA | eager | | eager=false",
                "FILE | completionEager | | completionEager",
                "FILE | awaited | | held no further than a send with await=true",
                "FILE | split lazy | |",
                "FILE | split inMemory | |",
                "FILE | split seda:next?blockWhenFull=true | |",
                "FILE | wireTap | |",
                "FILE | split aggregate | &acknowledge=atSend |",
                "FILE | split aggregate | &dataSource=#db |",
                "timer:t | aggregate | |",
            })
    void aHeldSourceBehindSomething(String source, String steps, String more, String reason) {
        assertRefusedFor(
                reason,
                refusal(
                        BATCH + (more == null ? "" : more),
                        r -> through(r, from(r, source), steps).to("collect:x")));
    }

    @ParameterizedTest
    @CsvSource({
        "jms:q, aggregate, , aggregate()",
        "jms:q, resequence, , resequence()",
        "jms:q, seda:next?purgeWhenStopping=true, , purgeWhenStopping",
        "jms:q, awaited seda:next, , waitForTaskToComplete=Always",
        "FILE, split aggregate, , aggregate()",
        "KAFKA, eager, , eager=false",
        "jms:q, aggregate, &acknowledge=atSend,",
        "jms:q, seda:next, ,",
        "timer:t, aggregate, ,"
    })
    void whatDefeatsTheWaitBeforeAStoredCollectorIsWarnedOf(String source, String steps, String more, String reason) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream console = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            String collector = BATCH + "&dataSource=#db" + (more == null ? "" : more);
            assertRefusedFor(
                    null,
                    refusal(collector, r -> through(r, from(r, source), steps).to("collect:x")));
        } finally {
            System.setErr(console);
        }

        assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("Route 'in' can lose")))
                .hasSize(reason == null ? 0 : 1)
                .allMatch(line -> line.contains(reason) && line.contains("acknowledge=atSend"));
    }

    @Test
    void whatIsBesideTheWayDefeatsNothing() {
        assertRefusedFor(
                null,
                refusal(
                        BATCH,
                        r -> from(r, "FILE")
                                .to("seda:audit?discardWhenFull=true")
                                .aggregate(r.constant(1), AggregationStrategies.groupedBody())
                                .completionSize(2)
                                .to("log:totals")
                                .end()
                                .to("collect:x")));
    }

    @Test
    void aQueueMayDiscardByItsComponentsDefault() {
        routes.context.getComponent("seda", SedaComponent.class).setDefaultDiscardWhenFull(true);

        assertRefusedFor(
                "discardWhenFull",
                refusal(BATCH, r -> through(r, from(r, "FILE"), "seda:next").to("collect:x")));
    }

    @Test
    void aStoredSetIsAHeldSource() {
        assertThat(refusal(
                        BATCH,
                        r -> through(r, from(r, "direct:in"), "stored aggregate")
                                .to("collect:x")))
                .contains("collect:first has to wait", "aggregate()");
    }

    @Test
    void routesThatCallEachOtherAreFollowedToAnEnd() {
        assertRefusedFor(null, refusal(BATCH, r -> {
            from(r, "FILE").to("direct:tree");
            r.from("direct:tree").to("collect:x").split(r.body()).to("direct:tree");
        }));
    }

    @ParameterizedTest
    @CsvSource({"jms:q, true", "timer:t, false"})
    void aReferenceIsWhatItStandsFor(String source, boolean refused) {
        routes.context.getRegistry().bind("source", routes.context.getEndpoint(source));
        assertRefusedFor(
                refused ? "acknowledges" : null,
                refusal(BATCH, r -> from(r, "ref:source").to("collect:x")));
    }

    @ParameterizedTest
    @CsvSource({"jms:q, true", "timer:t, false"})
    void aKameletIsTheConsumerInsideIt(String source, boolean refused) {
        String refusal = refusal(BATCH, r -> {
            r.routeTemplate("feed").from(source).to("kamelet:sink");
            r.from("kamelet:feed").to("collect:x");
        });

        assertThat(refusal != null).as(refusal).isEqualTo(refused);
    }

    @Test
    void aTestMayStubTheBroker() {
        routes.context.removeComponent("jms");
        routes.context.addComponent("jms", new StubComponent());

        assertRefusedFor(null, refusal(BATCH, r -> from(r, "jms:q").to("collect:x")));
    }

    @Test
    void aTestMayReplaceTheConsumer() throws Exception {
        RouteBuilder.addRoutes(routes.context, r -> from(r, "jms:q").to("collect:x"));
        AdviceWith.adviceWith(routes.context, "in", advice -> advice.replaceFromWith("direct:in"));

        assertRefusedFor(null, refusal(BATCH, r -> {}));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whicheverRouteIsAddedLastIsRefused(boolean collectorFirst) throws Exception {
        routes.context.setAutoStartup(true);
        List<LambdaRouteBuilder> both = List.of(
                r -> from(r, "acme:q").to("collect:x"),
                r -> r.from("collect:x?" + BATCH).process(routes.out));
        routes.start(r -> {}).start(both.get(collectorFirst ? 1 : 0));

        assertThatThrownBy(() -> routes.start(both.get(collectorFirst ? 0 : 1)))
                .hasStackTraceContaining("Route 'in' cannot use collect:x. acme:q acknowledges");
        assertThat(catchThrowable(() -> routes.start(r -> r.from("direct:other").to("log:other"))))
                .isNull();
    }

    /** A component that is in no catalog. Its endpoints {@code wrapping:uri} stand for another, as those of {@code master:} do. */
    private static final class Unknown extends DefaultComponent {
        @Override
        protected Endpoint createEndpoint(String uri, String path, Map<String, Object> options) {
            class Plain extends DefaultEndpoint {
                Plain() {
                    super(uri, Unknown.this);
                }

                @Override
                public Producer createProducer() {
                    throw new UnsupportedOperationException();
                }

                @Override
                public Consumer createConsumer(Processor processor) {
                    return new DefaultConsumer(this, processor);
                }
            }
            class Wrapping extends Plain implements DelegateEndpoint {
                @Override
                public Endpoint getEndpoint() {
                    return getCamelContext().getEndpoint(path.substring("wrapping:".length()));
                }
            }
            return path.startsWith("wrapping:") ? new Wrapping() : new Plain();
        }
    }
}
