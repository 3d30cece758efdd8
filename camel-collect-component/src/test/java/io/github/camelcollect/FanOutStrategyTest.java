package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.processor.aggregate.UseLatestAggregationStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FanOutStrategyTest extends FanOutStrategyRoutes {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void repliesByBranchNameAndLeavesNothingElse(boolean pooled) throws Exception {
        routes.pooled(pooled);
        start(r -> r.from("direct:in")
                .multicast(Collect.object())
                .to("direct:a")
                .to("direct:b")
                .id("second")
                .to("direct:a")
                .end()
                .process(routes.out));

        assertThat(routes.template().requestBodyAndHeader("direct:in", "x", Exchange.CONTENT_LENGTH, 1))
                .hasToString("{a=A, second=B, a-2=A}");
        Exchange out = routes.out.next();
        assertThat(out.getAllProperties()).doesNotContainKeys(Exchange.GROUPED_EXCHANGE, Exchange.MULTICAST_INDEX);
        assertThat(out.getMessage().getHeaders()).isEmpty();
        assertThat(out.getVariables()).containsOnlyKeys("collect");
        assertThat(Sink.setOf(out).getCompletedBy()).isEqualTo("wires");
        assertThat(Sink.setOf(out).getResults().get(0).getVariables()).isEqualTo(Map.of("seen", 1));
    }

    @Test
    void onlyStaleHeadersAreRemovedFromAMessageThatWasCopiedAndChanged() throws Exception {
        start(r -> {
            r.from("direct:in").multicast().to("direct:copy");
            r.from("direct:copy")
                    .setHeader("own", r.constant(1))
                    .enrich("direct:a", Collect.array())
                    .process(routes.out);
        });

        reply(
                "x",
                "first",
                0,
                Exchange.CONTENT_LENGTH,
                1,
                Exchange.FILE_LENGTH,
                2,
                Exchange.REDELIVERY_DELAY,
                3,
                "last",
                4);

        assertThat(routes.out.next().getMessage().getHeaders()).containsOnlyKeys("first", "last", "own");
    }

    @Test
    void aStreamingMulticastKeepsDeclaredOrderThoughABranchHasItsOwn() throws Exception {
        start(r -> r.from("direct:in")
                .multicast(opensGate(Collect.array()))
                .parallelProcessing()
                .streaming()
                .to("direct:slow", "direct:b"));
        assertThat(reply("x")).isEqualTo(List.of("S", "B"));
    }

    @Test
    void aStreamingRecipientListKeepsTheOrderAndNamesOfItsRecipients() throws Exception {
        start(r -> r.from("direct:in")
                .recipientList(r.header("to"))
                .aggregationStrategy(opensGate(Collect.object()))
                .parallelProcessing()
                .streaming());
        assertThat(reply("x", "to", "direct:slow,direct:b")).hasToString("{slow=S, b=B}");
        assertThat(reply("x", "to", List.of())).isEqualTo(Map.of());
    }

    @Test
    void aStreamingSplitKeepsItsOrderAroundInnerSplits() throws Exception {
        start(r -> r.from("direct:in")
                .split(r.body(), opensGate(Collect.array()))
                .parallelProcessing()
                .streaming()
                .filter(r.simple("${exchangeProperty.CamelSplitIndex} == 0"))
                .process(waits)
                .end()
                .split(r.body(), new UseLatestAggregationStrategy())
                .to("log:part?level=OFF"));
        assertThat(reply(List.of(List.of(1, 2), List.of(3, 4), List.of(5)))).isEqualTo(List.of(2, 4, 5));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneInstanceServesNestedStepsAndManyThreads(boolean pooled) throws Exception {
        CollectStrategy shared = Collect.array();
        routes.pooled(pooled);
        start(r -> r.from("direct:in")
                .split(r.body(), shared)
                .split(r.body(), shared)
                .multicast(shared)
                .to("log:same?level=OFF", "direct:b"));
        // Under several threads Camel's pool now and then fails a nested fan-out, with its own strategies too.
        IntStream runs = IntStream.range(0, 200);
        (pooled ? runs : runs.parallel())
                .forEach(n -> assertThat(reply(List.of(List.of(n), List.of(), List.of(-n))))
                        .isEqualTo(List.of(List.of(List.of(n, "B")), List.of(), List.of(List.of(-n, "B")))));
    }

    @Test
    void aSummaryGivesThePathThroughEveryLevel() throws Exception {
        start(r -> r.from("direct:in")
                .split(r.body())
                .split(r.body())
                .split(r.body(), Collect.summary())
                .to("direct:bad")
                .end()
                .process(routes.out));
        reply(List.of(List.of(), List.of(List.of(), List.of(), List.of("x"))));
        assertThat(routes.out.next().getMessage().getBody(Map.class).get("summary"))
                .isEqualTo(List.of());
        routes.out.next();
        assertThat(routes.out.next().getMessage().getBody(Map.class).get("summary"))
                .hasToString("[{index=0, status=error, record={error=boom}, iterationPath=1.2.0}]");
    }

    @Test
    void routesFromOneTemplateHaveTheirOwnNames() throws Exception {
        start(r -> r.routeTemplate("fan")
                .templateParameter("to")
                .from("direct:in-{{to}}")
                .multicast(Collect.object())
                .id("step")
                .to("direct:{{to}}"));
        for (String name : List.of("a", "b")) {
            routes.context.addRouteFromTemplate(name + "-route", "fan", name + "-", Map.<String, Object>of("to", name));
        }
        assertThat(routes.send("direct:in-a", "x").getMessage().getBody()).isEqualTo(Map.of("a", "A"));
        assertThat(routes.send("direct:in-b", "x").getMessage().getBody()).isEqualTo(Map.of("b", "B"));
    }

    @Test
    void namesHoldUnderAnInterceptor() throws Exception {
        start(r -> {
            r.intercept().to("log:seen?level=OFF");
            r.from("direct:in").multicast(Collect.object()).to("direct:a", "direct:b");
        });
        assertThat(reply("x")).isEqualTo(Map.of("a", "A", "b", "B"));
    }

    @Test
    void enrichCombinesTheMessageWithTheResource() throws Exception {
        start(r -> {
            r.from("direct:in")
                    .enrich("direct:extra", Collect.merged())
                    .enrich("direct:b", Collect.object().wires("mine", "theirs"));
            r.from("direct:extra")
                    .process(e -> e.getMessage()
                            .setBody(new ByteArrayInputStream("{\"b\":2}".getBytes(StandardCharsets.UTF_8))));
            r.from("direct:poll").pollEnrich("seda:empty", 1, Collect.array());
            r.from("direct:may").enrich("direct:bad", Collect.array().optional("resource"), true);
        });
        assertThat(routes.template().requestBody("direct:in", Map.of("a", 1)))
                .hasToString("{mine={a=1, b=2}, theirs=B}");
        assertThat(routes.trySend("direct:poll", 1).getException()).isInstanceOf(CollectTimeoutException.class);
        assertThat(routes.send("direct:may", 1).getMessage().getBody()).isEqualTo(List.of(1));
    }

    @Test
    void yamlConfiguresTheBean() throws Exception {
        routes.startYaml("""
                - beans:
                    - name: total
                      type: io.github.camelcollect.CollectStrategyBean
                      properties:
                        reduce: $A & payload
                        initial: '"="'
                        optional: nowhere
                    - name: rows
                      type: io.github.camelcollect.CollectStrategyBean
                      properties:
                        combine: keyMatch
                        wires: x,y
                        match[0.lists]: x.rows,y.rows
                        match[0.on]: id
                - from:
                    uri: direct:in
                    steps:
                      - multicast:
                          aggregationStrategy: total
                          steps:
                            - to: log:a?level=OFF
                            - to: direct:nowhere?block=false
                            - to: log:b?level=OFF
                - from:
                    uri: direct:match
                    steps:
                      - multicast:
                          aggregationStrategy: "#bean:rows"
                          steps:
                            - to: log:a?level=OFF
                            - setBody:
                                constant: '{"rows": [{"id": 1, "b": 2}]}'
                """);
        assertThat(reply("x")).isEqualTo("=xx");
        assertThat(routes.send("direct:match", "{\"rows\": [{\"id\": 1}]}")
                        .getMessage()
                        .getBody())
                .hasToString("{rows=[{id=1, b=2}]}");
    }

    @Test
    void wrongOptionsAreRefusedAtStartUp() {
        Map.of(
                        Collect.array().deep(), "deep is not used",
                        Collect.array().optional("c"), "Use names from [a, b]",
                        Collect.array().wires("x"), "has 1 names",
                        Collect.array().auto(), "Only in aggregate()",
                        Collect.array().option("timeout", "5s"), "the step's own timeout",
                        Collect.reduce("$A +", 0), "Option reduce")
                .forEach((strategy, message) -> {
                    try (Routes own = new Routes()) {
                        assertThatThrownBy(() -> own.start(r ->
                                        r.from("direct:in").multicast(strategy).to("log:a", "log:b")))
                                .hasStackTraceContaining(message);
                    }
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
direct:price,direct:stock | {price=40, stock=3}
direct:stock,direct:price | {stock=3, price=40}
direct:stock              | {stock=3}
direct:other,direct:stock | {price=7, stock=3}
            direct:stock,direct:other | {stock=3, price=7}
""")
    void aRecipientThatIsNamedAsAWireIsThatWire(String recipients, String result) throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .recipientList(r.header("to"))
                    .aggregationStrategy(Collect.object().wires("price", "stock"));
            Map.of("price", 40, "stock", 3, "other", 7)
                    .forEach((name, value) -> r.from("direct:" + name).setBody(r.constant(value)));
        });

        assertThat(routes.send("direct:in", "", "to", recipients).getMessage().getBody())
                .hasToString(result);
    }

    @Test
    void theRouteGoesOnWhenOnlyOptionalBranchesHaveTimedOut() throws Exception {
        CountDownLatch over = new CountDownLatch(1);
        routes.start(r -> {
            r.from("direct:in")
                    .multicast(Collect.object().optional("slow"))
                    .parallelProcessing()
                    .timeout(20)
                    .to("direct:slow")
                    .end()
                    .process(routes.out);
            r.from("direct:slow").process(exchange -> over.await());
        });

        routes.send("direct:in", "");
        over.countDown();

        assertThat(routes.out.nextBody()).isEqualTo(Map.of());
    }
}
