package io.github.camelcollect.internal.tracking;

import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Garbage;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.internal.camel.LostExchanges;
import io.github.camelcollect.runs.Failing;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.component.seda.SedaEndpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A set does not wait for ever for an exchange that no longer exists. */
class LostExchangeTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @ValueSource(strings = {"dropped", "purged", "merged away"})
    void aWireWhoseMessageIsGoneHasFailed(String fate) throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .multicast()
                    .to("direct:a", fate.equals("merged away") ? "direct:merge" : "seda:b?size=1&discardWhenFull=true");
            if (fate.equals("merged away")) {
                r.from("direct:merge")
                        .aggregate(r.constant(1), AggregationStrategies.useLatest())
                        .completionSize(2)
                        .to("direct:b");
            } else {
                r.from("seda:b?size=1").autoStartup(false).to("direct:b");
            }
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "");
        if (fate.equals("purged")) {
            routes.context.getEndpoint("seda:b?size=1", SedaEndpoint.class).purgeQueue();
        } else {
            routes.send("direct:start", "");
        }

        Garbage.collectUntil(() -> routes.errors.size() == 1);
        Exchange raised = routes.errors.next();
        assertThat(Sink.statusesOf(raised)).containsExactly("ok", "failed");
        assertThat(Sink.caughtBy(raised)).hasMessageContaining("its message is gone");
    }

    @Test
    void aMessageThatIsStillInItsQueueIsWaitedFor() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "seda:queue");
            r.from("seda:queue?pollTimeout=10")
                    .routeId("queue")
                    .autoStartup(false)
                    .to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });
        routes.send("direct:start", "");
        CountDownLatch cleaned = new CountDownLatch(1);
        var unused = LostExchanges.whenUnreachable(new Object(), cleaned::countDown);
        Garbage.collectUntil(() -> cleaned.getCount() == 0);

        routes.context.getRouteController().startRoute("queue");

        assertThat(next(routes.out)).isEqualTo("ok ok");
    }

    @Test
    void anArmThatATimeoutKeptFromStartingHasFailed() throws Exception {
        CountDownLatch timedOut = new CountDownLatch(1);
        routes.start(r -> {
            ExecutorService one = new ThreadPoolExecutor(
                    1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>(), new ThreadPoolExecutor.DiscardPolicy());
            r.from("direct:start")
                    .multicast()
                    .parallelProcessing()
                    .executorService(one)
                    .timeout(50)
                    .to("direct:slow", "direct:b");
            r.from("direct:slow").process(exchange -> Failing.await(timedOut)).to("direct:a");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "");
        timedOut.countDown();

        Garbage.collectUntil(() -> routes.errors.size() == 1);
        assertThat(next(routes.errors)).endsWith("failed");
    }

    @Test
    void messagesThatAnAggregateMergesBeforeTheWholeFanOutAreNotLost() throws Exception {
        List<WeakReference<Run>> callers = new ArrayList<>();
        routes.start(r -> {
            r.from("direct:start")
                    .process(exchange ->
                            callers.add(new WeakReference<>(Mark.on(exchange).branch().run)))
                    .aggregate(r.constant(1), AggregationStrategies.useLatest())
                    .completionSize(2)
                    .to("direct:a")
                    .toD("${header.other}");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "", "other", "direct:b");
        routes.send("direct:start", "", "other", "direct:b");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        Garbage.collectUntil(() -> callers.get(0).refersTo(null)
                && routes.context.getInflightRepository().size() == 0);
        assertNothingMore(routes);
    }

    @Test
    void recipientsThatATimeoutKeptFromStartingAreNotWaitedFor() throws Exception {
        CountDownLatch timedOut = new CountDownLatch(1);
        routes.start(r -> {
            r.from("direct:start")
                    .recipientList(r.header("to"))
                    .parallelProcessing()
                    .executorService(routes.context.getExecutorServiceManager().newSingleThreadExecutor(this, "one"))
                    .timeout(300);
            r.from("direct:slow").process(exchange -> Failing.await(timedOut));
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "requireAll=false");
        });

        routes.send("direct:start", "", "to", "direct:a,direct:slow,log:never");

        assertThat(next(routes.out)).isEqualTo("ok skipped");
        timedOut.countDown();
    }
}
