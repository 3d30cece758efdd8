package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.Routes;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few times in a million, Camel leaves a parallel fan-out before its later copies have begun. The set waits for them. */
class CopiesLeftBehindTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

    /** Leaves its tasks for the test to run. */
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, tasks) {
        @Override
        public Future<?> submit(Runnable task) {
            tasks.add(task);
            return new CompletableFuture<>();
        }
    };

    @ParameterizedTest
    @CsvSource({
        "direct:b,ok ok",
        "seda:queue,ok ok",
        "collect:x?wire=b,ok ok",
        "direct:other,ok skipped",
        "log:elsewhere?level=OFF,ok skipped"
    })
    void theLastRecipientDecidesTheSet(String last, String statuses) throws Exception {
        routes.start(r -> {
            r.from("direct:start").recipientList(r.header("to")).executorService(pool);
            r.from("seda:queue?pollTimeout=10").to("direct:b");
            r.from("direct:other").to("log:other?level=OFF");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, Failing.LENIENT);
        });

        sendAndReturnEarly("", "direct:a," + last, 2);

        assertThat(next(routes.out)).isEqualTo(statuses);
        assertNothingMore(routes);
    }

    @Test
    void theLastArmIsWaitedFor() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().executorService(pool).to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        sendAndReturnEarly("", "", 2);

        assertThat(next(routes.out)).isEqualTo("ok ok");
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void theLastPartIsWaitedFor(boolean streaming) throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .split(r.body())
                    .streaming(streaming)
                    .executorService(pool)
                    .to("collect:x");
            collector(r, routes, "mode=auto");
        });

        sendAndReturnEarly(List.of(1, 2, 3), "", 3);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2, 3));
        assertNothingMore(routes);
    }

    @Test
    void aRecipientIsWaitedForThoughTheLastHasOvertakenIt() throws Exception {
        routes.start(r -> {
            r.from("direct:start").recipientList(r.header("to")).executorService(pool);
            r.from("direct:other")
                    .multicast()
                    .log("1")
                    .log("2")
                    .log("3")
                    .log("4")
                    .end()
                    .to("log:other?level=OFF");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        sendAndReturnEarly("", "direct:a,direct:b,direct:other", 3);

        assertThat(next(routes.out)).isEqualTo("ok ok");
    }

    @ParameterizedTest
    @CsvSource({"split", "streaming", "recipientList", "multicast"})
    void aStrategyFailsAndGivesNoShortResult(String step) throws Exception {
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start");
            switch (step) {
                case "split", "streaming" ->
                    start.split(r.body(), Collect.array())
                            .streaming(step.equals("streaming"))
                            .executorService(pool)
                            .to("direct:a");
                case "multicast" ->
                    start.multicast(Collect.array()).executorService(pool).to("direct:a", "direct:a");
                default ->
                    start.recipientList(r.header("to"))
                            .aggregationStrategy(Collect.array())
                            .executorService(pool);
            }
            r.from("direct:a").to("log:a?level=OFF");
        });

        assertThat(sendAndReturnEarly(List.of(1, 2), "direct:a,direct:a", 2).getException())
                .isInstanceOf(CollectTimeoutException.class);
    }

    /** The first copy to come back sees the count of copies as it was before the others. Those then run, the last first. */
    private Exchange sendAndReturnEarly(Object body, String recipients, int size) throws Exception {
        Exchange exchange = new DefaultExchange(routes.context);
        exchange.getMessage().setBody(body);
        exchange.getMessage().setHeader("to", recipients);
        CompletableFuture<Exchange> returned = routes.template().asyncSend("direct:start", exchange);

        Deque<Runnable> copies = new ArrayDeque<>();
        AtomicInteger sent = null;
        while (copies.size() < size) {
            Runnable sendNext = nextTask();
            sent = sent == null ? copiesSentBy(sendNext) : sent;
            sendNext.run();
            copies.push(nextTask());
        }
        sent.set(1);
        copies.removeLast().run();

        returned.get(10, TimeUnit.SECONDS);
        copies.forEach(Runnable::run);
        return exchange;
    }

    private Runnable nextTask() throws InterruptedException {
        Runnable task = tasks.poll(10, TimeUnit.SECONDS);
        assertThat(task).isNotNull();
        return task;
    }

    private static AtomicInteger copiesSentBy(Runnable lambda) throws ReflectiveOperationException {
        Object fanOut = read(lambda.getClass().getDeclaredField("arg$2"), lambda);
        return (AtomicInteger) read(fanOut.getClass().getSuperclass().getDeclaredField("nbExchangeSent"), fanOut);
    }

    private static Object read(Field field, Object owner) throws IllegalAccessException {
        field.setAccessible(true);
        return field.get(owner);
    }

    @Test
    void aTimeoutThatHasNotPassedChangesNothing() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .recipientList(r.header("to"))
                    .parallelProcessing()
                    .executorService(pool)
                    .timeout(60_000);
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        sendAndReturnEarly("", "direct:a,direct:b", 2);

        assertThat(next(routes.out)).isEqualTo("ok ok");
    }
}
