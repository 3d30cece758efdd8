package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.ops.FoundSet;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.ParkedSet;
import io.github.camelcollect.ops.StorageState;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.console.DevConsole;
import org.apache.camel.console.DevConsoleRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The operator's view of sets that another node stored. */
class StoredOperationsTest {
    private static final String PAIR = "collect:x?wires=a,b&correlate=header.id&maxRedeliveries=0";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @ParameterizedTest
    @EnumSource(Db.class)
    void aKeyIsFoundOpenBeingRetriedOrParked(Db db) throws Exception {
        Routes node = nodes.create(db.create());
        node.context.setDevConsole(true);
        node.start(
                routes -> routes.from("collect:x?wires=a,b&correlate=header.id&timeout=1h&failedWhen=${body} == 'bad'")
                        .throwException(new IllegalStateException("no stock")));
        String key = "4".repeat(2000);
        List.of("bad", "b", "a").forEach(body -> node.send("collect:x?wire=a", body, "id", key));
        List.of("b", "b").forEach(body -> node.send("collect:x?wire=b", body, "id", key));
        Operations operations = Operations.of(node.context);

        await().untilAsserted(() -> assertThat(operations.find("x", key))
                .extracting(FoundSet::status)
                .containsExactly("parked", "retrying", "open"));
        assertThat(operations.find("x", key).get(1).error()).isEqualTo("no stock");
        assertThat(operations.parkedSets("x", 0, 1).items().get(0).key()).isEqualTo(key);
        assertThat(operations.find("x", "4")).isEmpty();
        assertThat((String) DevConsoleRegistry.get(node.context)
                        .resolveById("collect")
                        .call(DevConsole.MediaType.TEXT, Map.of("key", key)))
                .contains("With this key", "retrying");
    }

    @ParameterizedTest
    @EnumSource(Db.class)
    void aParkedSetIsSentAsItStands(Db db) throws Exception {
        Routes node = nodes.start(db.create(), own -> routes -> {
            routes.from("collect:x?wires=a,b,c&correlate=header.id&timeout=200&failedWhen=${body} == 'bad'")
                    .process(own.out);
            routes.from("direct:in")
                    .split(routes.body())
                    .stopOnException()
                    .filter(routes.body().isEqualTo("bad"))
                    .throwException(new IllegalStateException("no"))
                    .end()
                    .to("collect:parts");
            routes.from("collect:parts?mode=auto").process(own.out);
        });
        node.send("collect:x?wire=a", "a", "id", 1);
        node.send("collect:x?wire=b", "bad", "id", 1);
        node.trySend("direct:in", List.of("p", "bad", "never"));
        Operations operations = Operations.of(node.context);

        assertThat(operations.sendParked(
                        "x", TestNodes.awaitParked(node, "x", 1).get(0).id()))
                .isTrue();
        Exchange sent = node.out.next();
        assertThat(sent.getMessage().getBody()).isEqualTo(List.of("a"));
        assertThat(Sink.statusesOf(sent)).containsExactly("ok", "failed", "missing");
        assertThat(Sink.setOf(sent).isComplete()).isFalse();
        assertThat(operations.sendParked(
                        "parts", TestNodes.awaitParked(node, "parts", 1).get(0).id()))
                .isTrue();
        assertThat(node.out.nextBody()).isEqualTo(List.of("p"));
    }

    @Test
    void theLogNamesTheKeyAndOnlyTheHeadersThatMatter() throws Exception {
        String url = Db.H2.create();
        Routes node = nodes.start(
                url,
                own -> routes -> routes.from(
                                "collect:x?mode=count&count=1&correlate=body&maxRedeliveries=0&keepHeaders=cookie")
                        .process(own.out)
                        .throwException(new IllegalStateException("no")));
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream console = System.err;
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            node.send(
                    "collect:x",
                    "k7",
                    "Cookie",
                    "kept",
                    "Authorization",
                    "withheld",
                    "CamelNettyChannel",
                    new Object(),
                    "socket",
                    new Object());
            Operations.of(node.context)
                    .deleteParked(
                            "x", TestNodes.awaitParked(node, "x", 1).get(0).id());
        } finally {
            System.setErr(console);
        }

        assertThat(node.out.next().getMessage().getHeaders()).containsOnlyKeys("Cookie");
        assertThat(log.toString(StandardCharsets.UTF_8))
                .contains("'Authorization'", "'socket'", "key 'k7' (id", "deletes the set with key 'k7'")
                .doesNotContain("CamelNetty", "'Cookie'");
    }

    @ParameterizedTest
    @EnumSource(Db.class)
    void openAndParkedSetsAreShownAndMoved(Db db) throws Exception {
        String url = db.create();
        Routes broken = nodes.start(
                url, own -> routes -> routes.from(PAIR).throwException(new IllegalStateException("no stock")));
        for (String id : List.of("kept", "dropped")) {
            broken.send("collect:x?wire=a", "secret body", "id", id);
            broken.send("collect:x?wire=b", id, "id", id);
        }
        broken.send("collect:x?wire=b", "alone", "id", "open");
        broken.close();
        Routes node = nodes.create(url);
        node.context.setDevConsole(true);
        node.start(routes -> routes.from(PAIR).process(node.out));
        Operations operations = Operations.of(node.context);

        assertThat(operations.collector("x").storage()).isEqualTo(new StorageState(true, 0L, 2L, List.of()));
        List<ParkedSet> parked = operations.parkedSets("x", 0, 10).items();
        DevConsole console = DevConsoleRegistry.get(node.context).resolveById("collect");
        assertThat((String) console.call(DevConsole.MediaType.TEXT))
                .contains(
                        "'open'  1/2",
                        "missing a",
                        "Parked: 2",
                        parked.get(0).id() + "  'kept'  size 2  attempts 1  no stock")
                .doesNotContain("secret body");
        assertThat(console.call(DevConsole.MediaType.JSON).toString())
                .contains(parked.get(1).id());

        assertThat(operations.deleteParked("x", parked.get(1).id())).isTrue();
        assertThat(operations.replay("x", parked.get(1).id())).isFalse();
        assertThat(operations.replayAll("x")).isOne();
        assertThat(node.out.nextBody()).isEqualTo(List.of("secret body", "kept"));
        assertThat(operations.complete("x", "open")).isTrue();
        assertThat(node.out.nextBody()).isEqualTo(List.of("alone"));
    }
}
