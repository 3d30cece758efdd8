package io.github.camelcollect.internal.tracking;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Garbage;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.internal.route.plan.RunScope;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.runs.Failing;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.RecipientList;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Without {@code correlate}, a set is one run of the nearest scope that can reach its wires. */
class OneSetPerRunTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private static void wires(RouteBuilder r) {
        for (String wire : List.of("a", "b")) {
            r.from("direct:" + wire)
                    .routeId(wire)
                    .filter(r.header("skip").isNotEqualTo(wire))
                    .setBody(r.simple("${header.who}:" + wire))
                    .to("collect:x");
        }
    }

    @Test
    void aRouteThatIsNeverCalledMixesNoCallers() throws Exception {
        Sink held = new Sink();
        CountDownLatch bobIsThrough = new CountDownLatch(1);
        routes.start(r -> {
            r.from("direct:fan").multicast().to("direct:a", "direct:slow");
            r.from("direct:slow")
                    .filter(r.header("who").isEqualTo("alice"))
                    .process(held)
                    .process(exchange -> Failing.await(bobIsThrough))
                    .end()
                    .to("direct:b");
            r.from("direct:admin").to("direct:b");
            wires(r);
            collector(r, routes, "");
        });

        CompletableFuture<Exchange> alice =
                CompletableFuture.supplyAsync(() -> routes.send("direct:fan", "", "who", "alice"));
        held.next();
        routes.send("direct:fan", "", "who", "bob");
        bobIsThrough.countDown();
        alice.join();

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("bob:a", "bob:b"), List.of("alice:a", "alice:b"));
    }

    @Test
    void aSendFromOutsideFailsByItselfAndASkipEndsOnlyItsOwnRun() throws Exception {
        routes.start(r -> {
            r.from("direct:fan").multicast().to("direct:a", "direct:b");
            r.from("direct:admin").to("direct:b");
            wires(r);
            collector(r, routes, "");
        });

        routes.send("direct:fan", "", "who", 0, "skip", "b");
        assertThat(routes.trySend("direct:admin", "", "who", "admin").getException())
                .hasMessageContainingAll("key", "correlate=none");

        for (int who = 1; who <= 3; who++) {
            routes.send("direct:fan", "", "who", who);
            assertThat(routes.out.nextBody()).isEqualTo(List.of(who + ":a", who + ":b"));
        }
        assertThat(routes.discards.nextBody()).isEqualTo("0:a");
        assertNothingMore(routes);
    }

    public static class Recipients {
        @RecipientList
        public String to() {
            return "direct:a,direct:b";
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"template", "recipient list bean", "broker", "interceptor", "tap without a copy"})
    void wiresThatNoRunReachesAreRefusedAtStartUp(String way) {
        assertThatThrownBy(() -> routes.start(r -> {
                    if (way.equals("interceptor")) {
                        r.interceptSendToEndpoint("mock:remote")
                                .skipSendToOriginalEndpoint()
                                .to("direct:b");
                    }
                    RouteDefinition start = r.from("direct:start").routeId("start");
                    switch (way) {
                        case "template" -> start.to("direct:a").process(exchange -> routes.send("direct:b", ""));
                        case "recipient list bean" -> start.to("direct:a").bean(new Recipients());
                        case "broker" -> start.multicast().to("direct:a", "stub:jms:request");
                        case "interceptor" -> start.multicast().to("direct:a", "mock:remote");
                        default -> start.to("direct:a").wireTap("direct:b").copy(false);
                    }
                    if (way.equals("broker")) {
                        r.from("stub:jms:reply").routeId("reply").to("direct:b");
                    }
                    wires(r);
                    collector(r, routes, "");
                }))
                .hasMessageContainingAll(
                        "'start'", way.equals("broker") ? "'reply'" : "'b'", "set a key", "correlate=none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"split", "loop", "multicast"})
    void anotherTriggerThatRepeatsOneWireFailsByItself(String step) throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            r.from("direct:audit").toD("${header.audit}");
            RouteDefinition admin = r.from("direct:admin");
            switch (step) {
                case "split" -> admin.split(r.body()).to("direct:b");
                case "loop" -> admin.loop(2).to("direct:b");
                default -> admin.multicast().to("direct:b", "direct:b");
            }
            wires(r);
            collector(r, routes, "");
        });

        assertThat(routes.trySend("direct:admin", "p,q").getException()).hasStackTraceContaining("correlate=none");
        routes.send("direct:start", "", "who", "ada");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("ada:a", "ada:b"));
        assertNothingMore(routes);
    }

    @Test
    void aPooledCopyDoesNotTakeAnOutsiderIntoTheRunThatUsedItBefore() throws Exception {
        Failing.pooled(routes, true).start(r -> {
            r.from("direct:start").to("direct:a", "direct:audit", "seda:held");
            r.from("seda:held").autoStartup(false).to("direct:b");
            r.from("direct:admin").to("direct:audit", "direct:b");
            r.from("direct:audit").multicast().to("log:one?level=OFF", "log:two?level=OFF");
            wires(r);
            collector(r, routes, "");
        });
        for (String caller : List.of("ada", "bo", "cy")) {
            routes.send("direct:start", "", "who", caller);
        }

        Exchange outsider = routes.trySend("direct:admin", "", "who", "admin");

        assertThat(outsider.getException()).hasStackTraceContaining("belongs to no run");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void inARunningContextSuchACollectorIsUnhealthyUntilAFanOutIsAdded() throws Exception {
        routes.start(r -> r.from("direct:other").to("log:other"));
        routes.start(r -> {
            wires(r);
            collector(r, routes, "");
        });

        assertThat(Operations.of(routes.context).collector("x").problems())
                .singleElement()
                .asString()
                .contains("'a'", "'b'", "correlate=none");
        assertThat(routes.trySend("direct:a", "").getException())
                .hasMessageContainingAll("'a'", "'b'", "correlate=none");

        routes.start(r -> r.from("direct:fan").multicast().to("direct:a", "direct:b"));
        routes.send("direct:fan", "", "who", 1);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("1:a", "1:b"));
        assertThat(Operations.of(routes.context).collector("x").problems()).isEmpty();
    }

    @Test
    void theSharedRoundAsADefaultLeavesBatchesSplitsAndKeysAlone() throws Exception {
        routes.component().getConfiguration().setCorrelate("none");
        routes.start(r -> {
            wires(r);
            collector(r, routes, "");
            r.from("direct:list").split(r.body()).to("collect:parts").to("collect:batch");
            r.from("collect:parts?mode=auto").process(routes.out);
            r.from("collect:batch?mode=count&count=3").process(routes.out);
            r.from("direct:c").to("collect:keyed?correlate=body");
            r.from("direct:d").to("collect:keyed?correlate=body");
            r.from("collect:keyed").process(routes.out);
        });

        routes.send("direct:a", "", "who", 1);
        routes.send("direct:b", "", "who", 2);
        routes.send("direct:list", List.of(1, 2));
        routes.send("direct:list", List.of(3));
        Stream.of("c7", "d8", "d7").forEach(send -> routes.send("direct:" + send.charAt(0), send.substring(1)));

        assertThat(List.of(
                        routes.out.nextBody(),
                        routes.out.nextBody(),
                        routes.out.nextBody(),
                        routes.out.nextBody(),
                        routes.out.nextBody()))
                .containsExactly(List.of("1:a", "2:b"), List.of(1, 2), List.of(3), List.of(1, 2, 3), List.of("7", "7"));
    }

    @ParameterizedTest
    @CsvSource({"false,b", "true,b", "false,audit", "true,audit"})
    void aLogBeforeADynamicStepChangesNothing(boolean logs, String name) throws Exception {
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start").to("direct:a");
            (logs ? start.log("next") : start).toD("direct:${header.name}");
            r.from("direct:audit").log("audited");
            wires(r);
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "", "name", name);

        assertThat(next(routes.out)).isEqualTo(name.equals("b") ? "ok ok" : "ok skipped");
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:fan", "seda:fan?pollTimeout=10"})
    void eachCallHasASetThoughItsWiresAreBehindFilters(String fan) throws Exception {
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start");
            for (int who = 1; who <= 3; who++) {
                start.setHeader("who", r.constant(who))
                        .setHeader("skip", r.constant(who == 2 ? "a" : ""))
                        .to(fan);
            }
            r.from(fan).multicast().to("direct:a", "direct:b");
            wires(r);
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "");

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("1:a", "1:b"), List.of("2:b"), List.of("3:a", "3:b"));
        assertNothingMore(routes);
    }

    @Test
    void aCallThatFailsRaisesItsOwnSetAndNoneForTheCallsThatNeverCame() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start")
                    .to("direct:fan")
                    .setHeader("b", r.constant("throw"))
                    .to("direct:fan")
                    .to("direct:fan");
            r.from("direct:fan").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.trySend("direct:start", "");

        assertThat(List.of(next(routes.out), next(routes.errors))).containsExactly("ok ok", "ok failed");
        assertNothingMore(routes);
    }

    @Test
    void theFirstOfSeveralCallsTakesOverTheDeadlineOfItsCaller() throws Exception {
        routes.frozen().start(r -> {
            r.from("direct:start")
                    .to("direct:fan")
                    .process(exchange -> routes.advance(Duration.ofSeconds(9)))
                    .to("direct:fan");
            r.from("direct:fan")
                    .to("direct:a")
                    .process(exchange -> routes.advance(Duration.ofSeconds(9)))
                    .to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "deadline=10s");
        });

        routes.send("direct:start", "");

        assertThat(List.of(next(routes.out), next(routes.out))).containsOnly("ok ok");
        assertNothingMore(routes);
    }

    @Test
    void aBranchIsNoScopeBecauseTheOtherWireIsOptionalOrBecauseOfItsOwnDynamicStep() throws Exception {
        routes.start(r -> {
            r.from("direct:start").recipientList(r.header("to"));
            r.from("direct:a").toD("${header.audit}").setBody(r.constant("a")).to("collect:x");
            r.from("direct:b").toD("${header.audit}").setBody(r.constant("b")).to("collect:x?optional=true");
            collector(r, routes, "");
        });

        routes.send("direct:start", "", "to", "direct:a,direct:b", "audit", "log:audit?level=OFF");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertNothingMore(routes);
    }

    @Test
    void aFanOutThatIsOnlyDynamicHasASetForEachCall() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .setHeader("who", r.constant(1))
                    .to("direct:fan")
                    .setHeader("who", r.constant(2))
                    .to("direct:fan");
            r.from("direct:fan").recipientList(r.header("to"));
            wires(r);
            collector(r, routes, "");
        });

        routes.send("direct:start", "", "to", "direct:a,direct:b");

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("1:a", "1:b"), List.of("2:a", "2:b"));
        assertNothingMore(routes);
    }

    @Test
    void aRouteThatQueuesItsOwnNextPageKeepsNoEarlierOne() throws Exception {
        List<WeakReference<Object>> runs = new CopyOnWriteArrayList<>();
        Set<RunScope> scopes = ConcurrentHashMap.newKeySet();
        CountDownLatch checked = new CountDownLatch(1);
        routes.start(r -> {
            r.from("seda:page?pollTimeout=10")
                    .process(exchange ->
                            runs.add(new WeakReference<>(Mark.on(exchange).branch().run)))
                    .process(exchange -> scopes.add(Mark.on(exchange).branch().run.scope))
                    .multicast()
                    .to("direct:a", "direct:b")
                    .end()
                    .process(exchange -> exchange.getMessage().setHeader("who", runs.size()))
                    .choice()
                    .when(exchange -> runs.size() < 20)
                    .to("seda:page?pollTimeout=10")
                    .otherwise()
                    .process(exchange -> Failing.await(checked));
            wires(r);
            collector(r, routes, "");
        });

        routes.send("seda:page?pollTimeout=10", "", "who", 0);

        for (int page = 0; page < 20; page++) {
            assertThat(routes.out.nextBody()).isEqualTo(List.of(page + ":a", page + ":b"));
        }
        Garbage.collectUntil(() -> runs.subList(0, 15).stream().allMatch(run -> run.refersTo(null)));
        checked.countDown();
        assertThat(scopes).as("those of the first page and of any later one").hasSize(2);
    }
}
