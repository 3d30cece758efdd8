package io.github.camelcollect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.builder.AggregationStrategies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StopTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void everyOpenSetEndsAsOnTimeoutSays() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("seda:dead"));
            r.from("collect:x?wires=a,b&correlate=body").process(routes.out);
            r.from("seda:dead?pollTimeout=20").process(routes.errors);
        });
        IntStream.range(0, 1000).forEach(key -> routes.send("collect:x?wire=a", key));

        routes.close();

        assertThat(routes.errors.size()).isEqualTo(1000);
        assertThat(routes.errors.nextSet().getCompletedBy()).isEqualTo("stop");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void aSetThatCanStillCompleteDoes() throws Exception {
        routes.start(r -> {
            r.from("direct:start").to("collect:x").to("seda:slow");
            r.from("seda:slow?pollTimeout=20").delay(100).syncDelayed().to("collect:x");
            r.from("collect:x").process(routes.out);
        });
        IntStream.range(0, 3).forEach(run -> routes.send("direct:start", run));

        routes.close();

        assertThat(routes.out.size()).isEqualTo(3);
    }

    @Test
    void collectorsEndBeforeThoseThatTheyFeed() throws Exception {
        routes.start(r -> {
            r.from("collect:last?mode=manual").process(routes.out);
            r.from("collect:first?mode=manual").to("seda:between");
            r.from("seda:between?pollTimeout=20").to("collect:last");
        });
        routes.send("collect:last", "own");
        routes.send("collect:first", 1);

        routes.close();

        assertThat(routes.out.nextBody()).isEqualTo(List.of("own", List.of(1)));
    }

    @Test
    void sendsAreHeldWhileTheRouteIsNotRunning() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&maxOpenSets=2")
                .routeId("join")
                .autoStartup(false)
                .process(routes.out));
        IntStream.rangeClosed(1, 4).forEach(body -> routes.send("collect:x", body));
        assertThat(routes.trySend("collect:x", 0).getException()).isInstanceOf(CollectorFullException.class);

        routes.context.getRouteController().startRoute("join");
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2));
        assertThat(routes.out.nextBody()).isEqualTo(List.of(3, 4));

        routes.send("collect:x", 5);
        routes.context.getRouteController().stopRoute("join");
        routes.send("collect:x", 6);
        assertThat(routes.out.size()).isZero();
        routes.context.getRouteController().startRoute("join");
        assertThat(routes.out.nextBody()).isEqualTo(List.of(5, 6));
    }

    @Test
    void whatIsHeldWhenCamelStopsIsDiscardedAloud() throws Exception {
        routes.start(r -> {
            r.from("collect:x?mode=count&count=2&discardUri=direct:discards")
                    .autoStartup(false)
                    .process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
        IntStream.rangeClosed(1, 3).forEach(body -> routes.send("collect:x", body));

        routes.close();

        Message held = routes.discards.next().getMessage();
        assertThat(held.getBody()).isEqualTo(List.of(1, 2));
        assertThat(held.getHeader("CamelCollectDiscardReason")).isEqualTo("stopped");
        assertThat(routes.discards.nextBody()).isEqualTo(List.of(3));
    }

    @Test
    void setsBehindOneThatHangsAreNotLostQuietly() throws Exception {
        CountDownLatch hanging = new CountDownLatch(1);
        routes.context.getShutdownStrategy().setTimeout(200);
        routes.context.getShutdownStrategy().setTimeUnit(TimeUnit.MILLISECONDS);
        routes.start(
                r -> r.from("collect:x?mode=count&count=1").process(routes.out).process(set -> hanging.await()));
        var unused = CompletableFuture.runAsync(() -> routes.trySend("collect:x", 0));
        routes.out.next();
        IntStream.rangeClosed(1, 3).forEach(body -> routes.send("collect:x", body));

        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream console = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            routes.close();
        } finally {
            System.setErr(console);
            hanging.countDown();
        }

        assertThat(log.toString(UTF_8).lines())
                .filteredOn(line -> line.contains("collect:x: a set is discarded (stopped)"))
                .hasSize(3);
        assertThat(routes.out.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&executorService=#one"})
    void setsBehindOneThatHangsReachDiscardUriOnce(String options) throws Exception {
        CountDownLatch hanging = new CountDownLatch(1);
        ExecutorService one = Executors.newSingleThreadExecutor();
        routes.context.getRegistry().bind("one", one);
        routes.context.getShutdownStrategy().setTimeout(4);
        routes.start(r -> {
            r.from("collect:x?mode=count&count=2&discardUri=direct:rescued" + options)
                    .process(routes.out)
                    .process(set -> hanging.await());
            r.from("direct:rescued").process(routes.discards).process(set -> hanging.countDown());
        });
        routes.send("collect:x", 0);
        var unused = CompletableFuture.runAsync(() -> routes.trySend("collect:x", 1));
        routes.out.next();
        IntStream.rangeClosed(2, 6).forEach(body -> routes.send("collect:x", body));

        routes.close();
        one.shutdown();

        Message first = routes.discards.next().getMessage();
        assertThat(first.getHeader("CamelCollectDiscardReason")).isEqualTo("stopped");
        assertThat(first.getBody()).isEqualTo(List.of(2, 3));
        assertThat(routes.discards.nextBody()).isEqualTo(List.of(4, 5));
        assertThat(routes.discards.nextBody()).isEqualTo(List.of(6));
        assertThat(routes.discards.size() + routes.out.size()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"direct:in, 45, 10", "collect:x, 45, 10", "direct:in, 2, 0"})
    void aThreadThatKeepsSendingIsRefusedAndLosesNothing(String uri, int timeout, int pause) throws Exception {
        routes.context.getShutdownStrategy().setTimeout(timeout);
        LongAdder accepted = new LongAdder();
        LongAdder cameOut = new LongAdder();
        Processor count =
                set -> cameOut.add(set.getMessage().getBody(List.class).size());
        routes.start(r -> {
            r.from("direct:in").to("collect:x");
            r.from("collect:x?mode=count&count=50&discardUri=direct:counted")
                    .delay(50)
                    .syncDelayed()
                    .to("collect:y");
            r.from("collect:y?mode=manual&combine=concat&discardUri=direct:counted")
                    .to("direct:counted");
            r.from("direct:counted").process(count);
        });
        CompletableFuture<Exception> refusal = CompletableFuture.supplyAsync(() -> {
            while (true) {
                Exception refused = routes.trySend(uri, 1).getException();
                if (refused != null) {
                    return refused;
                }
                accepted.increment();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
            }
        });
        await().until(() -> accepted.sum() > 10);

        routes.context.stop();

        assertThat(routes.context.getShutdownStrategy().isTimeoutOccurred()).isFalse();
        assertThat(refusal.get()).hasMessageContaining("Camel is stopping");
        assertThat(cameOut.sum()).isEqualTo(accepted.sum());
    }

    @Test
    void aSetThatAlwaysComesBackIsDiscardedAfterAFewRounds() throws Exception {
        routes.start(r -> {
            r.from("collect:x?mode=count&count=2&reduce=$A + payload&initial=0&discardUri=direct:discards")
                    .process(routes.out)
                    .to("collect:x");
            r.from("direct:discards").process(routes.discards);
        });
        IntStream.rangeClosed(1, 4).forEach(body -> routes.send("collect:x", body));

        routes.close();

        assertThat(routes.out.size()).isLessThan(15);
        assertThat(routes.discards.nextBody()).isEqualTo(10);
        assertThat(routes.discards.size()).isZero();
    }

    @Test
    void anAggregatorThatCompletesOnStopStillGetsThrough() throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .aggregate(r.constant(true), AggregationStrategies.useLatest())
                    .completionTimeout(300)
                    .completionTimeoutCheckerInterval(20)
                    .completeAllOnStop()
                    .to("collect:x");
            r.from("collect:x?mode=manual").process(routes.out);
        });
        routes.send("direct:in", 1);

        routes.close();

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }

    @Test
    void thousandsOfTimeoutsComeOnceEachThoughTheRouteRestartsAndCamelStops() throws Exception {
        routes.frozen()
                .start(r -> r.from("collect:x?mode=manual&timeout=1h&correlate=body&combine=first")
                        .routeId("join")
                        .delay(2)
                        .syncDelayed()
                        .process(routes.out));
        IntStream.range(0, 3000).forEach(key -> routes.send("collect:x", key));

        routes.advance(Duration.ofHours(1));
        routes.context.getRouteController().stopRoute("join");
        routes.context.getRouteController().startRoute("join");
        routes.close();

        assertThat(routes.out.size()).isEqualTo(3000);
        Set<Object> keys = new HashSet<>();
        while (routes.out.size() > 0) {
            keys.add(routes.out.nextBody());
        }
        assertThat(keys).hasSize(3000);
    }

    @Test
    void anExchangeThatHangsDoesNotCostTheOpenBatch() throws Exception {
        CountDownLatch hanging = new CountDownLatch(1);
        CountDownLatch batchIsOut = new CountDownLatch(1);
        routes.context.getShutdownStrategy().setTimeout(3);
        routes.start(r -> {
            r.from("seda:hangs?pollTimeout=20").process(exchange -> {
                hanging.countDown();
                batchIsOut.await();
            });
            r.from("collect:x?mode=manual").process(routes.out).process(exchange -> batchIsOut.countDown());
        });
        routes.send("collect:x", 1);
        routes.send("seda:hangs", 1);
        hanging.await();

        routes.close();

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }
}
