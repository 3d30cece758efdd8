package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branch;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.builder.Builder;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that go through steps whose destinations the routes do not show. */
class DynamicStepTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    /** Adds a step that sends to the endpoints in the header {@code to}; those "by code" give no way to look ahead. */
    private static RouteDefinition dynamic(RouteDefinition route, String step) {
        switch (step) {
            case "toD" -> route.toD("${header.to}");
            case "wireTap" -> route.wireTap("${header.to}");
            case "enrich" -> route.enrich().header("to");
            case "recipientList" -> route.recipientList(Builder.header("to"));
            case "routingSlip" -> route.routingSlip(Builder.header("to"));
            case "recipientList by code" ->
                route.recipientList().exchange(exchange -> exchange.getMessage().getHeader("to"));
            default ->
                route.dynamicRouter().exchange(exchange -> exchange.getMessage().removeHeader("to"));
        }
        return route;
    }

    static Stream<Object[]> stepsAndSchemes() {
        return Stream.of(
                        "toD",
                        "wireTap",
                        "enrich",
                        "recipientList",
                        "routingSlip",
                        "recipientList by code",
                        "dynamicRouter by code")
                .flatMap(step -> Stream.of("direct", "seda").map(scheme -> new Object[] {step, scheme}));
    }

    @ParameterizedTest
    @MethodSource("stepsAndSchemes")
    void theRunFollowsTheStepAndSkipsWhatItDoesNotName(String step, String scheme) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            dynamic(r.from("direct:start"), step);
            branches(r, scheme + ":a", scheme + ":a-2");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "", "to", scheme + ":a-2");
        assertThat(next(routes.out)).isEqualTo("skipped ok");

        routes.trySend("direct:start", "", "to", scheme + ":a", "a", "throw");
        // The error may have kept a slip or a router from its next stop.
        assertThat(next(routes.out))
                .matches(step.matches("routingSlip.*|dynamicRouter.*|.*by code") ? "failed .*ed" : "failed skipped");
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @MethodSource("stepsAndSchemes")
    void anUnrelatedStepChangesNothingForARun(String step, String scheme) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            RouteDefinition start = dynamic(r.from("direct:start"), step);
            start.multicast().to(scheme + ":a", scheme + ":b");
            dynamic(start, step).process(exchange -> Failing.throwIfAsked(exchange, "last"));
            r.from("direct:audit").setHeader("audited", r.constant(true));
            branches(r, scheme + ":a", scheme + ":b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "", "to", "direct:audit", "b", "skip");
        assertThat(next(routes.out)).isEqualTo("ok skipped");

        routes.trySend("direct:start", "", "to", "direct:audit", "a", "throw", "b", "skip");
        assertThat(next(routes.out)).isEqualTo("failed skipped");

        routes.trySend("direct:start", "", "to", "direct:audit", "b", "skip", "last", "throw");
        assertThat(next(routes.out)).isEqualTo("ok skipped");
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @MethodSource("stepsAndSchemes")
    void anUnrelatedStepChangesNothingForASharedRound(String step, String scheme) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            dynamic(r.from("direct:start"), step).to("direct:a");
            dynamic(r.from("direct:elsewhere"), step).throwException(new IllegalStateException());
            r.from("direct:audit").setHeader("audited", r.constant(true));
            branches(r, "direct:a", scheme + ":b");
            collector(r, routes, "deadline=1m&correlate=none");
        });
        routes.trySend("direct:elsewhere", "", "to", "direct:audit");
        routes.advance(Duration.ofMinutes(1));
        routes.send("direct:start", "", "to", "direct:audit");
        routes.send(scheme + ":b", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"recipientList", "routingSlip", "recipientList by code"})
    void aStepMaySendStraightToNamedWires(String step) throws Exception {
        routes.start(r -> {
            dynamic(r.from("direct:start"), step);
            collector(r, routes, "wires=a,b,c&" + LENIENT);
        });

        routes.send("direct:start", 1, "to", "collect:x?wire=c,collect:x?wire=a");
        routes.send("direct:start", 2, "to", "collect:x?wire=b");

        assertThat(List.of(next(routes.out), next(routes.out))).containsExactly("ok skipped ok", "skipped ok skipped");
    }

    @ParameterizedTest
    @ValueSource(strings = {"toD", "wireTap"})
    void twoStepsMayEachNameAWire(String step) throws Exception {
        routes.start(r -> {
            dynamic(dynamic(r.from("direct:start"), step).setHeader("to", r.constant("collect:x?wire=b")), step);
            collector(r, routes, "wires=a,b,c&" + LENIENT);
        });

        routes.send("direct:start", 1, "to", "collect:x?wire=a");

        assertThat(next(routes.out)).isEqualTo("ok ok skipped");
    }

    @Test
    void aRecipientThatFailsDoesNotFailOneThatIsFiltered() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            dynamic(r.from("direct:start"), "recipientList");
            branches(r, "direct:a", "direct:b", "direct:c");
            collector(r, routes, LENIENT);
        });

        routes.trySend("direct:start", "", "to", "direct:a,direct:b", "a", "throw", "b", "skip");

        assertThat(next(routes.out)).isEqualTo("failed skipped skipped");
    }

    @ParameterizedTest
    @CsvSource({"toD,false", "toD,true", "wireTap,false", "wireTap,true", "recipientList,true", "routingSlip,true"})
    void aQueueThatDoesNotTakeTheCopyIsAFailure(String step, boolean needsConsumer) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            dynamic(r.from("direct:start"), step);
            r.from("seda:a?size=1").autoStartup(false).to("collect:x");
            collector(r, routes, LENIENT);
        });
        routes.send("seda:a?size=1", "fills the queue");

        routes.trySend("direct:start", "", "to", "seda:a?size=1&failIfNoConsumers=" + needsConsumer);

        assertThat(next(routes.out)).isEqualTo("failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:fixed", "direct:listed"})
    void dynamicStepsInCollectorsRoutesKeepNoSetWaiting(String start) throws Exception {
        routes.start(r -> {
            r.from("direct:p").to("collect:other");
            r.from("collect:other?correlate=run").toD("${header.next}");
            r.from("direct:fixed").multicast().to("direct:a", "direct:b");
            dynamic(r.from("direct:listed"), "recipientList");
            branches(r, "direct:a", "direct:b");
            r.from("collect:x?" + LENIENT).toD("${header.next}");
            r.from("direct:out").process(routes.out);
        });

        routes.send(start, "", "to", "direct:a,direct:b", "b", "skip", "next", "direct:out");

        assertThat(next(routes.out)).isEqualTo("ok skipped");
        assertNothingMore(routes);
    }

    @Test
    void aSlowTapThatLeadsToNoWireKeepsNoSetWaiting() throws Exception {
        routes.start(r -> {
            dynamic(r.from("direct:start"), "wireTap").multicast().to("direct:a", "direct:b");
            r.from("direct:audit")
                    .process(exchange -> exchange.getMessage().setBody(next(routes.out)))
                    .process(routes.errors);
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "", "to", "direct:audit", "b", "skip");

        assertThat(routes.errors.nextBody()).isEqualTo("ok skipped");
    }

    @Test
    void theDeadlineRunsThoughNothingArrives() throws Exception {
        routes.start(r -> {
            dynamic(r.from("direct:start"), "recipientList by code");
            r.from("seda:a").autoStartup(false).to("collect:x");
            r.from("seda:b").autoStartup(false).to("collect:x");
            collector(r, routes, "deadline=1m");
        });
        routes.send("direct:start", "", "to", "seda:a");

        routes.advance(Duration.ofMinutes(1));

        assertThat(next(routes.errors)).isEqualTo("missing skipped");
    }

    @Test
    void collectorsChainBehindADynamicStep() throws Exception {
        routes.start(r -> {
            dynamic(r.from("direct:start"), "recipientList by code");
            branch(r, "direct:a", "collect:inner");
            branch(r, "direct:b", "collect:inner");
            r.from("collect:inner").to("collect:x");
            branches(r, "direct:c");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "", "to", "direct:a,direct:b,direct:c");
        routes.send("direct:start", "", "to", "direct:c");
        routes.send("direct:start", "", "to", "direct:a,direct:b");

        assertThat(List.of(next(routes.out), next(routes.out), next(routes.out)))
                .containsExactly("ok ok", "skipped ok", "ok skipped");
    }

    @Test
    void aBeanThatStartsRunsIsNotMistakenForTheDynamicStepBesideIt() throws Exception {
        routes.start(r -> {
            dynamic(r.from("direct:start"), "toD").process(exchange -> {
                routes.template().send("direct:fan", exchange.copy());
                routes.template().send("direct:fan", exchange.copy());
            });
            r.from("direct:fan").to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "", "to", "log:audit?level=OFF");

        assertThat(List.of(next(routes.out), next(routes.out))).containsOnly("ok ok");
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"toD", "enrich", "recipientList", "routingSlip"})
    void aPartThatFailsWhereNoWireIsStillFailsItsSet(String step) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").split(r.body()).setHeader("to", r.body()).to("direct:dispatch");
            dynamic(r.from("direct:dispatch"), step);
            r.from("direct:unknown").throwException(new IllegalStateException("no such kind"));
            r.from("direct:ignored").stop();
            branches(r, "direct:a");
            collector(r, routes, "mode=auto");
        });

        routes.trySend("direct:start", List.of("direct:a", "direct:unknown", "direct:ignored"));

        assertThat(routes.out.size()).isZero();
        assertThat(next(routes.errors)).isEqualTo("ok failed skipped");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${header.absent}", "${body}:unknown", "${body.noSuchMethod}"})
    void aTapThatGoesNowhereGivesUpItsSlots(String uri) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").wireTap(uri).to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "text", "b", "skip");

        assertThat(next(routes.out)).isEqualTo("ok skipped");
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"toD", "recipientList", "routingSlip"})
    void aFailureIsToldAlthoughTheSenderEndsWhileItIsBeingTold(String step) throws Exception {
        CompletableFuture<Void> firstTold = new CompletableFuture<>();
        CompletableFuture<Void> senderEnded = new CompletableFuture<>();
        routes.context.getRegistry().bind("slowly", (AggregationStrategy) (earlier, next) -> {
            firstTold.complete(null);
            senderEnded.join();
            return next;
        });
        routes.start(r -> {
            r.errorHandler(quiet(r));
            dynamic(r.from("direct:start"), step).process(exchange -> firstTold.get(10, TimeUnit.SECONDS));
            r.from("seda:a?pollTimeout=10")
                    .throwException(new IllegalStateException("down"))
                    .to("collect:x", "collect:y");
            r.from("collect:x?combine=#slowly&" + LENIENT).process(routes.out);
            r.from("collect:y?combine=#slowly&" + LENIENT).process(routes.out);
        });

        routes.trySend("direct:start", "", "to", "seda:a?pollTimeout=10");
        senderEnded.complete(null);

        assertThat(List.of(next(routes.out), next(routes.out))).containsOnly("failed");
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"toD", "recipientList"})
    void anInnerSplitOfWhichNoPartCameStillFailsTheOuterSet(String step) throws Exception {
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("log:dead?level=OFF"));
            dynamic(r.from("direct:dispatch"), step);
            r.from("direct:start")
                    .split(r.body())
                    .split(r.body())
                    .setHeader("to", r.body())
                    .to("direct:dispatch");
            r.from("direct:unknown").throwException(new IllegalStateException("no such kind"));
            r.from("direct:ignored").stop();
            r.from("direct:line").to("collect:lines");
            r.from("collect:lines?mode=auto").to("collect:x");
            collector(r, routes, "mode=auto");
        });

        routes.send(
                "direct:start",
                Stream.of("unknown", "line", "ignored", "unknown")
                        .map(kind -> List.of("direct:" + kind))
                        .toList());

        assertThat(routes.out.size()).isZero();
        assertThat(next(routes.errors)).isEqualTo("failed ok skipped failed");
    }
}
