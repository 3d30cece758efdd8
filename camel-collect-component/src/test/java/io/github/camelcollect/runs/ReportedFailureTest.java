package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.nextDiscard;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures that a branch or its error handler puts in its own words. */
class ReportedFailureTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private void twoBranches(RouteBuilder r, String options) {
        r.from("direct:start").multicast().to("direct:a", "direct:b");
        branches(r, "direct:a", "direct:b");
        collector(r, routes, options);
    }

    @ParameterizedTest
    @ValueSource(strings = {"handled", "not handled", "dead letter route", "dead letter"})
    void anErrorHandlerReportsInItsOwnWords(String handler) throws Exception {
        routes.start(r -> {
            switch (handler) {
                case "dead letter" ->
                    r.errorHandler(r.deadLetterChannel("collect:x")
                            .onPrepareFailure(exchange -> exchange.getMessage().setBody("sorry")));
                case "dead letter route" -> {
                    r.errorHandler(r.deadLetterChannel("direct:dead"));
                    r.from("direct:dead").setBody(r.constant("sorry")).to("collect:x");
                }
                default ->
                    r.onException(IllegalStateException.class)
                            .handled(handler.equals("handled"))
                            .logExhausted(false)
                            .setBody(r.constant("sorry"))
                            .to("collect:x")
                            .setBody(r.constant("reply"));
            }
            twoBranches(r, "onFail=collect");
        });

        routes.trySend("direct:start", "", "a", "throw");
        routes.send("direct:start", "");

        Exchange set = routes.out.next();
        assertThat(set.getMessage().getBody()).isEqualTo(List.of("sorry", "b"));
        assertThat(Sink.setOf(set).getResults().get(0).getErrorInfo())
                .containsEntry("error", "a is down")
                .containsEntry("silent", false);
        assertThat(next(routes.out)).isEqualTo("ok ok");
        assertNothingMore(routes);
    }

    @Test
    void oneHandlerReportsToTwoCollectors() throws Exception {
        routes.start(r -> {
            r.onException(IllegalStateException.class)
                    .handled(true)
                    .setBody(r.constant("for x"))
                    .to("collect:x")
                    .setBody(r.constant("for y"))
                    .to("collect:y");
            r.from("direct:start")
                    .throwException(new IllegalStateException("down"))
                    .to("collect:x")
                    .to("collect:y");
            r.from("collect:x?onFail=collect").process(routes.out);
            r.from("collect:y?onFail=collect").process(routes.errors);
        });

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("for x"));
        assertThat(routes.errors.nextBody()).isEqualTo(List.of("for y"));
    }

    @Test
    void aReportThatFillsNoSlotIsDiscarded() throws Exception {
        routes.start(r -> {
            r.onException(IllegalStateException.class)
                    .continued(true)
                    .setBody(r.constant("sorry"))
                    .to("collect:x");
            twoBranches(r, "");
        });

        routes.send("direct:start", "", "a", "throw");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertThat(nextDiscard(routes)).containsExactly("late", "sorry");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDeadLetterOfACopyThatFeedsNoWireFillsNone(boolean dynamic) throws Exception {
        CountDownLatch reported = new CountDownLatch(1);
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("direct:dead"));
            r.from("direct:dead").to("collect:x").process(exchange -> reported.countDown());
            r.from("direct:start")
                    .wireTap(dynamic ? "direct:${header.tap}" : "direct:audit")
                    .to("direct:a")
                    .process(exchange -> Failing.await(reported))
                    .to("direct:b");
            r.from("direct:audit").throwException(new IllegalStateException("audit is down"));
            branches(r, "direct:a", "direct:b");
            collector(r, routes, LENIENT);
        });

        routes.send("direct:start", "visit", "b", "skip", "tap", "audit");

        assertThat(next(routes.out)).isEqualTo("ok skipped");
        assertThat(nextDiscard(routes)).containsExactly("late", "visit");
    }

    @Test
    void aBranchThatSendsItsFailureAndThenThrowsIsLeftAlone() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            r.from("direct:a")
                    .setVariable("errorInfo", r.constant(Map.of("error", "HTTP 503", "code", 503)))
                    .to("collect:x")
                    .throwException(new IllegalStateException("afterwards"));
            branches(r, "direct:b");
            collector(r, routes, "onFail=collect");
        });

        routes.trySend("direct:start", "visit");

        Exchange set = routes.out.next();
        assertThat(set.getVariable("errorInfo")).isNull();
        assertThat(Sink.statusesOf(set)).containsExactly("failed", "ok");
        assertThat(Sink.setOf(set).getResults().get(0).getErrorInfo())
                .isEqualTo(Map.of("error", "HTTP 503", "code", 503, "body", "visit"));
        assertNothingMore(routes);
    }

    @Test
    void failedWhenMarksAMessageAsAFailure() throws Exception {
        routes.start(r -> twoBranches(r, "failedWhen=${body} == 'b'"));

        routes.send("direct:start", "");

        assertThat(next(routes.errors)).isEqualTo("ok failed");
    }

    @Test
    void aDeadLetterRouteMayFanOutAndJoin() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("direct:dead"));
            r.from("direct:start").throwException(new IllegalStateException("down"));
            r.from("direct:dead").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"collect:x", "direct:part"})
    void aDeadLetterRouteMaySplitAndRejoin(String next) throws Exception {
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("direct:dead"));
            r.from("direct:start").throwException(new IllegalStateException("down"));
            r.from("direct:dead")
                    .split(r.body())
                    .filter(r.body().isNotEqualTo(2))
                    .to(next);
            r.from("direct:part").to("collect:x");
            collector(r, routes, "mode=auto");
        });

        routes.send("direct:start", List.of(1, 2, 3));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 3));
        assertNothingMore(routes);
    }

    @Test
    void aSplitWithinOnExceptionIsRefusedAsItCannotBeFollowed() {
        assertThatThrownBy(() -> routes.start(r -> {
                    r.onException(IllegalStateException.class).split(r.body()).to("collect:x");
                    r.from("direct:start").throwException(new IllegalStateException("down"));
                    collector(r, routes, "mode=auto");
                }))
                .hasStackTraceContaining("Move it to a direct: route");
    }

    @Test
    void aTriggerThatItsErrorHandlerCallsAgainKeepsItsWires() throws Exception {
        routes.start(r -> {
            r.onException(IllegalArgumentException.class).handled(true).to("direct:start");
            twoBranches(r, "");
        });

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }
}
