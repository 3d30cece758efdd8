package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.ParkedSet;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** What only stored sets do: outlive their node, come again, and wait for an operator. */
@ParameterizedClass
@EnumSource(Db.class)
class DurabilityTest {
    private static final String PAIR = "collect:x?wires=a,b&correlate=header.id";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final Db db;
    private String url;

    record Parcel(int grams) {}

    DurabilityTest(Db db) {
        this.db = db;
    }

    @BeforeEach
    void createDatabase() {
        url = db.create();
    }

    @Test
    void aStopLeavesOpenSetsAndNothingElse() throws Exception {
        Routes before = nodes.start(url, PAIR + "&dataSource=#db");
        before.send("collect:x?wire=b", "b1", "id", 1);
        before.send("collect:x?wire=b", "b2", "id", 2);
        before.send("collect:x?wire=a", "a2", "id", 2);
        before.close();
        assertThat(List.of(
                        count("collect_key"), count("collect_entry"), count("collect_closed"), count("collect_node")))
                .containsExactly(1L, 0L, 0L, 0L);

        Routes after = nodes.start(url, PAIR);
        after.send("collect:x?wire=a", "a1", "id", 1);

        assertThat(after.out.nextBody()).isEqualTo(List.of("a1", "b1"));
        assertThat(before.out.size()).isOne();
    }

    @Test
    void aDeadlineFiresOnAnotherNodeOnceItsRouteHasStarted() throws Exception {
        String from = PAIR + "&timeout=100&onTimeout=partial";
        Routes idle = nodes.start(
                url,
                own -> routes ->
                        routes.from(from).routeId("joined").autoStartup(false).process(own.out));
        idle.send("collect:x?wire=a", "alone", "id", 1);
        await().during(Duration.ofMillis(300)).until(() -> count("collect_key") == 1);

        Routes running = nodes.start(url, from);

        assertThat(running.out.nextSet().getCompletedBy()).isEqualTo("timeout");
        assertThat(idle.out.size()).isZero();
    }

    @Test
    void aDeadlineFiresOnANodeThatTookSendsBeforeItsRouteStarted() throws Exception {
        Routes node = nodes.start(
                url,
                own -> routes -> routes.from(PAIR + "&timeout=300&onTimeout=partial")
                        .routeId("joined")
                        .autoStartup(false)
                        .process(own.out));
        node.send("collect:x?wire=a", "a", "id", 1);
        node.send("collect:x?wire=b", "b", "id", 1);
        node.context.getRouteController().startRoute("joined");
        node.send("collect:x?wire=a", "alone", "id", 2);

        assertThat(List.of(node.out.nextBody(), node.out.nextBody()))
                .containsExactlyInAnyOrder(List.of("a", "b"), List.of("alone"));
    }

    @Test
    void aSetWhoseRouteFailsComesAgainThenIsParkedAndReplayed() throws Exception {
        AtomicBoolean broken = new AtomicBoolean(true);
        Routes node = nodes.start(
                url,
                own -> routes -> routes.from("collect:x?mode=count&count=1&maxRedeliveries=1")
                        .process(own.out)
                        .filter(exchange -> broken.get())
                        .throwException(new IllegalStateException("no\0 stock")));

        node.send("collect:x", "v");

        CollectedSet first = node.out.nextSet();
        CollectedSet second = node.out.nextSet();
        assertThat(List.of(first.isRedelivered(), second.isRedelivered())).containsExactly(false, true);
        ParkedSet parked = awaitParked(node);
        assertThat(parked.id()).isEqualTo(first.getId()).isEqualTo(second.getId());
        assertThat(parked.attempts()).isEqualTo(2);
        assertThat(parked.error()).contains("stock");

        broken.set(false);
        assertThat(operations(node).replay("x", "no such set")).isFalse();
        assertThat(operations(node).replay("x", parked.id())).isTrue();
        Exchange replayed = node.out.next();
        assertThat(replayed.getMessage().getBody()).isEqualTo(List.of("v"));
        assertThat(Sink.setOf(replayed).isRedelivered()).isTrue();
        await().until(() -> count("collect_entry") + count("collect_closed") == 0);
    }

