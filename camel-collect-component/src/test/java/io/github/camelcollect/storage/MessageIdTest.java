package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Messages that are known by an id: that of {@code messageId}, or that of the stored set which they stem from. */
@ParameterizedClass
@EnumSource(Db.class)
class MessageIdTest {
    private static final String EACH = "collect:x?mode=count&count=1&combine=first";
    private static final String BY_HEADER = EACH + "&messageId=header.id";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final Db db;
    private String url;

    MessageIdTest(Db db) {
        this.db = db;
    }

    @BeforeEach
    void createDatabase() {
        url = db.create();
    }

    @Test
    void aRepeatIsCountedAndNotAddedAfterItsSetHasLeftAndItsNodeHasGone() throws Exception {
        Routes first = nodes.start(url, BY_HEADER);
        IntStream.range(0, 40).forEach(id -> first.send("collect:x", "first", "id", id));
        first.send("collect:x", "again", "id", 7);
        assertThat(first.out.size()).isEqualTo(40);
        first.close();

        Routes second = nodes.create(url);
        second.start(routes -> {
            routes.from(BY_HEADER + "&discardUri=direct:discards").process(second.out);
            routes.from("direct:discards").process(second.discards);
        });
        second.send("collect:x", "again", "id", "7");
        second.send("collect:x", "new", "id", 40);
        assertThat(second.out.nextBody()).isEqualTo("new");
        assertThat(second.discards.size()).isZero();
        assertThat(Operations.of(second.context).collector("x").toString()).contains("repeated=1");
    }

    @Test
    void eachWireHasItsOwnIdsAndMayHaveItsOwnExpression() throws Exception {
        Routes node = nodes.create(url).startYaml("""
                - from:
                    uri: collect:x
                    parameters: {correlate: header.k, wires: "a,b", messageId: header.id}
                    steps: [to: "mock:out"]
                - from:
                    uri: direct:b
                    steps: [to: {uri: "collect:x", parameters: {wire: b, messageId: body}}]
                """);
        for (int round = 0; round < 2; round++) {
            node.send("collect:x?wire=a", "a" + round, "k", 1, "id", 1);
            node.send("direct:b", 1, "k", 1, "id", 2 + round);
        }
        assertThat(node.context.getEndpoint("mock:out", MockEndpoint.class).getExchanges())
                .hasSize(1);
        assertThat(Sql.count(url, "collect_key")).isZero();
    }

    @Test
    void anIdThatASendReadsBelongsToThatSendWhateverTheOrderOfTheRoutes() throws Exception {
        String send = "collect:x?messageId=body";
        for (List<String> names : List.of(List.of("a", "b"), List.of("new", "b", "a"))) {
            Routes node = nodes.start(url, own -> routes -> {
                names.forEach(name -> routes.from("direct:" + name).to(send));
                routes.from("direct:twice").to(send).to(send);
                routes.from("direct:dynamic1").toD("${header.to}");
                routes.from("direct:dynamic2").toD("${header.to}");
                routes.from(EACH).process(own.out);
            });
            names.forEach(name -> node.send("direct:" + name, 1));
            List.of("twice", "dynamic1", "dynamic2").forEach(name -> node.send("direct:" + name, 1, "to", send));
            assertThat(node.out.size()).isEqualTo(names.contains("new") ? 1 : 6);
            node.close();
        }
    }

