package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.await;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.ExchangePattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A routing slip whose copies are still in their queues when it ends. */
class SlipToQueuesTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    seda:a,seda:b,seda:c    | ok ok ok
                    seda:c,seda:a,log:done  | ok skipped ok
                    seda:a,direct:bad       | ok - -
                    seda:a,nowhere:x        | ok - -
                    seda:c,seda:a,nowhere:x | ok - ok
                    seda:a,seda:b?failIfNoConsumers=true | ok failed -
                    """)
    void eachQueuedCopyIsWaitedFor(String slip, String statuses) throws Exception {
        for (boolean handler : List.of(true, false)) {
            try (Routes each = new Routes()) {
                each.start(r -> {
                    r.errorHandler(handler ? quiet(r) : r.noErrorHandler());
                    r.from("direct:start").routingSlip(r.header("to"));
                    r.from("direct:bad").throwException(new IllegalStateException("down"));
                    for (String name : List.of("a", "b", "c")) {
                        r.from("seda:" + name + "?pollTimeout=10")
                                .routeId(name)
                                .autoStartup(false)
                                .to("collect:x");
                    }
                    collector(r, each, LENIENT);
                });
                each.trySend("direct:start", "", "to", slip);

                for (String name : List.of("a", "b", "c")) {
                    each.context.getRouteController().startRoute(name);
                }

                assertThat(next(each.out)).matches(statuses.replace("-", "(failed|skipped)"));
                assertNothingMore(each);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1,ok ok", "99,ok failed"})
    void aSlipThatWaitsForTheReplyMayTryAgain(int failures, String statuses) throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        routes.start(r -> {
            r.from("direct:start")
                    .errorHandler(quiet(r).maximumRedeliveries(2))
                    .setExchangePattern(ExchangePattern.InOut)
                    .to("direct:a")
                    .routingSlip(r.constant("seda:b"));
            r.from("direct:a").to("collect:x");
            r.from("seda:b?pollTimeout=10")
                    .errorHandler(quiet(r))
                    .filter(exchange -> attempts.incrementAndGet() <= failures)
                    .throwException(new IllegalStateException("down"))
                    .end()
                    .to("collect:x");
            collector(r, routes, LENIENT);
        });

        routes.trySend("direct:start", "");

        assertThat(next(routes.out)).isEqualTo(statuses);
        assertNothingMore(routes);
    }

    @Test
    void thePartsOfASplitAreWaitedFor() throws Exception {
        CountDownLatch splitEnded = new CountDownLatch(1);
        routes.start(r -> {
            r.from("direct:start").split(r.body()).routingSlip(r.constant("seda:a,log:done?level=OFF"));
            r.from("seda:a?pollTimeout=10")
                    .process(exchange -> await(splitEnded))
                    .to("collect:x");
            collector(r, routes, "mode=auto");
        });

        routes.send("direct:start", List.of(1, 2, 3));
        splitEnded.countDown();

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2, 3));
    }
}