    @Test
    void anUnhandledTimeoutIsParkedAtOnceAndCanBeDeleted() throws Exception {
        Routes node = nodes.start(url, PAIR + "&timeout=20");

        node.send("collect:x?wire=a", "alone", "id", "k");

        ParkedSet parked = awaitParked(node);
        assertThat(List.of(parked.key(), parked.attempts(), parked.completedBy()))
                .containsExactly("k", 1, "timeout");
        assertThat(operations(node).deleteParked("x", parked.id())).isTrue();
        assertThat(count("collect_entry") + count("collect_closed")).isZero();
    }

    @Test
    void aTimedOutSetThatTheDiscardUriRefusesIsKept() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from(PAIR + "&timeout=20&onTimeout=discard&discardUri=direct:review&maxRedeliveries=0")
                    .process(own.out);
            routes.from("direct:review").throwException(new IllegalStateException("closed"));
        });

        node.send("collect:x?wire=a", "alone", "id", "k");

        assertThat(awaitParked(node).error()).contains("discardUri", "closed");
    }

    @Test
    void aRunIsStoredOnlyOnceItIsComplete() throws Exception {
        List<Long> rowsWhileOpen = new ArrayList<>();
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:in")
                    .split(routes.body())
                    .process(part ->
                            rowsWhileOpen.add(count("collect_entry") + count("collect_key") + count("collect_closed")))
                    .to("collect:x");
            routes.from("collect:x?mode=auto")
                    .process(own.out)
                    .filter(exchange -> !Sink.setOf(exchange).isRedelivered())
                    .throwException(new IllegalStateException("once"));
        });

        node.send("direct:in", List.of(1, 2L), "origin", "o");

        CollectedSet first = node.out.nextSet();
        Exchange again = node.out.next();
        assertThat(rowsWhileOpen).containsExactly(0L, 0L);
        assertThat(again.getMessage().getBody()).isEqualTo(List.of(1, 2L));
        assertThat(again.getMessage().getHeader("origin")).isEqualTo("o");
        assertThat(Sink.setOf(again).getId()).isEqualTo(first.getId());
        assertThat(Sink.setOf(again).getKey()).isEqualTo(first.getKey());
        assertThat(node.trySend("direct:in", List.of(new Parcel(1))).getException())
                .hasStackTraceContaining("Parcel");
    }

    @Test
    void equalMessagesOfTwoWiresComeAgainUnderTheirOwnWires() throws Exception {
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("direct:in").to("direct:b").to("direct:a");
            routes.from("direct:a").routeId("a").to("collect:x");
            routes.from("direct:b").routeId("b").to("collect:x");
            routes.from("collect:x?wires=a,b&combine=object")
                    .process(own.out)
                    .filter(exchange -> !Sink.setOf(exchange).isRedelivered())
                    .throwException(new IllegalStateException("once"));
        });
        node.send("direct:in", "same");

        assertThat(List.of(node.out.nextBody(), node.out.nextBody())).containsOnly(Map.of("a", "same", "b", "same"));
    }

    @Test
    void aSlowRouteKeepsItsSetPastTheLease() throws Exception {
        String from = "collect:x?mode=count&count=1&lease=1s";
        Routes other = nodes.start(url, from);
        Routes slow = nodes.start(
                url,
                own -> routes -> routes.from(from).delay(2200).syncDelayed().process(own.out));

        slow.send("collect:x", "v");

        await().until(() -> count("collect_closed") == 0);
        assertThat(List.of(slow.out.size(), other.out.size())).containsExactly(1, 0);
    }

    @Test
    void aNodeThatLostItsClaimCannotDeleteTheSet() throws Exception {
        String takenOver = "UPDATE collect_closed SET claim = 1, available_at = available_at + 60000000";
        Routes node = nodes.start(
                url,
                own -> routes -> routes.from("collect:x?mode=count&count=1").process(set -> Sql.run(url, takenOver)));

        node.send("collect:x", "v");
        node.send("collect:x", new byte[300_000]);
        node.close();

        // Only the large message has a row of its own.
        assertThat(List.of(count("collect_closed"), count("collect_entry"))).containsExactly(2L, 1L);
    }

    @Test
    void aClassOutsideStoredTypesFailsItsSendOrParksItsSet() throws Exception {
        Routes trusting = nodes.start(url, PAIR + "&storedTypes=" + Parcel.class.getPackageName());
        trusting.send("collect:x?wire=a", new Parcel(5), "id", 1);
        trusting.close();
        Routes wary = nodes.start(url, PAIR + "&maxRedeliveries=0");

        assertThat(wary.trySend("collect:x?wire=b", new Parcel(6), "id", 1).getException())
                .hasMessageContainingAll(Parcel.class.getName(), "storedTypes");
        wary.send("collect:x?wire=b", "b", "id", 1);

        assertThat(awaitParked(wary).error()).contains(Parcel.class.getName(), "storedTypes");
        wary.close();
        Routes mended = nodes.start(url, PAIR + "&storedTypes=" + Parcel.class.getPackageName());
        assertThat(operations(mended).replayAll("x")).isOne();
        assertThat(mended.out.nextBody()).isEqualTo(List.of(new Parcel(5), "b"));
    }

    @Test
    void credentialsAreNeverWritten() throws Exception {
        Routes node = nodes.start(url, "collect:x?mode=manual&source=message");

        node.send(
                "collect:x",
                "v",
                "Authorization",
                "Bearer s3cr3t",
                "thread",
                Thread.currentThread(),
                "kept",
                "visible");

        String row = new String(
                (byte[]) Sql.column(url, "SELECT state FROM collect_key").get(0), StandardCharsets.ISO_8859_1);
        assertThat(row).contains("visible").doesNotContain("s3cr3t");
    }

    @Test
    void nodesWithOtherWiresLoseNothingAndSaySo() throws Exception {
        Routes older = nodes.start(url, PAIR + "&lease=1s");
        Routes newer = nodes.start(url, "collect:x?wires=c,b,a&correlate=header.id&lease=1s");

        newer.send("collect:x?wire=c", "c", "id", 1);
        newer.send("collect:x?wire=b", "b", "id", 1);
        older.send("collect:x?wire=a", "a", "id", 1);

        assertThat(older.out.nextBody()).isEqualTo(List.of("a", "b", "c"));
        await().untilAsserted(() -> assertThat(older.collector("x").storage().disagreements())
                .containsExactly("mode=slots with the wires [c, b, a]"));
    }

    @Test
    void setsLeftByAnotherModeAreParked() throws Exception {
        Routes older = nodes.start(url, PAIR + "&lease=1s");
        older.send("collect:x?wire=a", "old", "id", 1);
        Routes newer = nodes.start(url, "collect:x?mode=count&count=1&correlate=header.id&lease=1s");
        newer.send("collect:x", "new", "id", 1);
        assertThat(newer.out.nextBody()).isEqualTo(List.of("new"));

        older.close();

        assertThat(awaitParked(newer).error()).contains("another mode");
        operations(newer).replayAll("x");
        assertThat(newer.out.nextBody()).isEqualTo(List.of("old"));
    }

    @Test
    void aRollbackDoesNotTakeASendBack() throws Exception {
        Routes node = nodes.create(url);
        DataSource pool =
                (DataSource) node.component().getConfiguration().toMap().get("dataSource");
        node.component().getConfiguration().setDataSource(new TransactionAwareDataSourceProxy(pool));
        node.start(routes -> routes.from(PAIR).process(node.out));

        new TransactionTemplate(new DataSourceTransactionManager(pool)).executeWithoutResult(transaction -> {
            node.send("collect:x?wire=a", "a", "id", 1);
            assertThat(count("collect_key")).isOne();
            transaction.setRollbackOnly();
        });
        node.send("collect:x?wire=b", "b", "id", 1);

        assertThat(node.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    private long count(String table) {
        return Sql.count(url, table);
    }

    private static Operations operations(Routes node) {
        return Operations.of(node.context);
    }

    private static ParkedSet awaitParked(Routes node) {
        return TestNodes.awaitParked(node, "x", 1).get(0);
    }
}
