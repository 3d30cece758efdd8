package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Which ends of a branch count as failures, and which slots they fill. */
class FailedBranchTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private CollectedSet.Result result(int index) throws InterruptedException {
        return routes.out.nextSet().getResults().get(index);
    }

    @Test
    void aThrowFarUpstreamFillsTheSlotAndFailsTheSet() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("direct:a", "direct:first");
            r.from("direct:first").to("seda:second");
            r.from("seda:second?pollTimeout=10").to("direct:third");
            r.from("direct:third")
                    .routeId("lookup")
                    .throwException(new IllegalStateException("no answer"))
                    .to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "visit");

        Exchange raised = routes.errors.next();
        assertThat(Sink.caughtBy(raised))
                .isInstanceOfSatisfying(
                        BranchFailedException.class,
                        e -> assertThat(e.getFailed()).containsExactly("b"))
                .hasMessageContaining("wire 'b' failed: no answer");
        assertThat(raised.getMessage().getBody())
                .isEqualTo(List.of("a", Map.of("success", false, "error", "no answer")));
        assertThat(Sink.setOf(raised).getResults().get(1).getErrorInfo())
                .isEqualTo(Map.of(
                        "error",
                        "no answer",
                        "exception",
                        "java.lang.IllegalStateException",
                        "route",
                        "lookup",
                        "silent",
                        true,
                        "body",
                        "visit"));
        assertNothingMore(routes);
    }

    @Test
    void aSlotSettlesWhileTheRestOfItsRunIsStillBusy() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .multicast()
                    .to("direct:a", "direct:b")
                    .end()
                    .process(exchange -> exchange.getMessage().setBody(next(routes.out)));
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        assertThat(routes.send("direct:start", "", "b", "skip").getMessage().getBody())
                .isEqualTo("ok skipped");
    }

    @Test
    void aSetThatAFailureCompletesIsOutsideTheFailingTransaction() throws Exception {
        Failing.addTransactions(routes);
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").transacted().multicast().to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            r.from("collect:x?" + LENIENT)
                    .setBody(exchange -> TransactionSynchronizationManager.isActualTransactionActive())
                    .process(routes.out);
        });

        routes.trySend("direct:start", "", "b", "throw");

        assertThat(routes.out.nextBody()).isEqualTo(false);
    }

    @Test
    void aCaughtExceptionIsNoFailure() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            r.from("direct:a")
                    .doTry()
                    .throwException(new IllegalStateException())
                    .doCatch(Exception.class)
                    .setBody(r.constant("default"))
                    .end()
                    .to("collect:x");
            r.from("direct:b")
                    .doTry()
                    .throwException(new IllegalStateException())
                    .to("collect:x")
                    .doCatch(Exception.class)
                    .setBody(r.constant("gave up"));
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "");

        assertThat(next(routes.out)).isEqualTo("ok skipped");
    }

    @Test
    void aCatchAroundTheMulticastComesTooLateForTheArm() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.noErrorHandler());
            r.from("direct:start")
                    .doTry()
                    .multicast()
                    .to("direct:a", "direct:b")
                    .endDoTry()
                    .doCatch(Exception.class)
                    .setBody(r.constant("caught"));
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "", "a", "throw");

        assertThat(next(routes.out)).isEqualTo("failed ok");
    }

    @Test
    void aFanOutThatIsTriedAgainGivesOneSetForEachAttempt() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.noErrorHandler());
            r.from("direct:retrying")
                    .errorHandler(quiet(r).maximumRedeliveries(1)
                            .onRedelivery(exchange -> exchange.getMessage().removeHeaders("b|last")))
                    .to("direct:start");
            r.from("direct:start")
                    .multicast()
                    .to("direct:a", "direct:b")
                    .end()
                    .process(exchange -> Failing.throwIfAsked(exchange, "last"));
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:retrying", "", "b", "skip", "last", "throw");

        assertThat(List.of(next(routes.out), next(routes.out))).containsExactly("ok skipped", "ok ok");
        assertNothingMore(routes);
    }

    @Test
    void aRollbackAFullQueueAndARefusedSendAreFailures() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("direct:a", "seda:b?size=1", "direct:c");
            r.from("direct:a").markRollbackOnly().to("collect:x");
            r.from("seda:b?size=1").autoStartup(false).to("collect:x");
            r.from("direct:c").setBody(r.constant("{\"broken\": ")).to("collect:x");
            collector(r, routes, LENIENT + "&parseJson=true");
        });
        routes.send("seda:b?size=1", "fills the queue");

        routes.trySend("direct:start", "");

        assertThat(next(routes.out)).isEqualTo("failed failed failed");
    }

    @Test
    void aKeyedSetTakesOnlyCertainFailuresAndOnlyInEmptySlots() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("log:dead?level=OFF"));
            r.from("direct:a")
                    .process(exchange -> Failing.throwIfAsked(exchange, "before"))
                    .filter(r.header("a").isNotEqualTo("skip"))
                    .process(exchange -> Failing.throwIfAsked(exchange, "within"))
                    .to("collect:x");
            r.from("direct:b")
                    .process(exchange -> Failing.throwIfAsked(exchange, "b"))
                    .to("collect:x");
            collector(r, routes, "correlate=header.id&onFail=collect");
        });

        routes.trySend("direct:a", "might have been filtered", "id", 1, "before", "throw");
        routes.send("direct:a", "filtered", "id", 1, "a", "skip");
        routes.trySend("direct:b", "has no key", "b", "throw");
        assertThat(routes.collector("x").openSets()).isZero();

        routes.trySend("direct:a", "past the filter", "id", 1, "within", "throw");
        routes.send("direct:b", "b", "id", 1);
        assertThat(result(0).getErrorInfo()).containsEntry("body", "past the filter");

        routes.send("direct:b", "first", "id", 2);
        routes.trySend("direct:b", "second", "id", 2, "b", "throw");
        routes.send("direct:a", "a", "id", 2);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "first"));
        assertNothingMore(routes);
    }

    @Test
    void inASharedRoundAMessageTakesThePlaceOfAFailure() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:a")
                    .process(exchange -> Failing.throwIfAsked(exchange, "a"))
                    .to("collect:x");
            r.from("direct:b").to("collect:x");
            collector(r, routes, "correlate=none");
        });
        routes.trySend("direct:a", "", "a", "throw");
        routes.send("direct:a", "a");
        routes.send("direct:b", "b");
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));

        routes.send("direct:b", "b");
        routes.trySend("direct:a", "", "a", "throw");
        assertThat(next(routes.errors)).isEqualTo("failed ok");
    }
}
