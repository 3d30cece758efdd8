package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Collect.OnFail;
import io.github.camelcollect.Collect.OnTimeout;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.processor.aggregate.UseLatestAggregationStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FanOutStrategyTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final CountDownLatch gate = new CountDownLatch(1);
    private final Processor waits =
            exchange -> assertThat(gate.await(10, TimeUnit.SECONDS)).isTrue();

    /** Holds a branch back until some other branch has been handed to the strategy. */
    private CollectStrategy opensGate(CollectStrategy strategy) {
        return strategy.failedWhen(exchange -> {
            gate.countDown();
            return false;
        });
    }

    private void start(LambdaRouteBuilder more) throws Exception {
        routes.start(r -> {
            more.accept(r);
            r.from("direct:a")
                    .setBody(r.constant("A"))
                    .setVariable("seen", r.constant(1))
                    .to("log:inner?level=OFF");
            r.from("direct:b").setBody(r.constant("B")).setHeader("from", r.constant("b"));
            r.from("direct:slow")
                    .process(waits)
                    .multicast()
                    .to("direct:a", "direct:b")
                    .end()
                    .setBody(r.constant("S"));
            r.from("direct:bad").throwException(new IllegalStateException("boom"));
            r.from("direct:stops").stop();
        });
    }

    private Object reply(Object body, Object... headers) {
        return routes.send("direct:in", body, headers).getMessage().getBody();
    }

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
                .parallelProcessing(!pooled)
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
    void aFailedBranchFailsTheCaller() throws Exception {
        start(r -> r.from("direct:in")
                .multicast(Collect.array())
                .to("direct:bad", "direct:b")
                .end()
                .process(routes.out));
        Exchange sent = routes.trySend("direct:in", "x");
        assertThat(sent.getException())
                .isInstanceOf(BranchFailedException.class)
                .hasMessageMatching("\\w+: wire 'bad' failed: boom");
        assertThat(Sink.statusesOf(sent)).containsExactly("failed", "ok");
        assertThat(routes.out.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"multicast", "shared", "split", "recipientList"})
    void theErrorHandlerGetsTheWholeSetOnce(String step) throws Exception {
        start(r -> {
            r.onException(IllegalStateException.class).handled(true);
            r.onException(BranchFailedException.class)
                    .maximumRedeliveries(2)
                    .handled(true)
                    .process(routes.errors)
                    .setBody(r.constant("sorry"));
            fanOut(r, step, Collect.array());
        });
        assertThat(reply("x")).isEqualTo("sorry");
        assertThat(Sink.statusesOf(routes.errors.next())).containsExactly("failed", "ok");
        assertThat(routes.errors.size() + routes.out.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"multicast", "shared", "split", "recipientList"})
    void failuresMayBeCollected(String step) throws Exception {
        start(r -> fanOut(r, step, Collect.array().onFail(OnFail.COLLECT)));
        assertThat(reply("x")).isEqualTo(List.of(Map.of("success", false, "error", "boom"), "B"));
        assertThat(Sink.caughtBy(routes.out.next())).isNull();
    }

    private void fanOut(RouteBuilder r, String step, CollectStrategy strategy) {
        switch (step) {
            case "multicast" ->
                r.from("direct:in")
                        .multicast(strategy)
                        .to("direct:bad", "direct:b")
                        .end()
                        .process(routes.out);
            case "shared" ->
                r.from("direct:in")
                        .multicast(strategy)
                        .shareUnitOfWork()
                        .to("direct:bad", "direct:b")
                        .end()
                        .process(routes.out);
            case "split" ->
                r.from("direct:in")
                        .split(r.constant("bad,b"), strategy)
                        .toD("direct:${body}")
                        .end()
                        .process(routes.out);
            default ->
                r.from("direct:in")
                        .recipientList(r.constant("direct:bad,direct:b"))
                        .aggregationStrategy(strategy)
                        .end()
                        .process(routes.out);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRouteThatStartsLateOrAgainKeepsItsNamesAndHandlers(boolean supervised) throws Exception {
        if (supervised) {
            routes.context.getRouteController().supervising();
        }
        start(r -> {
            r.onException(BranchFailedException.class).handled(true).setBody(r.exceptionMessage());
            r.from("direct:in")
                    .routeId("in")
                    .autoStartup(supervised)
                    .multicast(Collect.array())
                    .to("direct:bad", "direct:b");
        });
        for (int round = 0; round < 2; round++) {
            if (!supervised || round > 0) {
                routes.context.getRouteController().startRoute("in");
            }
            assertThat(reply("x")).asString().contains("wire 'bad'");
            routes.context.getRouteController().stopRoute("in");
        }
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
    void doCatchGetsTheFault() throws Exception {
        start(r -> r.from("direct:in")
                .doTry()
                .multicast(Collect.array())
                .to("direct:bad", "direct:b")
                .end()
                .endDoTry()
                .doCatch(BranchFailedException.class)
                .setBody(r.constant("caught")));
        assertThat(reply("x")).isEqualTo("caught");
    }

    @Test
    void optionalAndDisabledBranchesAreLeftOut() throws Exception {
        start(r -> r.from("direct:in")
                .multicast(Collect.object().optional("bad", "stops"))
                .to("direct:bad", "direct:stops")
                .to("direct:a")
                .disabled()
                .to("direct:b"));
        assertThat(reply("x")).isEqualTo(Map.of("b", "B"));
    }

    @Test
    void aSkippedBranchStopsTheRouteUnlessNotAllAreRequired() throws Exception {
        start(r -> {
            r.from("direct:all")
                    .multicast(Collect.first())
                    .to("direct:stops", "direct:b")
                    .end()
                    .process(routes.out);
            r.from("direct:in").multicast(Collect.first().requireAll(false)).to("direct:stops", "direct:b");
        });
        routes.send("direct:all", "x");
        assertThat(routes.out.size()).isZero();
        assertThat(reply("x")).isEqualTo("B");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTimeoutNamesWhatNeverCame(boolean streaming) throws Exception {
        start(r -> Map.of(
                        "in",
                        Collect.array(),
                        "partial",
                        Collect.array().onTimeout(OnTimeout.PARTIAL),
                        "optional",
                        Collect.array().optional("slow"))
                .forEach((name, strategy) -> {
                    var multicast = r.from("direct:" + name)
                            .multicast(strategy)
                            .parallelProcessing()
                            .timeout(400);
                    multicast.setStreaming(Boolean.toString(streaming));
                    multicast.to("direct:slow", "direct:b");
                }));
        Exchange failed = routes.trySend("direct:in", "x");
        Exchange partial = routes.send("direct:partial", "x");
        Exchange optional = routes.send("direct:optional", "x");
        gate.countDown();
        assertThat(failed.getException(CollectTimeoutException.class).getMissing())
                .contains("slow");
        assertThat(List.of(partial, optional)).allSatisfy(sent -> {
            assertThat(sent.getMessage().getBody()).isEqualTo(List.of("B"));
            assertThat(Sink.statusesOf(sent)).containsExactly("missing", "ok");
        });
    }

    @Test
    void aSplitInWhichNothingComesBackInTimeIsNotAnEmptyOne() throws Exception {
        start(r -> r.from("direct:in")
                .split(r.body(), Collect.array())
                .parallelProcessing()
                .timeout(300)
                .process(waits));
        Exchange sent = routes.trySend("direct:in", List.of(1, 2));
        gate.countDown();
        assertThat(sent.getException(CollectTimeoutException.class).getMissing())
                .startsWith(0, 1);
    }

    @Test
    void stopOnExceptionGivesTheBranchsOwnError() throws Exception {
        start(r -> r.from("direct:in")
                .multicast(Collect.array())
                .stopOnException()
                .to("direct:a", "direct:bad", "direct:b"));
        Exchange sent = routes.trySend("direct:in", "x");
        assertThat(sent.getException()).hasRootCauseMessage("boom");
        assertThat(sent.getProperty(Exchange.GROUPED_EXCHANGE)).isNull();
    }

    @Test
    void badDataFailsTheCallerInsteadOfHangingIt() throws Exception {
        start(r -> r.from("direct:in").split(r.body(), Collect.zip()).to("log:part?level=OFF"));
        assertThat(routes.trySend("direct:in", List.of("[{}]", "[{}, 7]")).getException())
                .isInstanceOf(CombineException.class)
                .hasMessageContaining("item at index 1");
        assertThat(routes.trySend("direct:in", List.of("[{}]", "[{\"a\":")).getException())
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContaining("part '1'");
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
}
