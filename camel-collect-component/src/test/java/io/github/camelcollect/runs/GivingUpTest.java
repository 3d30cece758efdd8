package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.nextDiscard;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Timeouts, the order in which faults are reported, and messages that come after their set has left. */
class GivingUpTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    /** The queue of wire b is not consumed until the test starts its route. */
    private void startWithStalledB(String options, String optionsOfB) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("direct:a", "seda:b");
            branches(r, "direct:a");
            r.from("seda:b?pollTimeout=10")
                    .routeId("b")
                    .autoStartup(false)
                    .setBody(r.constant("b"))
                    .to("collect:x" + optionsOfB);
            collector(r, routes, options);
        });
    }

    private void startKeyed(String options) throws Exception {
        routes.start(r -> {
            branches(r, "direct:a", "direct:b", "direct:c");
            collector(r, routes, "correlate=header.id&" + options);
        });
    }

    @Test
    void aTimeoutSaysWhichWiresNeverCame() throws Exception {
        startKeyed("timeout=1s");
        routes.send("direct:a", "", "id", 7);

        routes.advance(SECOND);

        Exchange raised = routes.errors.next();
        assertThat(raised.getMessage().getBody()).isEqualTo(List.of("a"));
        assertThat(Sink.caughtBy(raised))
                .hasMessageContaining("2 of 3 wires never came (b, c)")
                .isInstanceOfSatisfying(CollectTimeoutException.class, e -> {
                    assertThat(e.getKey()).isEqualTo("7");
                    assertThat(e.getMissing()).containsExactly("b", "c");
                });
        assertNothingMore(routes);
    }

    @Test
    void theTimeoutMeasuresQuietAndTheNextRoundStartsClean() throws Exception {
        startKeyed("timeout=2s&onTimeout=partial");
        routes.send("direct:a", "", "id", 7);
        routes.advance(SECOND);
        routes.send("direct:b", "", "id", 7);
        routes.advance(SECOND);
        assertThat(routes.collector("x").openSets()).isOne();

        routes.advance(SECOND);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));

        routes.send("direct:c", "", "id", 7);
        routes.advance(SECOND.multipliedBy(2));
        assertThat(next(routes.out)).isEqualTo("missing missing ok");
    }

    @Test
    void withoutATimeoutAQueuedCopyIsWaitedFor() throws Exception {
        startWithStalledB("", "");
        routes.send("direct:start", "");
        routes.advance(Duration.ofDays(365));

        routes.context.getRouteController().startRoute("b");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertNothingMore(routes);
    }

    @Test
    void aStragglerIsLateAndOpensNoSet() throws Exception {
        startWithStalledB("timeout=1s&onTimeout=discard", "");
        routes.send("direct:start", "");
        routes.advance(SECOND);
        assertThat(nextDiscard(routes)).containsExactly("timeout", List.of("a"));

        routes.context.getRouteController().startRoute("b");

        assertThat(nextDiscard(routes)).containsExactly("late", "b");
        assertThat(routes.collector("x").openSets()).isZero();
        assertNothingMore(routes);
    }

    @Test
    void anOptionalWireMayMissTheTimeout() throws Exception {
        startWithStalledB("timeout=1s", "?optional=true");
        routes.send("direct:start", "");

        routes.advance(SECOND);

        assertThat(next(routes.out)).isEqualTo("ok missing");
    }

    @Test
    void aTimeoutComesBeforeAFailure() throws Exception {
        startWithStalledB("timeout=1s", "");
        routes.trySend("direct:start", "", "a", "throw");

        routes.advance(SECOND);

        Exchange raised = routes.errors.next();
        assertThat(Sink.caughtBy(raised)).isInstanceOf(CollectTimeoutException.class);
        assertThat(Sink.statusesOf(raised)).containsExactly("failed", "missing");
    }

    @Test
    void aFailureComesBeforeValuesThatDoNotCombine() throws Exception {
        startWithStalledB("combine=zip", "");
        routes.context.getRouteController().startRoute("b");

        routes.trySend("direct:start", "", "a", "throw");
        assertThat(Sink.caughtBy(routes.errors.next())).isInstanceOf(BranchFailedException.class);
    }

    @Test
    void aPartialSetWithAFailureIsStillFailed() throws Exception {
        startWithStalledB("timeout=1s&onTimeout=partial", "");
        routes.trySend("direct:start", "", "a", "throw");

        routes.advance(SECOND);

        assertThat(Sink.caughtBy(routes.errors.next())).isInstanceOf(BranchFailedException.class);
    }

    @Test
    void aKeyIsRememberedForAWhile() throws Exception {
        startKeyed("rememberFor=1s");
        List.of("a", "b", "c").forEach(wire -> routes.send("direct:" + wire, "", "id", 7));
        routes.out.next();

        routes.send("direct:a", "", "id", 7);
        assertThat(nextDiscard(routes)).containsExactly("late", "a");
        assertThat(routes.collector("x").openSets()).isZero();

        routes.advance(SECOND);
        routes.send("direct:a", "", "id", 7);
        assertThat(routes.collector("x").openSets()).isOne();
    }

    @Test
    void aLateKeyFailsItsSendIfNothingTakesDiscards() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            branches(r, "direct:a");
            r.from("collect:x?correlate=header.id&rememberFor=1m").process(routes.out);
        });
        routes.send("direct:a", "", "id", 7);

        assertThat(routes.trySend("direct:a", "", "id", 7).getException())
                .hasMessageContainingAll("late", "discardUri");
        assertThat(routes.out.size()).isOne();
    }

    @Test
    void theLastWireRacesTheTimeout() throws Exception {
        CyclicBarrier race = new CyclicBarrier(2);
        routes.start(r -> {
            r.from("direct:start")
                    .to("direct:a")
                    .process(exchange -> race.await())
                    .to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "timeout=1s");
        });

        for (int run = 0; run < 10_000; run++) {
            Future<Object> sent = routes.template().asyncSendBody("direct:start", run);
            race.await();
            routes.advance(SECOND);
            sent.get();

            if (routes.discards.size() == 0) {
                assertThat(next(routes.out)).isEqualTo("ok ok");
            } else {
                assertThat(nextDiscard(routes)).containsExactly("late", "b");
                assertThat(next(routes.errors)).isEqualTo("ok missing");
            }
        }
        assertNothingMore(routes);
    }
}
