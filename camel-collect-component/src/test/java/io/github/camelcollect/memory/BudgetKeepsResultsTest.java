package io.github.camelcollect.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The budget may slow or refuse a sender. It may not change a result, or lose what has been accepted. */
class BudgetKeepsResultsTest {
    private static final int KB = 1 << 10;

    @RegisterExtension
    final Routes routes = new Routes();

    @BeforeEach
    void aMegabyte() {
        routes.component().setMaxMemory("1MB");
    }

    private static String text(int kilobytes) {
        return "x".repeat(kilobytes * KB);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=time&window=1h&reduce=$A + 1&initial=0",
                "mode=count&count=header.lines&correlate=header.id",
                "mode=count&count=99&timeout=1h&onTimeout=fail",
                "mode=count&count=99&distinctBy=header.n",
                "mode=count&count=99&sortBy=header.n",
                "mode=count&count=99&descending=true",
                "mode=count&count=99&combine=object&keyBy=header.n",
                "mode=count&count=99&combine=first",
                "mode=count&count=99&correlate=header.id&rememberFor=1h",
                "mode=count&count=99&completionPredicate=header.last",
                "mode=count&count=99&slide=1",
                "mode=propertyChange&changeOn=header.id",
                "mode=manual"
            })
    void aSetThatMeansSomethingAsAWholeIsNeverCut(String options) throws Exception {
        routes.start(r -> r.from("collect:x?" + options).process(routes.out));

        List<Exception> refusals = IntStream.range(0, 20)
                .mapToObj(n -> routes.trySend("collect:x", text(100), "id", 1, "n", n, "lines", 99)
                        .getException())
                .filter(Objects::nonNull)
                .toList();

        assertThat(routes.out.size()).isZero();
        assertThat(refusals)
                .hasSize(10)
                .allSatisfy(refusal -> assertThat(refusal)
                        .isInstanceOf(CollectorFullException.class)
                        .hasMessageContainingAll("would change their result", "maxMemory"));
        routes.send("collect:x?action=completeAll", "");
        assertThat(routes.out.nextSet().getSize()).isEqualTo(10);
    }

    @Test
    void aSenderWaitsForTheWindowThatWillMakeRoom() throws Exception {
        routes.start(r -> r.from("collect:x?mode=mixed&count=99&window=500&reduce=$A + 1&initial=0")
                .process(routes.out));

        IntStream.range(0, 15).forEach(n -> routes.send("collect:x", text(100)));

        int total = 0;
        while (total < 15) {
            CollectedSet window = routes.out.nextSet();
            assertThat(window.getCompletedBy()).isEqualTo("window");
            total += window.getSize();
        }
    }

    /** The timer first reads the clock when it has begun to ring and has closed nothing yet, so the clock keeps it there. */
    @Test
    void andIsNotRefusedWhileThatWindowIsBeingClosed() throws Exception {
        Thread timer = Thread.currentThread();
        AtomicLong micros = new AtomicLong();
        AtomicBoolean ringing = new AtomicBoolean();
        CompletableFuture<Exchange> sent = new CompletableFuture<>();
        Runnable awaitSomeRounds = () -> {
            long reads = micros.get();
            await().until(() -> sent.isDone() || micros.get() > reads + 20);
        };
        InstantSource clock = () -> {
            if (Thread.currentThread() == timer && ringing.getAndSet(false)) {
                awaitSomeRounds.run();
                micros.addAndGet(20_000_000);
            }
            return Instant.EPOCH.plus(micros.incrementAndGet(), ChronoUnit.MICROS);
        };
        routes.component().setClock(clock.withZone(ZoneOffset.UTC));
        routes.start(r -> r.from("collect:x?mode=mixed&count=99&window=20s&reduce=$A + 1&initial=0")
                .process(routes.out));
        IntStream.range(0, 10).forEach(n -> routes.send("collect:x", text(100)));
        sent.completeAsync(() -> routes.trySend("collect:x", text(100)), task -> new Thread(task).start());
        awaitSomeRounds.run();

        ringing.set(true);
        routes.collector("x").checkTime();

        assertThat(sent.join().getException()).isNull();
        assertThat(routes.out.nextSet().getSize()).isEqualTo(10);
    }

    @Test
    void aBatchThatTheBudgetOrAStopCutsShortIsNotComplete() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=99").process(routes.out));

        IntStream.range(0, 11).forEach(n -> routes.send("collect:x", text(100)));
        routes.context.stop();

        assertThat(List.of(routes.out.nextSet(), routes.out.nextSet()))
                .extracting(set -> set.getCompletedBy() + " " + set.isComplete())
                .containsExactly("bytes false", "stop false");
    }

    @Test
    void aStopRaisesWhatATimeoutWouldRaise() throws Exception {
        routes.start(
                r -> r.from("collect:x?mode=count&count=header.lines&correlate=header.id&timeout=1h&onTimeout=fail")
                        .onException(CollectTimeoutException.class)
                        .handled(true)
                        .process(routes.errors)
                        .end()
                        .process(routes.out));

        routes.send("collect:x", "tea", "id", 7, "lines", 3);
        routes.context.stop();

        assertThat(routes.errors.nextSet().isComplete()).isFalse();
        assertThat(routes.out.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode=count&count=3", "wires=a&correlate=body", "mode=auto"})
    void aPartOfASetDoesNotKeepThatSet(String options) throws Exception {
        routes.start(r -> {
            r.from("collect:first?mode=count&count=3")
                    .setVariable("own", r.constant("kept"))
                    .split(r.body())
                    .to("collect:second" + (options.contains("wires") ? "?wire=a" : ""));
            r.from("collect:second?" + options).process(routes.out);
        });

        routes.send("collect:first?each=body", List.of(1, 2, 3));

        assertThat(routes.out.nextSet().getResults().get(0).getVariables()).isEqualTo(Map.of("own", "kept"));
    }

    @Test
    void aBatchOfSetsKeepsNoneOfThemButAJoinOfSetsDoes() throws Exception {
        routes.start(r -> {
            r.from("collect:first?mode=count&count=1").to("collect:batch").to("collect:join?wire=a");
            r.from("collect:batch?mode=count&count=1").process(routes.out);
            r.from("collect:join?wires=a&correlate=none").process(routes.errors);
        });

        routes.send("collect:first", 1);

        assertThat(routes.out.nextSet().getResults().get(0).getVariables()).isNull();
        assertThat(routes.errors.nextSet().getResults().get(0).getVariables()).containsKey("collect");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode=count&count=50", "mode=count&count=50&sortBy=header.n", "mode=manual"})
    void whatOneCollectorAcceptedIsNotLostInTheNext(String second) throws Exception {
        AtomicInteger out = new AtomicInteger();
        routes.start(r -> {
            r.from("collect:first?mode=count&count=20&correlate=header.id&discardUri=direct:discards")
                    .split(r.body())
                    .parallelProcessing()
                    .enrich("direct:same", Collect.first())
                    .setHeader("n", r.constant(1))
                    .to("collect:second");
            r.from("collect:second?" + second)
                    .process(set -> out.addAndGet(Sink.setOf(set).getSize()));
            r.from("direct:same").process(unchanged -> {});
            r.from("direct:discards").process(routes.discards);
        });
        AtomicInteger accepted = new AtomicInteger();

        inParallel(
                8,
                sender -> IntStream.range(0, 100).forEach(n -> {
                    Exception refusal = routes.trySend("collect:first", text(10), "id", sender + "-" + n % 3)
                            .getException();
                    accepted.addAndGet(refusal == null ? 1 : 0);
                }));
        long held = routes.collectors().budget().held();
        routes.context.stop();

        assertThat(routes.discards.size()).isZero();
        assertThat(out.get()).isEqualTo(accepted.get()).isGreaterThan(100);
        assertThat(held).isLessThan(3000 * KB);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hung", "orphans"})
    @Timeout(20)
    void aCollectorThatFillsTheBudgetLeavesAnotherItsShare(String filler) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        ExecutorService pool = Executors.newSingleThreadExecutor();
        routes.context.getRegistry().bind("pool", pool);
        routes.start(r -> {
            r.from(
                            filler.equals("hung")
                                    ? "collect:full?wires=a&correlate=header.id&executorService=#pool"
                                    : "collect:full?wires=a,b&correlate=header.id")
                    .process(exchange -> release.await());
            r.from("collect:rows?mode=count&count=500").process(routes.out);
            r.from("collect:pairs?wires=a,b&correlate=header.id").process(routes.errors);
        });
        try {
            IntStream.range(0, 3).forEach(id -> routes.send("collect:full?wire=a", text(340), "id", id));

            IntStream.range(0, 1000).forEach(n -> routes.send("collect:rows", n));
            routes.send("collect:pairs?wire=a", text(50), "id", 1);
            routes.send("collect:pairs?wire=b", text(50), "id", 1);

            assertThat(List.of(routes.out.nextSet(), routes.out.nextSet())).allMatch(set -> set.getSize() == 500);
            assertThat(routes.errors.nextSet().isComplete()).isTrue();
        } finally {
            release.countDown();
            pool.shutdown();
        }
    }

    @Test
    void splitsThatEachFitTakeTurns() throws Exception {
        CyclicBarrier allHalfWay = new CyclicBarrier(8);
        routes.start(r -> {
            r.from("direct:in")
                    .split(r.body())
                    .process(part -> {
                        if (part.getMessage().getBody().equals(5)) {
                            allHalfWay.await();
                        }
                        part.getMessage().setBody(text(20));
                    })
                    .to("collect:x");
            r.from("collect:x?mode=auto").process(routes.out);
        });

        inParallel(8, sender -> {
            routes.send("direct:in", IntStream.range(0, 20).boxed().toList());
        });

        for (int split = 0; split < 8; split++) {
            assertThat(routes.out.nextSet().getSize()).isEqualTo(20);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Timeout(25)
    void soDoSplitsThatAreParallelOrNested(boolean parallel) throws Exception {
        routes.start(r -> {
            if (parallel) {
                r.from("direct:in")
                        .split(r.body())
                        .parallelProcessing()
                        .delay(1)
                        .syncDelayed()
                        .to("collect:outer");
            } else {
                r.from("direct:in")
                        .split(r.body())
                        .delay(1)
                        .syncDelayed()
                        .split(r.body().tokenize(";"))
                        .to("collect:inner");
                r.from("collect:inner?mode=auto").to("collect:outer");
            }
            r.from("collect:outer?mode=auto").process(routes.out);
        });

        inParallel(
                8,
                sender -> routes.send(
                        "direct:in",
                        Stream.generate(() -> text(5) + ";" + text(5)).limit(30).toList()));

        for (int split = 0; split < 8; split++) {
            assertThat(routes.out.nextSet().getSize()).isEqualTo(30);
        }
    }

    @Test
    void aLongListIntoSlidingWindowsStaysWithinTheBudget() throws Exception {
        AtomicInteger windows = new AtomicInteger();
        AtomicLong most = new AtomicLong();
        routes.start(r -> r.from("collect:x?mode=count&count=100&slide=1").process(window -> {
            assertThat(((List<?>) window.getMessage().getBody()).get(0)).isEqualTo(windows.get());
            most.accumulateAndGet(routes.collectors().budget().held(), Math::max);
            windows.incrementAndGet();
        }));

        routes.send("collect:x?each=body", IntStream.range(0, 5000).boxed().toList());

        await().until(() -> windows.get() == 4901);
        assertThat(most.get()).isLessThan(2000 * KB);
    }

    @Test
    @Timeout(20)
    void aBlockingQueueBetweenTwoCollectorsHoldsNeitherUp() throws Exception {
        AtomicInteger out = new AtomicInteger();
        routes.start(r -> {
            r.from("collect:first?mode=count&count=8").split(r.body()).to("seda:rows?blockWhenFull=true&size=1");
            r.from("seda:rows?size=1&pollTimeout=10").removeVariable("collect").to("collect:second");
            r.from("collect:second?mode=count&count=8")
                    .process(set -> out.addAndGet(Sink.setOf(set).getSize()));
        });

        IntStream.range(0, 40).forEach(n -> routes.send("collect:first", text(100)));
        routes.context.stop();

        assertThat(out.get()).isEqualTo(40);
    }

    private static void inParallel(int threads, IntConsumer work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<?> done : IntStream.range(0, threads)
                    .mapToObj(n -> pool.submit(() -> work.accept(n)))
                    .toList()) {
                done.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }
}
