package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect.OnFail;
import io.github.camelcollect.Collect.OnTimeout;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FanOutStrategyFailureTest extends FanOutStrategyRoutes {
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
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContainingAll("part '1'", "item at index 1");
        assertThat(routes.trySend("direct:in", List.of("[{}]", "[{\"a\":")).getException())
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContaining("part '1'");
    }
}
