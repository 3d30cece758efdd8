package io.github.camelcollect.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.Garbage;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.internal.monitoring.States;
import io.github.camelcollect.ops.CollectorState;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.camel.Exchange;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.xml.sax.InputSource;

class MaxMemoryTest {
    private static final int KB = 1 << 10;

    @RegisterExtension
    final Routes routes = new Routes();

    private final Semaphore turns = new Semaphore(0);

    public static final class Order {
        final byte[] scan = new byte[100 * KB];
        final Object catalog;

        Order(Object catalog) {
            this.catalog = catalog;
        }
    }

    @BeforeEach
    void aMegabyte() {
        routes.component().setMaxMemory("1MB");
    }

    private long held() {
        return routes.collectors().budget().held();
    }

    private void startJoin(String options) throws Exception {
        routes.start(r -> {
            r.from("direct:order").routeId("order").to("collect:paid");
            r.from("direct:payment").routeId("payment").to("collect:paid");
            r.from("collect:paid?correlate=header.id" + options).routeId("paid").process(routes.out);
            r.from("collect:other?mode=count&count=1000").process(routes.errors);
        });
    }

    /** How many are taken before the first refusal. */
    private int fill(IntFunction<Exchange> send) {
        for (int taken = 0; taken < 1000; taken++) {
            Exception refusal = send.apply(taken).getException();
            if (refusal != null) {
                assertThat(refusal).isInstanceOf(CollectorFullException.class).hasMessageContaining("maxMemory");
                return taken;
            }
        }
        throw new AssertionError("nothing was refused");
    }

