package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Processor;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The same work in memory and in a database. Each delivery of a stored set must be what memory delivered. */
class ReadBackTest {
    private static final String PARTS = "mode=auto&correlate=header.id&partIndex=header.i&partCount=header.n";
    private static final List<String> COLLECTORS = List.of(
            "equal?wires=late,early&combine=object",
            "failed?onFail=collect",
            "allFailed?onFail=collect",
            "skipped?requireAll=false",
            "split?mode=auto",
            "empty?mode=auto",
            "failures?mode=auto&keep=failures&onFail=collect",
            "keyed?wires=a,b&correlate=header.id&keepHeaders=id",
            "parts?" + PARTS,
            "batch?mode=count&count=3&sortBy=body",
            "short?wires=a,b&correlate=header.id");
    private static final int SETS = COLLECTORS.size() + 1;

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @ParameterizedTest
    @EnumSource(Db.class)
    void aSetIsTheSameAfterARestartARedeliveryAndAReplay(Db db) throws Exception {
        Routes memory = nodes.create(null);
        SetPortraits expected = start(memory, "", false);
        open(memory);
        close(memory);
        await().until(() -> expected.byId.size() == SETS);

        String url = db.create();
        Routes first = nodes.create(url);
        start(first, "", false);
        open(first);
        first.close();
        Routes failing = nodes.create(url);
        SetPortraits twice = start(failing, "&maxRedeliveries=1", true);
        close(failing);
        await().until(() -> Sql.count(url, "collect_closed WHERE available_at IS NULL") == SETS);
        failing.close();
        Routes last = nodes.create(url);
        SetPortraits replayed = start(last, "", false);
        COLLECTORS.forEach(uri -> Operations.of(last.context).replayAll(uri.substring(0, uri.indexOf('?'))));
        await().until(() -> replayed.byId.size() == SETS);

        List<Object> inMemory = nth(0, expected);
        assertThat(List.of(nth(0, twice), nth(1, twice), nth(0, replayed)))
                .allSatisfy(stored -> assertThat(stored).containsExactlyInAnyOrderElementsOf(inMemory));
    }

    private static List<Object> nth(int delivery, SetPortraits portraits) {
        return portraits.byId.values().stream()
                .map(deliveries -> deliveries.get(delivery))
                .toList();
    }

    private static SetPortraits start(Routes node, String options, boolean fails) throws Exception {
        SetPortraits portraits = new SetPortraits(node, id -> {});
        Processor refuse = exchange -> {
            if (!exchange.getMessage().getBody().equals("ok")) {
                throw new IllegalStateException("no");
            }
        };
        node.start(routes -> {
            COLLECTORS.forEach(uri -> routes.from("collect:" + uri + options)
                    .filter(exchange -> fails)
                    .throwException(new IllegalStateException("down")));
            routes.from("direct:equal")
                    .routeId("e")
                    .to("collect:equal?wire=early")
                    .to("collect:equal?wire=late");
            routes.from("direct:failed")
                    .routeId("f")
                    .setVariable("v", routes.constant(1L))
                    .to("collect:failed?wire=a")
                    .process(refuse)
                    .to("collect:failed?wire=b");
            routes.from("direct:allFailed")
                    .routeId("g")
                    .process(refuse)
                    .to("collect:allFailed?wire=a")
                    .to("collect:allFailed?wire=b");
            routes.from("direct:skipped")
                    .routeId("h")
                    .filter(exchange -> false)
                    .to("collect:skipped?wire=a")
                    .end()
                    .to("collect:skipped?wire=b");
            for (String split : List.of("split", "empty")) {
                routes.from("direct:" + split)
                        .routeId(split)
                        .split(routes.body())
                        .to("collect:" + split);
            }
            routes.from("direct:failures")
                    .routeId("i")
                    .split(routes.body())
                    .process(refuse)
                    .to("collect:failures");
        });
        return portraits;
    }

    private static void open(Routes node) {
        node.send("collect:keyed?wire=b", "same", "id", 1);
        node.send("collect:keyed?wire=b", Map.of("queued", 2L), "id", 1);
        node.send("collect:parts", "same", "id", "p", "i", 1, "n", 2);
        node.send("collect:batch", 3);
        node.send("collect:batch", 3);
        node.send("collect:short?wire=b", "alone", "id", 1);
    }

    private static void close(Routes node) {
        node.send("collect:keyed?wire=a", "same", "id", 1);
        node.send("collect:keyed?wire=a", null, "id", 1);
        node.send("collect:parts", "same", "id", "p", "i", 0);
        node.send("collect:batch", 1);
        node.send("collect:short?action=complete", null, "id", 1);
        Stream.of("equal", "failed", "allFailed", "skipped").forEach(run -> node.trySend("direct:" + run, "same"));
        node.send("direct:split", List.of("same", "same", "same"));
        node.send("direct:empty", List.of(), "origin", "o");
        node.trySend("direct:failures", List.of("ok", "bad", "ok", "bad"));
    }
}