    @Test
    void sourcesThatShareASendHaveTheirOwnIds() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:a").to("direct:shared");
            routes.from("direct:b").to("direct:shared");
            routes.from("direct:shared").to("collect:x?messageId=body");
            routes.from("direct:c").to("seda:shared?waitForTaskToComplete=Always");
            routes.from("direct:d").to("seda:shared?waitForTaskToComplete=Always");
            routes.from("seda:shared").to("collect:x?messageId=body");
            routes.from(EACH).process(own.out);
        });
        List.of("a", "b", "c", "d", "a", "c").forEach(name -> node.send("direct:" + name, 1));
        await().until(() -> Sql.count(url, "collect_closed") == 0);
        assertThat(node.out.size()).isEqualTo(4);
    }

    @Test
    void soDoSourcesThatDifferOnlyInTheirOptions() throws Exception {
        for (List<Integer> delays : List.of(List.of(1, 2), List.of(2, 1))) {
            CountDownLatch sent = new CountDownLatch(2);
            Routes node = nodes.start(url, own -> routes -> {
                delays.forEach(delay -> routes.from("timer:outbox?repeatCount=1&delay=" + delay)
                        .to("direct:shared")
                        .process(exchange -> sent.countDown()));
                routes.from("direct:shared").setBody(routes.constant(1)).to("collect:x?messageId=body");
                routes.from(EACH).process(own.out);
            });
            await().until(() -> sent.getCount() == 0 && Sql.count(url, "collect_closed") == 0);
            assertThat(node.out.size()).isEqualTo(delays.get(0) == 1 ? 2 : 0);
            node.close();
        }
    }

    @Test
    void soDoesTheIdOfASplitThatIsRejoined() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:a").split(routes.body()).to("collect:x?messageId=header.id");
            routes.from("direct:b").split(routes.body()).to("collect:x?messageId=header.id");
            routes.from("collect:x?mode=auto").process(own.out);
        });
        List.of("a", "b", "a").forEach(name -> node.send("direct:" + name, List.of(1, 2), "id", 1));
        await().until(() -> Sql.count(url, "collect_closed") == 0);
        assertThat(node.out.size()).isEqualTo(2);
    }

    @Test
    void sendsShareTheirIdsByAWireOrByTheCollectorsOwnOption() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:a").to("collect:x?messageId=body&wire=w").to("collect:x");
            routes.from("direct:b").to("collect:x?messageId=body&wire=w").to("collect:x");
            routes.from(BY_HEADER).process(own.out);
        });
        node.send("direct:a", 1, "id", 1);
        node.send("direct:b", 1, "id", 1);
        assertThat(node.out.size()).isEqualTo(2);
    }

    @Test
    void twoNodesThatStoreOneMessageAtOnceCountItOnce() throws Exception {
        String from = BY_HEADER + "&correlate=header.k";
        List<Routes> both = List.of(nodes.start(url, from), nodes.start(url, from));
        CyclicBarrier together = new CyclicBarrier(2);
        ExecutorService threads = Executors.newFixedThreadPool(2);
        List<Future<Object>> senders = both.stream()
                .map(node -> threads.<Object>submit(() -> {
                    for (int id = 0; id < 100; id++) {
                        together.await(20, TimeUnit.SECONDS);
                        // With other keys, nothing but the id stands between the two.
                        node.send("collect:x", id, "id", id, "k", both.indexOf(node));
                    }
                    return node;
                }))
                .toList();
        threads.shutdown();
        for (Future<Object> sender : senders) {
            sender.get();
        }
        await().until(() -> Sql.count(url, "collect_closed") == 0);
        assertThat(both.get(0).out.size() + both.get(1).out.size()).isEqualTo(100);
    }

    @Test
    void aSendThatIsRefusedIsNotRememberedAndNorIsTheRestOfItsList() throws Exception {
        Routes node = nodes.start(
                url,
                "collect:x?mode=count&count=2&correlate=body.k&source=body.id&target=body&messageId=body.id&maxOpenSets=1");
        List<Object> list = List.of(Map.of("k", "a", "id", 1), Map.of("k", "b", "id", 2));
        assertThat(node.trySend("collect:x?each=body", list).getException()).isNotNull();
        node.send("collect:x", list.get(0));
        assertThat(node.trySend("collect:x", list.get(1)).getException()).isNotNull();
        node.send("collect:x?each=body", List.of(list.get(0), Map.of("k", "a", "id", 3)));
        assertThat(node.out.nextBody()).isEqualTo(List.of(1, 3));
        node.send("collect:x?each=body", List.of(list.get(1), list.get(1), Map.of("k", "b", "id", 4)));
        assertThat(node.out.nextBody()).isEqualTo(List.of(2, 4));
    }

    @Test
    void aMessageThatWasDiscardedIsSoAgainAndOpensNoSet() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from(
                            "collect:x?wires=a,b&correlate=header.k&onDuplicate=keepFirst&messageId=body&discardUri=direct:discards")
                    .process(own.out);
            routes.from("direct:discards").process(own.discards);
        });
        node.send("collect:x?wire=a", "kept", "k", 1);
        node.send("collect:x?wire=a", "duplicate", "k", 1);
        node.send("collect:x?wire=b", "b", "k", 1);
        node.send("collect:x?wire=a", "duplicate", "k", 1);
        assertThat(node.discards.size()).isEqualTo(2);
        assertThat(Sql.count(url, "collect_key")).isZero();
    }

    @Test
    void partsThatInheritOneIdAllCountOnce() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:split").split(routes.body()).to("collect:x");
            routes.from(BY_HEADER).process(own.out);
        });
        for (int round = 0; round < 2; round++) {
            node.send("direct:split", List.of("a", "b", "a"), "id", 1);
            node.send("collect:x?each=body", List.of("a", "b", "a"), "id", 2);
            assertThat(node.out.size()).isEqualTo(6);
        }
    }

    @Test
    void aMessageWithoutAnIdIsKept() throws Exception {
        Routes node = nodes.start(url, BY_HEADER);
        node.send("collect:x", "a");
        node.send("collect:x", "a", "id", "");
        node.send("collect:x", "a", "id", "");
        assertThat(node.out.size()).isEqualTo(3);
    }

    @Test
    void anIdIsForgottenAfterItsTimeAndSwept() throws Exception {
        Routes node = nodes.start(url, BY_HEADER);
        node.send("collect:x", "a", "id", 1);
        node.send("collect:x", "b", "id", 2);
        long untilForgotten = ((Number) Sql.column(url, "SELECT MIN(place) FROM collect_origin")
                                        .get(0))
                                .longValue()
                        / 1000
                - System.currentTimeMillis();
        assertThat(Duration.ofMillis(untilForgotten)).isCloseTo(Duration.ofDays(1), Duration.ofMinutes(1));

        Sql.run(url, "UPDATE collect_origin SET place = 1");
        node.send("collect:x", "a", "id", 1);
        node.send("collect:x", "a", "id", 1);
        assertThat(node.out.size()).isEqualTo(3);
        await().atMost(Duration.ofSeconds(20)).until(() -> Sql.count(url, "collect_origin") == 1);
    }

    @Test
    void aStoredSetThatIsDeliveredAgainCountsOnceInTheNextCollector() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("collect:first?mode=count&count=2")
                    .split(routes.body())
                    .transform()
                    .simple("${body}${variable.collect.redelivered}")
                    .to("collect:x")
                    .end()
                    .process(set -> {
                        if (attempts.incrementAndGet() == 1) {
                            throw new IllegalStateException("not now");
                        }
                    });
            routes.from(EACH).process(own.out);
        });
        node.send("collect:first?each=body", List.of("a", "a"));
        await().until(() -> attempts.get() == 2 && Sql.count(url, "collect_closed") == 0);
        assertThat(node.out.size()).isEqualTo(2);
    }

    @Test
    void itNeedsADataSource() {
        assertThatThrownBy(() -> nodes.start(null, BY_HEADER)).hasStackTraceContaining("needs the option dataSource");
        assertThatThrownBy(() -> nodes.start(null, own -> routes -> {
                    routes.from("direct:a").to("collect:x?messageId=header.id");
                    routes.from(EACH).process(own.out);
                }))
                .hasStackTraceContaining("messageId needs the option dataSource");
    }
}
