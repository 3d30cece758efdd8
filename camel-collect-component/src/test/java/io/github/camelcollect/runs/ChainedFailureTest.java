package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branch;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Routes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a collector further on hears of a set that went wrong. */
class ChainedFailureTest {
    @RegisterExtension
    final Routes routes = new Routes().frozen();

    private void startFlakyInnerSplit(int flaky, int retries) throws Exception {
        AtomicBoolean failed = new AtomicBoolean();
        routes.start(r -> {
            r.errorHandler(quiet(r).maximumRedeliveries(retries));
            r.from("direct:start").split(r.body()).to("direct:order");
            r.from("direct:order")
                    .errorHandler(r.noErrorHandler())
                    .split(r.body())
                    .filter(exchange -> exchange.getMessage().getBody().equals(flaky) && !failed.getAndSet(true))
                    .throwException(new IllegalStateException("once"))
                    .end()
                    .to("collect:lines");
            r.from("collect:lines?mode=auto").to("collect:x");
            collector(r, routes, "mode=auto");
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aSplitThatSucceedsWhenRetriedHasNotFailed(int flaky) throws Exception {
        startFlakyInnerSplit(flaky, 1);

        routes.send("direct:start", List.of(List.of(1, 2), List.of(3, 4)));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(List.of(1, 2), List.of(3, 4)));
        assertNothingMore(routes);
    }

    @Test
    void aSplitThatIsNotRetriedAfterAllHasFailed() throws Exception {
        startFlakyInnerSplit(4, 0);

        routes.trySend("direct:start", List.of(List.of(1, 2), List.of(3, 4)));

        assertThat(next(routes.errors)).isEqualTo("ok failed");
    }

    @ParameterizedTest
    @CsvSource({"throw,throw,ok failed", "throw,skip,ok failed", "skip,skip,ok skipped"})
    void aSetThatFailuresLeftEmptyHasFailed(String a, String b, String statuses) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("direct:c", "direct:a", "direct:b");
            branches(r, "direct:c");
            branch(r, "direct:a", "collect:inner");
            branch(r, "direct:b", "collect:inner");
            r.from("collect:inner?requireAll=false").to("collect:x");
            collector(r, routes, LENIENT);
        });

        routes.trySend("direct:start", "", "a", a, "b", b);

        assertThat(next(routes.out)).isEqualTo(statuses);
    }

    @Test
    void aSetThatTimedOutEmptyHasFailed() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:c", "seda:a");
            branches(r, "direct:c");
            r.from("seda:a").autoStartup(false).to("collect:inner");
            r.from("collect:inner?deadline=1m&onTimeout=partial").to("collect:x");
            collector(r, routes, LENIENT);
        });
        routes.send("direct:start", "");

        routes.advance(Duration.ofMinutes(1));

        assertThat(next(routes.out)).isEqualTo("ok failed");
    }

    @Test
    void aPartThatIsSentTwiceIsRefused() {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:start").split(r.body()).multicast().to("direct:a", "direct:b");
                    r.from("direct:a").to("collect:x");
                    r.from("direct:b").to("collect:x");
                    collector(r, routes, "mode=auto");
                }))
                .hasStackTraceContaining("is sent to the collector more than once");
    }

    @Test
    void aPartThatTakesOneOfTwoSendsIsNot() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .split(r.body())
                    .choice()
                    .when(r.body().isEqualTo(1))
                    .to("direct:a")
                    .otherwise()
                    .to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "mode=auto");
        });

        routes.send("direct:start", List.of(2, 1));

        assertThat(routes.out.nextBody()).isEqualTo(List.of("b", "a"));
    }
}
