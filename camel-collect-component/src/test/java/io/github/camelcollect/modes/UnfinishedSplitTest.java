package io.github.camelcollect.modes;

import static io.github.camelcollect.Sink.caughtBy;
import static io.github.camelcollect.Sink.setOf;
import static io.github.camelcollect.modes.Cases.failOn;
import static io.github.camelcollect.modes.Cases.nextIs;
import static io.github.camelcollect.modes.Cases.reasonOf;
import static io.github.camelcollect.modes.Cases.rejoining;
import static io.github.camelcollect.modes.Cases.upTo;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.Routes;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.model.SplitDefinition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Splits that break off, and parts that never come. */
class UnfinishedSplitTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    private final ExecutorService oneThread = Executors.newSingleThreadExecutor();

    @AfterEach
    void stopTheThread() {
        oneThread.shutdownNow();
    }

    @ParameterizedTest
    @CsvSource({
        "false,false,false",
        "true,false,false",
        "false,true,false",
        "true,true,false",
        "false,false,true",
        "true,false,true"
    })
    void stopOnExceptionFailsTheSetWhateverOnFailSays(boolean streaming, boolean parallel, boolean handled)
            throws Exception {
        rejoining(routes, "mode=auto&onFail=omit", r -> {
            r.onException(Exception.class).handled(handled);
            SplitDefinition split =
                    r.from("direct:in").split(r.body()).streaming(streaming).stopOnException();
            (parallel ? split.executorService(oneThread) : split)
                    .process(failOn(2))
                    .to("collect:x");
        });
        routes.trySend("direct:in", upTo(50));
        assertBroken("bad 2");
    }

    @ParameterizedTest
    @CsvSource({"false,0", "false,3", "true,0", "true,1", "true,3"})
    void aFailingIteratorFailsTheSet(boolean streaming, int good) throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in").split(r.body()).streaming(streaming).to("collect:x"));
        routes.trySend("direct:in", failingAfter(good));
        assertBroken("disk gone");
    }

    @Test
    void aFailingIteratorFailsTheSetAlsoWhileAnotherErrorIsBeingHandled() throws Exception {
        rejoining(routes, "mode=auto", r -> {
            r.from("direct:in")
                    .doTry()
                    .to("direct:fail")
                    .doCatch(Exception.class)
                    .to("direct:split");
            r.from("direct:fail").throwException(new IllegalStateException("earlier"));
            r.from("direct:split").split(r.body()).streaming().to("collect:x");
        });
        routes.trySend("direct:in", failingAfter(3));
        assertBroken("disk gone");
    }

    @Test
    void aRetriedSplitGivesOneSetForEachAttempt() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        Iterable<Integer> flaky = () -> attempts.incrementAndGet() == 1 ? failingAfter(2) : upTo(3).iterator();
        rejoining(routes, "mode=auto", r -> {
            r.onException(Exception.class).maximumRedeliveries(1).redeliveryDelay(0);
            r.from("direct:in").to("direct:split");
            r.from("direct:split")
                    .errorHandler(r.noErrorHandler())
                    .split(r.body())
                    .streaming()
                    .to("collect:x");
        });
        routes.send("direct:in", flaky);
        nextIs(routes.out, "[1, 2, 3]", "parts");
        assertBroken("disk gone");
    }

    @Test
    void aFailingExpressionFailsTheSet() throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in").split(r.simple("${body.noSuchThing}")).to("collect:x"));
        routes.trySend("direct:in", 1);
        assertBroken("noSuchThing");
    }

    @ParameterizedTest
    @CsvSource({"false,false", "true,false", "false,true", "true,true"})
    void aSplitThatTimesOutIsNeitherShorterNorEmpty(boolean streaming, boolean beforeAnyPart) throws Exception {
        CountDownLatch returned = new CountDownLatch(1);
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .split(r.body())
                        .streaming(streaming)
                        .parallelProcessing()
                        .executorService(oneThread)
                        .timeout(100)
                        .process(exchange -> returned.await())
                        .to("collect:x"));
        if (beforeAnyPart) {
            var unused = oneThread.submit(() -> returned.await(1, TimeUnit.MINUTES));
        }
        routes.send("direct:in", upTo(3));
        returned.countDown();
        assertBroken("timed out");
    }

    @Test
    void anEmptySplitWithATimeoutIsEmpty() throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .split(r.body())
                        .parallelProcessing()
                        .timeout(60_000)
                        .to("collect:x"));
        routes.send("direct:in", List.of());
        nextIs(routes.out, "[]", "parts");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSplitPastMaxSetSizeFailsAndTheCollectorGoesOn(boolean streaming) throws Exception {
        rejoining(
                routes,
                "mode=auto&maxSetSize=3",
                r -> r.from("direct:in").split(r.body()).streaming(streaming).to("collect:x"));
        assertThat(routes.trySend("direct:in", upTo(6)).getException()).isInstanceOf(CollectorFullException.class);
        assertBroken("keep=failures");
        routes.send("direct:in", upTo(3));
        nextIs(routes.out, "[1, 2, 3]", "parts");
    }

    @ParameterizedTest
    @ValueSource(strings = {"deadline=5s", "timeout=5s", "window=5s"})
    void partsThatAreHeldUpAreMissingAndThenLate(String limit) throws Exception {
        holdingUpPartsOverOne(limit);
        routes.send("direct:in", upTo(3));
        routes.advance(ofSeconds(5));
        Exchange ended = nextIs(limit.startsWith("window") ? routes.out : routes.errors, "[1]", "timeout");
        assertThat(setOf(ended).getMissing()).containsExactly(1, 2);
        routes.context.getRouteController().startRoute("slow");
        assertThat(List.of(reasonOf(routes.discards.next()), reasonOf(routes.discards.next())))
                .containsOnly("late");
        assertThat(routes.collector("x").openSets()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"deadline=5s", "timeout=5s"})
    void aSplitOfWhichNothingComesTimesOut(String limit) throws Exception {
        holdingUpPartsOverOne(limit);
        routes.send("direct:in", List.of(2, 3));
        routes.advance(ofSeconds(5));
        assertThat(caughtBy(routes.errors.next()))
                .isInstanceOf(CollectTimeoutException.class)
                .hasMessageContaining("2 of 2 parts");
    }

    private void holdingUpPartsOverOne(String options) throws Exception {
        rejoining(routes, "mode=auto&discardUri=direct:discards&" + options, r -> {
            r.from("direct:in")
                    .split(r.body())
                    .choice()
                    .when(r.body().isEqualTo(1))
                    .to("collect:x")
                    .otherwise()
                    .to("seda:slow");
            r.from("seda:slow?pollTimeout=20")
                    .routeId("slow")
                    .autoStartup(false)
                    .to("collect:x");
        });
    }

    private void assertBroken(String cause) throws Exception {
        Exchange failed = routes.errors.next();
        assertThat(caughtBy(failed))
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContainingAll("broke off", cause);
        assertThat(setOf(failed).isComplete()).isFalse();
        assertThat(routes.out.size() + routes.collector("x").openSets()).isZero();
    }

    private static Iterator<Integer> failingAfter(int good) {
        return Stream.iterate(1, n -> n + 1)
                .peek(n -> {
                    if (n > good) {
                        throw new IllegalStateException("disk gone");
                    }
                })
                .iterator();
    }

    @Test
    void aStreamingSplitThatAPartStopsHasBrokenOff() throws Exception {
        rejoining(
                routes,
                "mode=auto",
                r -> r.from("direct:in")
                        .split(r.body())
                        .streaming()
                        .stopOnException()
                        .filter(r.body().isEqualTo(1))
                        .stop()
                        .end()
                        .to("collect:x"));

        routes.send("direct:in", List.of(0, 1, 2, 3).iterator());

        assertThat(caughtBy(routes.errors.next())).hasMessageContaining("broke off");
    }
}
