package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.ops.Operations;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.util.CaseInsensitiveMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** What a collector does wherever its sets are kept. */
@ParameterizedClass
@ValueSource(strings = {"memory", "H2", "POSTGRESQL", "MARIADB"})
class StoreContractTest {
    @RegisterExtension
    final TestNodes nodes = new TestNodes() {
        @Override
        public Routes create(String database) {
            Routes node = super.create(database);
            if (database != null && tested == null) {
                tested = node;
                delivered = new SetPortraits(node, StoreContractTest.this::keepParked);
            }
            return node;
        }
    };

    private final String store;
    private String url;
    private Routes tested;
    private SetPortraits delivered;

    record Order(String id, BigDecimal total) {}

    StoreContractTest(String store) {
        this.store = store;
    }

    @BeforeEach
    void createDatabase() {
        url = store.equals("memory") ? null : Db.valueOf(store).create();
    }

    /** Every set that a test has stored must be the same when a later node reads it back. */
    @AfterEach
    void replayOnAnotherNode() throws Exception {
        if (url == null) {
            return;
        }
        List<String> collectors = tested.context.getRouteDefinitions().stream()
                .map(route -> route.getInput().getEndpointUri())
                .filter(uri -> uri.startsWith("collect:"))
                .toList();
        String storedTypes =
                (String) tested.component().getConfiguration().toMap().get("storedTypes");
        tested.close();
        long kept = Sql.count(url, "collect_closed");
        Routes later = nodes.create(url);
        later.component().getConfiguration().setStoredTypes(storedTypes);
        SetPortraits replayed = new SetPortraits(later, id -> {});
        later.start(routes -> collectors.forEach(uri -> routes.from(uri).stop()));
        Operations operations = Operations.of(later.context);
        operations.collectors().forEach(collector -> operations.replayAll(collector.name()));

        await().until(() -> replayed.byId.size() == kept);
        assertThat(kept).isPositive();
        replayed.byId.forEach((id, portraits) ->
                assertThat(portraits).usingRecursiveComparison().isEqualTo(delivered.byId.get(id)));
    }

    /** Takes the set from its node, which can then no longer delete it. */
    private void keepParked(String id) {
        String literal = store.equals("MARIADB") ? "X'" + id.replace("-", "") + "'" : "'" + id + "'";
        // A set that is not stored has an id of Camel's.
        if (id.matches("\\p{XDigit}{8}(-\\p{XDigit}+){4}")) {
            Sql.run(
                    url,
                    "UPDATE collect_closed SET claim = 1, available_at = NULL, last_error = 'kept' WHERE id = "
                            + literal);
        }
    }

    @Test
    void keyedSlotsLeaveInWireOrderAndRepeatsQueue() throws Exception {
        Routes node = nodes.start(url, "collect:x?wires=a,b&correlate=header.id");

        node.send("collect:x?wire=b", "b1", "id", 7, "last", 1L);
        node.send("collect:x?wire=b", "b2", "id", 7);
        node.send("collect:x?wire=a", "other", "id", 8);
        node.send("collect:x?wire=a", "a1", "id", "7", "last", 1L);
        node.send("collect:x?wire=a", "a2", "id", 7);

        Exchange first = node.out.next();
        assertThat(first.getMessage().getBody()).isEqualTo(List.of("a1", "b1"));
        assertThat(first.getMessage().getHeader("last")).isEqualTo(1L);
        assertThat(Sink.setOf(first).isRedelivered()).isFalse();
        assertThat(node.out.nextBody()).isEqualTo(List.of("a2", "b2"));
        assertThat(node.collector("x").openSets()).isOne();
    }

