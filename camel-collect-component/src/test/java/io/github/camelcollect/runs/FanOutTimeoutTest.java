package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A parallel step times out while some of its copies are still waiting for a thread. */
class FanOutTimeoutTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final CountDownLatch timedOut = new CountDownLatch(1);

    @ParameterizedTest
    @CsvSource({"multicast", "list", "split"})
    void aStrategyWithOnTimeoutPartialGoesOnWithAnEmptyResultIfNoBranchAnswers(String step) throws Exception {
        AggregationStrategy partial = Collect.array().onTimeout(Collect.OnTimeout.PARTIAL);
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start");
            switch (step) {
                case "multicast" ->
                    start.multicast(partial).parallelProcessing().timeout(100).to("direct:slow", "direct:slow");
                case "list" ->
                    start.recipientList(r.constant("direct:slow,direct:slow"))
                            .aggregationStrategy(partial)
                            .parallelProcessing()
                            .timeout(100);
                default ->
                    start.split(r.body(), partial)
                            .parallelProcessing()
                            .timeout(100)
                            .to("direct:slow");
            }
            start.process(routes.out);
            r.from("direct:slow").process(exchange -> timedOut.await());
        });

        routes.send("direct:start", "a,b");
        timedOut.countDown();

        assertThat(routes.out.nextBody()).isEqualTo(List.of());
    }

    @ParameterizedTest
    @CsvSource({
        "multicast,direct:b",
        "multicast,seda:queue",
        "list,direct:b",
        "list,seda:queue",
        "list,collect:x?wire=b"
    })
    void anArmThatHasNotStartedHasFailedByTheTimeTheStepReturns(String step, String last) throws Exception {
        routes.start(r -> {
            ExecutorService one = routes.context.getExecutorServiceManager().newSingleThreadExecutor(this, "one");
            if (step.equals("list")) {
                r.from("direct:start")
                        .recipientList(r.header("to"))
                        .parallelProcessing()
                        .executorService(one)
                        .timeout(500);
            } else {
                r.from("direct:start")
                        .multicast()
                        .parallelProcessing()
                        .executorService(one)
                        .timeout(500)
                        .to("direct:a", "direct:slow", last);
            }
            r.from("direct:slow").process(exchange -> timedOut.await());
            r.from("seda:queue?pollTimeout=10").to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "", "to", "direct:a,direct:slow," + last);

        try {
            Exchange set = routes.out.next();
            assertThat(Sink.statusesOf(set)).containsExactly("ok", "failed");
            assertThat(set.getMessage().getBody().toString()).contains("timed out before");
        } finally {
            timedOut.countDown();
        }
        Failing.assertNothingMore(routes);
    }
}