    private static Object valueOf100kB(String kind) throws Exception {
        String text = "x".repeat(100 * KB);
        return switch (kind) {
            case "text" -> text;
            case "wideText" -> "€" + "x".repeat(50 * KB);
            case "bytes" -> new byte[100 * KB];
            case "stream" -> new ByteArrayInputStream(new byte[100 * KB]);
            case "map" -> Map.of("lines", List.of(Map.of("scan", text)));
            case "numbers" -> IntStream.range(1000, 4600).boxed().toList();
            case "bean" -> new Order(null);
            case "beans" -> List.of(new Order(null));
            case "jsonNode" -> new ObjectMapper().createObjectNode().put("scan", text);
            case "xml" ->
                DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(new InputSource(new StringReader("<a>" + text + "</a>")));
            default -> throw new IllegalArgumentException(kind);
        };
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"text", "wideText", "bytes", "stream", "map", "numbers", "bean", "beans", "jsonNode", "xml"})
    void ordersAreRefusedAtTheBudgetAndPaymentsDrainIt(String kind) throws Exception {
        startJoin("");
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            values.add(valueOf100kB(kind));
        }

        int taken = fill(id -> routes.trySend("direct:order", values.get(id), "id", id));
        assertThat(taken).isBetween(8, 10);
        assertThat(routes.trySend("direct:order", values.get(19), "id", "more").getException())
                .hasMessageContainingAll("collect:paid holds most", "Set a timeout");

        for (int id = 0; id < taken; id++) {
            routes.send("direct:payment", new byte[200 * KB], "id", id);
        }
        assertThat(routes.out.size()).isEqualTo(taken);
        assertThat(held()).isZero();
    }

    @Test
    void headersQueuedMessagesAndValuesThatAreNotCopiedCountToo() throws Exception {
        startJoin("&copy=false");

        assertThat(fill(n -> routes.trySend("direct:order", "", "id", 7, "scan", new byte[100 * KB])))
                .isBetween(8, 10);
        routes.send("collect:paid?action=resetAll", "");
        assertThat(fill(n -> routes.trySend("direct:order", List.of(new byte[100 * KB]), "id", 7)))
                .isBetween(8, 10);
    }

    @Test
    void whatAllMessagesShareCountsOnce() throws Exception {
        startJoin("");
        Map<Integer, String> catalog =
                IntStream.range(0, 2000).boxed().collect(Collectors.toMap(n -> n, n -> "item " + n));

        assertThat(fill(id -> routes.trySend("direct:order", new Order(catalog), "id", id, "catalog", catalog)))
                .isBetween(6, 8);

        routes.send("collect:paid?action=resetAll", "");
        assertThat(held()).isZero();
    }

    @Test
    void operatorsSeeTheBytesAndAFullJoinIsUnhealthy() throws Exception {
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        routes.context.getRegistry().bind("meters", meters);
        startJoin("");
        IntStream.range(0, 10).forEach(n -> routes.send("collect:other", new byte[100 * KB]));
        assertThat(States.collector(routes.collector("other")).warnings())
                .singleElement()
                .asString()
                .contains("batches are sent early");
        assertThat(HealthCheckRegistry.get(routes.context)
                        .getCheck("collect")
                        .orElseThrow()
                        .call()
                        .getState())
                .isEqualTo(HealthCheck.State.UP);

        fill(id -> routes.trySend("direct:order", new byte[100 * KB], "id", id));

        CollectorState paid = States.collector(routes.collector("paid"));
        assertThat(paid.heldBytes()).isBetween(1000L * KB, paid.maxMemory());
        assertThat(meters.get("camel.collect.memory.bytes")
                        .tag("collector", "paid")
                        .gauge()
                        .value())
                .isEqualTo((double) paid.heldBytes());
        HealthCheck.Result health = HealthCheckRegistry.get(routes.context)
                .getCheck("collect")
                .orElseThrow()
                .call();
        assertThat(health.getState()).isEqualTo(HealthCheck.State.DOWN);
        assertThat(health.getMessage().orElseThrow())
                .contains("collect:paid", "maxMemory")
                .doesNotContain("collect:other");
        assertThat(health.getDetails()).containsEntry("heldBytes", paid.heldBytes());
    }

    @Test
    void theBudgetIsNoOptionOfOneCollector() {
        assertThatThrownBy(() -> startJoin("&maxMemory=1GB")).hasStackTraceContaining("Set it on the component");
    }

    @Test
    void aBatchIsSentEarlyAndTheSmallOnesStay() throws Exception {
        routes.start(
                r -> r.from("collect:x?mode=time&window=1h&correlate=header.id").process(routes.out));
        routes.send("collect:x", "small", "id", "quiet");

        IntStream.range(0, 25).forEach(n -> routes.send("collect:x", new byte[100 * KB], "id", "busy"));

        for (int i = 0; i < 2; i++) {
            CollectedSet early = routes.out.nextSet();
            assertThat(List.of(early.getKey(), early.getSize(), early.getCompletedBy()))
                    .containsExactly("busy", 10, "bytes");
        }
        assertThat(routes.collector("x").openSets()).isEqualTo(2);
    }

    @Test
    void aBatchMakesRoomForAnotherCollector() throws Exception {
        startJoin("");
        IntStream.range(0, 10).forEach(n -> routes.send("collect:other", new byte[100 * KB]));

        routes.send("direct:order", new byte[100 * KB], "id", 1);

        assertThat(routes.errors.nextSet().getCompletedBy()).isEqualTo("bytes");
    }

    @Test
    void aMessageLargerThanTheBudgetIsABatchByItselfAndIsRefusedByAJoin() throws Exception {
        startJoin("");

        routes.send("collect:other", new byte[2048 * KB]);

        assertThat(routes.errors.nextSet().getCompletedBy()).isEqualTo("bytes");
        assertThat(routes.trySend("direct:order", new byte[2048 * KB], "id", 1).getException())
                .isInstanceOf(CollectorFullException.class)
                .hasMessageContaining("more than maxMemory=1024 kB");
        assertThat(held()).isZero();
    }

    @Test
    void aStoppedRouteRefusesAtOnceAndGoesOnWhenItIsStarted() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1").routeId("x").process(routes.out));
        routes.context.getRouteController().stopRoute("x");

        int taken = fill(n -> routes.trySend("collect:x", new byte[100 * KB]));
        assertThat(taken).isBetween(9, 16);
        assertThat(routes.trySend("collect:x", "").getException()).hasMessageContaining("Start that route");

        routes.context.getRouteController().startRoute("x");
        routes.send("collect:x", new byte[100 * KB]);
        await().until(() -> routes.out.size() == taken + 1 && held() == 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "collect:x",
                "direct:route",
                "direct:transacted",
                "seda:queue?blockWhenFull=true",
                "collect:chained",
                "executor",
                "maxOpenSets"
            })
    void everyKindOfSenderWaitsForASlowRoute(String way) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:slow");
        routes.context.getRegistry().bind("pool", pool);

        routes.context
                .getRegistry()
                .bind("required", new SpringTransactionPolicy(new DataSourceTransactionManager(database)));
        if (way.equals("maxOpenSets")) {
            routes.component().setMaxMemory("1GB");
        }
        routes.frozen().start(r -> {
            r.from("direct:route").to("collect:x");
            r.from("direct:transacted")
                    .transacted("required")
                    .split(r.body().tokenize(","))
                    .streaming()
                    .to("collect:x");
            r.from("seda:queue?size=1&pollTimeout=10").to("collect:x");
            r.from("collect:chained?mode=count&count=1&combine=first").to("collect:x");
            r.from("collect:x?mode=mixed&count=2&window=1s"
                            + Map.of("executor", "&executorService=#pool", "maxOpenSets", "&maxOpenSets=5")
                                    .getOrDefault(way, ""))
                    .process(exchange -> turns.acquire())
                    .process(routes.out);
        });
        routes.send("collect:x", "first");
        routes.advance(Duration.ofSeconds(1));
        await().pollInterval(Duration.ofMillis(10)).until(turns::hasQueuedThreads);
        AtomicInteger sent = new AtomicInteger();
        Thread sender = new Thread(() -> {
            for (; sent.get() < 40; sent.incrementAndGet()) {
                routes.send(way.contains(":") ? way : "collect:x", "x".repeat(100 * KB) + sent);
            }
        });

        sender.start();
        try {
            await().pollInterval(Duration.ofMillis(20))
                    .during(Duration.ofMillis(100))
                    .until(() -> sent.get() >= 5 && sent.get() < 20);
        } finally {
            turns.release(21);
        }

        routes.out.next();
        for (int n = 0; n < 40; n += 2) {
            assertThat((List<?>) routes.out.nextBody())
                    .hasSize(2)
                    .first()
                    .asString()
                    .endsWith("x" + n);
        }
        await().until(() -> held() == 0);
        pool.shutdown();
    }

    @Test
    void aRouteThatSendsToItsOwnFullCollectorDoesNotWaitForItself() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=1&combine=first")
                .process(routes.out)
                .filter(r.header("again"))
                .removeHeader("again")
                .to("seda:back?waitForTaskToComplete=Always")
                .endParent());
        routes.start(r -> r.from("seda:back?pollTimeout=10").to("collect:x"));

        assertThat(routes.template().asyncRequestBodyAndHeader("collect:x", new byte[1500 * KB], "again", true))
                .succeedsWithin(Duration.ofSeconds(10));

        await().until(() -> routes.out.size() == 2);
    }

    @Test
    void aListIsLetInIfItDrainsAndABatchTakesOneOfAnySize() throws Exception {
        routes.start(r -> {
            r.from("collect:paid?wires=order,payment&correlate=body.id").process(routes.out);
            r.from("collect:rows?mode=count&count=1000").process(routes.errors);
        });
        IntFunction<Object> nine = first -> IntStream.range(first, first + 9)
                .mapToObj(id -> Map.of("id", id, "scan", new byte[100 * KB]))
                .toList();
        routes.send("collect:paid?wire=order&each=body", nine.apply(0));

        assertThat(routes.trySend("collect:paid?wire=order&each=body", nine.apply(9))
                        .getException())
                .isInstanceOf(CollectorFullException.class);
        routes.send("collect:rows?each=body", nine.apply(0));
        routes.send("collect:paid?wire=payment&each=body", nine.apply(0));

        assertThat(routes.errors.nextSet().getSize()).isEqualTo(9);
        assertThat(routes.out.size()).isEqualTo(9);
        assertThat(held()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "source=header.id,bytes",
        "source=header.id,bean",
        "source=header.id&target=body,bytes",
        "source=body.id&target=body.ids,map",
        "source=body.id&target=body,json"
    })
    void bodiesThatNothingReadsAreNotKept(String options, String kind) throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=100&" + options).process(routes.out));
        Object last = null;

        for (int id = 0; id < 100; id++) {
            last = switch (kind) {
                case "map" -> Map.of("id", id, "scan", new byte[100 * KB]);
                case "json" -> "{\"id\": " + id + ", \"scan\": \"" + "x".repeat(100 * KB) + "\"}";
                default -> valueOf100kB(kind);
            };
            routes.send("collect:x", last, "id", id);
        }

        Exchange batch = routes.out.next();
        assertThat(Sink.setOf(batch).getSize()).isEqualTo(100);
        if (options.equals("source=header.id")) {
            assertThat(batch.getMessage().getBody()).isEqualTo(kind.equals("bytes") ? last : null);
        }
        assertThat(held()).isZero();
    }

    @Test
    void aDiscardUriStillGetsEachWholeMessage() throws Exception {
        routes.start(r -> {
            r.from("collect:x?mode=count&count=100&source=header.id&target=body&discardUri=direct:discards")
                    .process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
        routes.send("collect:x", "first", "id", 1);
        routes.send("collect:x", "second", "id", 2);

        routes.send("collect:x?action=reset", "");

        assertThat(List.of(routes.discards.nextBody(), routes.discards.nextBody()))
                .containsExactly("first", "second");
    }

    @Test
    void aRunningTotalKeepsNoEarlierSet() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2")
                .setBody(r.constant("total"))
                .to("collect:x"));
        byte[] first = new byte[10 * KB];
        WeakReference<Object> gone = new WeakReference<>(first);
        routes.send("collect:x?copy=false", first);
        first = null;

        IntStream.range(0, 500).forEach(n -> routes.send("collect:x", new byte[10 * KB]));

        assertThat(held()).isLessThan(20 * KB);
        Garbage.collectUntil(() -> gone.get() == null);
    }

    @Test
    void aSplitThatDoesNotFitFailsAsAWholeAndFreesItsParts() throws Exception {
        routes.start(r -> {
            r.from("direct:rows")
                    .split(r.body())
                    .streaming()
                    .setBody(exchange -> new byte[100 * KB])
                    .to("collect:x");
            r.from("collect:x?mode=auto")
                    .onException(BranchFailedException.class)
                    .handled(true)
                    .process(routes.errors)
                    .end()
                    .process(routes.out);
        });

        assertThat(routes.trySend("direct:rows", IntStream.range(0, 100).iterator())
                        .getException())
                .isInstanceOf(CollectorFullException.class);

        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContaining("maxMemory");
        assertThat(held()).isZero();
        routes.send("direct:rows", List.of(1, 2));
        assertThat(routes.out.nextSet().getSize()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"500,500", "' 2 kb',2048", "1.5M,1572864", "1GiB,1073741824"})
    void theBudgetIsWrittenAsPeopleWriteSizes(String text, long bytes) throws Exception {
        routes.component().setMaxMemory(text);
        startJoin("");

        assertThat(routes.collectors().budget().limit()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "lots", "101%", "5 TB"})
    void anyOtherTextIsRefusedWithExamples(String text) {
        assertThatThrownBy(() -> routes.component().setMaxMemory(text))
                .hasMessageContainingAll("maxMemory=" + text, "200MB", "25%");
    }
}