    @Test
    void aNotedFailureIsKeptAndNamedWhenAnOperatorExpiresItsSet() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.errorHandler(routes.defaultErrorHandler().logExhausted(false));
            routes.from("direct:order").routeId("order").to("collect:x");
            routes.from("direct:payment")
                    .routeId("payment")
                    .throwException(new IllegalStateException("no funds"))
                    .to("collect:x");
            routes.from("collect:x?correlate=header.id&timeout=1h")
                    .onException(CollectTimeoutException.class)
                    .handled(true)
                    .process(own.errors)
                    .end()
                    .process(own.out);
        });
        node.trySend("direct:payment", 5, "id", 1);
        node.send("direct:order", "tea", "id", 1);
        node.send("direct:order", "jam", "id", 2);
        Operations operations = Operations.of(node.context);
        assertThat(operations.openSet("x", "1").orElseThrow().failures()).isEqualTo(Map.of("payment", "no funds"));

        assertThat(List.of(operations.expire("x", "1"), operations.expire("x", "3")))
                .containsExactly(true, false);

        assertThat(Sink.caughtBy(node.errors.next())).hasMessageContaining("payment, whose message failed: no funds");
        assertThat(operations.expireAll("x")).isOne();
        assertThat(node.errors.nextBody()).isEqualTo(List.of("jam"));
    }

    @Test
    void anExpiredBatchEndsAsItsWindowWould() throws Exception {
        Routes node = nodes.start(
                url,
                own -> routes ->
                        routes.from("collect:x?mode=mixed&count=5&window=1h").process(own.out));
        node.send("collect:x", 1);

        Operations.of(node.context).expireAll("x");

        assertThat(node.out.nextSet().getCompletedBy()).isEqualTo("window");
    }

    @Test
    void replacedAndResetMessagesGoToTheDiscardUri() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("collect:x?correlate=none&wires=a,b&combine=object&discardUri=direct:discards")
                    .process(own.out);
            routes.from("direct:discards").process(own.discards);
        });

        node.send("collect:x?wire=a", "old");
        node.send("collect:x?wire=a", "emptied");
        node.send("collect:x?action=reset", null);
        node.send("collect:x?wire=b", 2);
        node.send("collect:x?wire=a", 1);

        assertThat(List.of(node.discards.nextBody(), node.discards.nextBody())).containsExactly("old", "emptied");
        assertThat(node.out.nextBody()).isEqualTo(Map.of("a", 1, "b", 2));
    }

    @Test
    void aTimeoutNamesTheMissingWire() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.onException(CollectTimeoutException.class).handled(true).process(own.errors);
            routes.from("collect:x?wires=a,b&correlate=header.id&timeout=50").process(own.out);
        });

        node.send("collect:x?wire=a", "alone", "id", 1);

        Exchange failed = node.errors.next();
        assertThat(failed.getMessage().getBody()).isEqualTo(List.of("alone"));
        assertThat(Sink.setOf(failed).getMissing()).containsExactly("b");
    }

    @Test
    void aFailedBranchFillsItsSlotInARun() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:in").multicast().to("direct:a", "direct:b");
            routes.from("direct:a").routeId("a").to("collect:x");
            routes.from("direct:b")
                    .routeId("b")
                    .throwException(new IllegalStateException("no"))
                    .to("collect:x");
            routes.from("collect:x?onFail=collect").process(own.out);
        });

        node.trySend("direct:in", "v");

        assertThat(node.out.nextBody()).isEqualTo(List.of("v", Map.of("success", false, "error", "no")));
    }

    @Test
    void nestedSplitsAreRejoined() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:in").split(routes.body()).split(routes.body()).to("collect:inner");
            routes.from("collect:inner?mode=auto").to("collect:outer");
            routes.from("collect:outer?mode=auto").process(own.out);
        });
        List<List<Integer>> nested = List.of(List.of(1, 2), List.of(), List.of(3));

        node.send("direct:in", nested);

        assertThat(node.out.nextBody()).isEqualTo(nested);
    }

    @Test
    void anInnerSetThatWasHeldStillReachesItsOuterSet() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:in").split(routes.body()).split(routes.body()).to("collect:inner");
            routes.from("collect:inner?mode=auto")
                    .routeId("inner")
                    .autoStartup(false)
                    .to("collect:outer");
            routes.from("collect:outer?mode=auto").process(own.out);
        });
        List<List<Integer>> nested = List.of(List.of(1, 2), List.of(3));
        CompletableFuture<?> sent = CompletableFuture.runAsync(() -> node.send("direct:in", nested));
        await().until(() -> Operations.of(node.context).collector("inner").waitingSets() == 1);
        assertThat(sent).as("the split waits for its held set").isNotDone();

        node.context.getRouteController().startRoute("inner");

        assertThat(node.out.nextBody()).isEqualTo(nested);
        assertThat(sent).succeedsWithin(Duration.ofSeconds(10));
    }

    @Test
    void rowsOfSqlStillIgnoreTheCaseOfTheirKeys() throws Exception {
        Routes node = nodes.start(url, "collect:x?wires=a,b&correlate=header.k&combine=keyMatch&matchOn=id&join=inner");
        for (String wire : List.of("a", "b")) {
            Map<String, Object> row = wire.equals("a") ? new LinkedCaseInsensitiveMap<>() : new CaseInsensitiveMap();
            row.put("ID", 1);
            row.put(wire, true);
            node.send("collect:x?wire=" + wire, List.of(row), "k", 1);
        }

        assertThat(node.out.nextBody()).isEqualTo(List.of(Map.of("ID", 1, "a", true, "b", true)));
    }

    @Test
    void partsFromElsewhereAreOrderedAndALateOneIsRefused() throws Exception {
        Routes node = nodes.start(url, "collect:x?mode=auto&correlate=header.id&partIndex=header.i&partCount=header.n");

        node.send("collect:x", "c", "id", "s", "i", 2, "n", 3);
        node.send("collect:x", "stale", "id", "s", "i", 0);
        node.send("collect:x", "a", "id", "s", "i", 0);
        node.send("collect:x", "b", "id", "s", "i", 1);

        assertThat(node.out.nextBody()).isEqualTo(List.of("a", "b", "c"));
        assertThat(node.trySend("collect:x", "b", "id", "s", "i", 1).getException())
                .hasMessageContaining("late");
    }

    @Test
    void eachBatchModeEndsItsSet() throws Exception {
        Map<String, String> endings = Map.of(
                "mode=count&count=2", "count",
                "mode=mixed&count=9&window=500", "window",
                "mode=propertyChange&changeOn=body&includeChange=true", "change",
                "mode=manual&timeout=500", "timeout",
                "mode=manual&completionPredicate=${variable.collect.results[0].payload} != ${body}", "predicate");
        Routes node = nodes.start(
                url,
                own -> routes -> endings.forEach(
                        (options, ending) -> routes.from("collect:" + ending + "?combine=string&joiner=-&" + options)
                                .process(own.out)));

        for (String name : endings.values()) {
            node.send("collect:" + name, "a");
            node.send("collect:" + name, "b");
        }

        for (int i = 0; i < endings.size(); i++) {
            Exchange batch = node.out.next();
            assertThat(batch.getMessage().getBody()).isEqualTo("a-b");
            assertThat(Sink.setOf(batch).getCompletedBy())
                    .isEqualTo(Sink.setOf(batch).getCollector());
        }
    }

    @Test
    void aWindowSendsWhatCame() throws Exception {
        Routes node = nodes.start(url, "collect:x?mode=time&window=100&reduce=$A + payload&initial=1");

        node.send("collect:x", 2);

        assertThat(node.out.nextBody()).isEqualTo(3);
    }

    @Test
    void oddKeysAndValuesAreKeptApartAndWhole() throws Exception {
        Routes node = nodes.start(url, "collect:x?mode=manual&correlate=header.id");
        String longKey = "k".repeat(10_000);
        List<String> keys = List.of(
                "'; DROP TABLE collect_key; --",
                "\"",
                "a\0b",
                "a\0c",
                "\uD83D\uDE00",
                "a",
                "A",
                "a b",
                "a  b",
                longKey,
                longKey + "!");

        keys.forEach(key -> node.send("collect:x", Map.of(key, key), "id", key));
        node.send("collect:x?action=completeAll", null);

        Map<String, Object> bodies = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            Exchange set = node.out.next();
            bodies.put(Sink.setOf(set).getKey(), set.getMessage().getBody());
        }
        keys.forEach(key -> assertThat(bodies.get(key)).isEqualTo(List.of(Map.of(key, key))));
    }

    @Test
    void anEarlierCollectorsVariableAndOwnClassesGoThrough() throws Exception {
        Routes node = nodes.create(url);
        node.component().getConfiguration().setStoredTypes(Order.class.getPackageName());
        node.start(routes -> {
            routes.from("collect:first?mode=count&count=1&combine=first").to("collect:second?wire=first");
            routes.from("collect:second?correlate=none")
                    .setHeader(
                            "inner",
                            routes.simple("${variable.collect.results[0].variables[collect].results[0].payload}"))
                    .process(node.out);
        });
        Order order = new Order("o1", new BigDecimal("1.50"));

        node.send("collect:first", order);

        Exchange set = node.out.next();
        assertThat(set.getMessage().getBody()).isEqualTo(List.of(order));
        assertThat(set.getMessage().getHeader("inner")).isEqualTo(order);
    }

    @Test
    void aSpooledStreamIsReadAndItsFileDeleted(@TempDir Path spool) throws Exception {
        Routes node = nodes.create(url);
        node.context.getStreamCachingStrategy().setSpoolEnabled(true);
        node.context.getStreamCachingStrategy().setSpoolThreshold(16);
        node.context.getStreamCachingStrategy().setSpoolDirectory(spool.toFile());
        node.start(routes ->
                routes.from("collect:x?mode=count&count=2&combine=bytes").process(node.out));

        node.send("collect:x", new BufferedInputStream(new ByteArrayInputStream(new byte[100])));
        node.send("collect:x", new BufferedInputStream(new ByteArrayInputStream(new byte[200])));

        assertThat(node.out.nextBody()).isEqualTo(new byte[300]);
        await().untilAsserted(() -> assertThat(spool).isEmptyDirectory());
    }

    @Test
    void aFullCollectorRefusesOnlyNewSets() throws Exception {
        Routes node = nodes.start(url, "collect:x?mode=count&count=2&correlate=body&maxOpenSets=1");

        node.send("collect:x", "a");
        assertThat(node.trySend("collect:x", "b").getException()).isInstanceOf(CollectorFullException.class);
        node.send("collect:x", "a");
        node.send("collect:x", "b");

        assertThat(node.out.nextBody()).isEqualTo(List.of("a", "a"));
    }

    @Test
    void setsWaitInOrderForAStoppedRoute() throws Exception {
        Routes node = nodes.start(url, "collect:x?mode=count&count=1&combine=first");
        node.context.getRouteController().stopRoute("joined");

        node.send("collect:x", 1);
        node.send("collect:x", 2);
        assertThat(node.out.size()).isZero();
        node.context.getRouteController().startRoute("joined");
        node.send("collect:x", 3);

        Exchange first = node.out.next();
        assertThat(Sink.setOf(first).isRedelivered()).isFalse();
        assertThat(List.of(first.getMessage().getBody(), node.out.nextBody(), node.out.nextBody()))
                .containsExactly(1, 2, 3);
    }

    @Test
    void concurrentSendersPutEachMessageInOneSet() throws Exception {
        Routes node = nodes.start(url, "collect:x?mode=count&count=10&correlate=header.id");
        List<Thread> senders = IntStream.range(0, 8)
                .mapToObj(sender -> new Thread(() ->
                        IntStream.range(0, 50).forEach(n -> node.send("collect:x", sender * 50 + n, "id", n % 5))))
                .toList();

        senders.forEach(Thread::start);

        List<Object> seen = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            seen.addAll((List<?>) node.out.nextBody());
        }
        assertThat(seen).hasSize(400).doesNotHaveDuplicates();
    }
}
