package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branch;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.nextDiscard;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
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
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of a set with failed or skipped wires, and of the collectors after it. */
class SetOutcomeTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private void twoBranches(RouteBuilder r, String options) {
        r.from("direct:start").multicast().to("direct:a", "direct:b");
        branches(r, "direct:a", "direct:b");
        collector(r, routes, options);
    }

    @Test
    void theSetFailsOnlyOnceEveryWireIsInAndNamesEachFailure() throws Exception {
        CountDownLatch slow = new CountDownLatch(1);
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("seda:slow", "direct:a", "direct:b");
            r.from("seda:slow?pollTimeout=10")
                    .process(exchange -> Failing.await(slow))
                    .to("direct:c");
            branches(r, "direct:a", "direct:b", "direct:c");
            collector(r, routes, "");
        });

        routes.trySend("direct:start", "", "a", "throw", "b", "throw");
        assertThat(routes.errors.size()).isZero();
        slow.countDown();

        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContainingAll("a is down", "b is down");
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "                               | ok    | throw | raised",
                "                               | ok    | skip  | discarded",
                "                               | throw | skip  | raised",
                "                               | skip  | skip  | nothing",
                "onFail=collect                 | ok    | throw | [a, {success=false, error=b is down}]",
                "onFail=collect                 | throw | skip  | [{success=false, error=a is down}]",
                "onFail=omit                    | ok    | throw | [a]",
                "onFail=omit                    | throw | throw | raised",
                "requireAll=false               | ok    | throw | [a]",
                "requireAll=false               | skip  | ok    | [b]",
                "requireAll=false               | skip  | throw | raised",
                "requireAll=false               | skip  | skip  | nothing",
                "requireAll=false&onFail=fail   | ok    | throw | raised"
            })
    void onFailAndRequireAllDecide(String options, String a, String b, String outcome) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            twoBranches(r, options == null ? "" : options);
        });

        routes.trySend("direct:start", "", "a", a, "b", b);

        switch (outcome) {
            case "raised" -> assertThat(Sink.caughtBy(routes.errors.next())).isInstanceOf(BranchFailedException.class);
            case "discarded" -> assertThat(nextDiscard(routes)).containsExactly("skipped", "a");

            case "nothing" -> assertThat(routes.collector("x").openSets()).isZero();
            default -> assertThat(routes.out.nextBody()).hasToString(outcome);
        }
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @CsvSource({"skip,ok skipped", "throw,ok failed"})
    void anOptionalWireIsLeftOut(String fate, String statuses) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a");
            branch(r, "direct:b", "collect:x?optional=true");
            collector(r, routes, "");
        });

        routes.trySend("direct:start", "", "b", fate);

        Exchange set = routes.out.next();
        assertThat(set.getMessage().getBody()).isEqualTo(List.of("a"));
        assertThat(String.join(" ", Sink.statusesOf(set))).isEqualTo(statuses);
    }

    @Test
    void anEitherOrJoinGoesOnWithTheArmThatRan() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .choice()
                    .when(r.body().isEqualTo("invoice"))
                    .to("seda:a")
                    .when(r.body().isEqualTo("receipt"))
                    .to("direct:b")
                    .otherwise()
                    .stop();
            branches(r, "seda:a", "direct:b");
            collector(r, routes, "requireAll=false&combine=first");
        });

        routes.send("direct:start", "invoice");
        assertThat(routes.out.nextBody()).isEqualTo("a");
        routes.send("direct:start", "letter");
        routes.send("direct:start", "receipt");
        assertThat(routes.out.nextBody()).isEqualTo("b");
        assertNothingMore(routes);
    }

    @Test
    void bothOrdersOfArrivalGiveTheSameOutput() throws Exception {
        routes.start(r -> {
            r.onException(IllegalStateException.class).handled(true).setHeader("from", r.constant("handler"));
            r.from("direct:ab").multicast().to("direct:a", "direct:b");
            r.from("direct:ba").multicast().to("direct:b", "direct:a");
            branches(r, "direct:a", "direct:b");
            r.from("collect:x?onFail=collect")
                    .setHeader("one", r.constant(1))
                    .setHeader("two", r.constant(2))
                    .process(routes.out);
        });

        for (String start : List.of("direct:ab", "direct:ba")) {
            routes.send(start, "", "a", "throw");

            Exchange set = routes.out.next();
            assertThat(set.getMessage().getBody())
                    .isEqualTo(List.of(Map.of("success", false, "error", "a is down"), "b"));
            assertThat(set.getMessage().getHeaders()).isEqualTo(Map.of("a", "throw", "one", 1, "two", 2));
            assertThat(Sink.caughtBy(set)).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "                  | ok    | ok ok",
                "                  | skip  | skipped ok",
                "                  | throw | failed ok",
                "?onFail=collect   | throw | ok ok",
                "?requireAll=false | skip  | ok ok"
            })
    void theNextCollectorHearsOfASetThatWasNotSent(String options, String a, String statuses) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("direct:a", "direct:b", "direct:c");
            branches(r, "direct:a", "direct:b");
            r.from("collect:x" + (options == null ? "" : options)).to("collect:y");
            r.from("collect:y").to("collect:z");
            branch(r, "direct:c", "collect:z");
            r.from("collect:z?" + LENIENT).process(routes.out);
        });

        routes.trySend("direct:start", "", "a", a);

        assertThat(next(routes.out)).isEqualTo(statuses);
        assertNothingMore(routes);
    }
}
