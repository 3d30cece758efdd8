package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.util.StringHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One run that calls a route more than once, where that route reaches every wire. */
class RepeatedCallTest {
    @RegisterExtension
    final Routes routes = new Routes();

    static Stream<Object[]> callsAndArms() {
        return Stream.of("to direct", "to seda", "wireTap direct", "toD direct", "toD seda", "recipientList direct")
                .flatMap(call -> Stream.of("direct", "seda").map(arms -> new Object[] {call, arms}));
    }

    private static String uri(String scheme, String name) {
        return scheme + ":" + name + (scheme.equals("seda") ? "?pollTimeout=10" : "");
    }

    private static void arms(RouteBuilder r, String scheme) {
        for (String name : List.of("a", "b")) {
            r.from(uri(scheme, name))
                    .process(exchange -> Failing.throwIfAsked(exchange, name))
                    .setBody(r.simple(name + "${header.page}"))
                    .to("collect:x");
        }
    }

    @ParameterizedTest
    @MethodSource("callsAndArms")
    void eachCallGivesASet(String call, String arms) throws Exception {
        String fan = uri(StringHelper.after(call, " "), "fan");
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start");
            for (int page = 1; page <= 3; page++) {
                start.setHeader("page", r.constant(page));
                switch (StringHelper.before(call, " ")) {
                    case "to" -> start.to(fan);
                    case "wireTap" -> start.wireTap(fan);
                    case "toD" -> start.toD("${header.to}");
                    default -> start.recipientList(r.header("to"));
                }
            }
            r.from(fan).multicast().to(uri(arms, "a"), uri(arms, "b"));
            arms(r, arms);
            collector(r, routes, "");
        });

        routes.send("direct:start", "", "to", fan);

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody(), routes.out.nextBody()))
                .containsExactlyInAnyOrder(List.of("a1", "b1"), List.of("a2", "b2"), List.of("a3", "b3"));
        assertNothingMore(routes);
    }

    @Test
    void aFailureInTheSecondCallIsThatSetsAlone() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start")
                    .to("direct:fan")
                    .setHeader("b", r.constant("throw"))
                    .to("direct:fan");
            r.from("direct:fan").multicast().to("direct:a", "direct:b");
            arms(r, "direct");
            collector(r, routes, LENIENT);
        });

        routes.trySend("direct:start", "");

        assertThat(List.of(next(routes.out), next(routes.out))).containsExactly("ok ok", "ok failed");
        assertNothingMore(routes);
    }

    @Test
    void aRouteThatCallsItselfGivesASetForEachPage() throws Exception {
        routes.start(r -> {
            r.from("direct:fan")
                    .multicast()
                    .to("direct:a", "direct:b")
                    .end()
                    .filter(r.header("page").isEqualTo(1))
                    .setHeader("page", r.constant(2))
                    .to("direct:fan");
            arms(r, "direct");
            collector(r, routes, "");
        });

        routes.send("direct:fan", "", "page", 1);

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("a1", "b1"), List.of("a2", "b2"));
        assertNothingMore(routes);
    }

    @Test
    void aCallFromOnExceptionMakesUpForTheOneThatFailed() throws Exception {
        routes.start(r -> {
            r.onException(IllegalStateException.class)
                    .handled(true)
                    .removeHeader("a")
                    .to("direct:fan");
            r.from("direct:fan").to("direct:a", "direct:b");
            arms(r, "direct");
            collector(r, routes, "");
        });

        routes.send("direct:fan", "", "page", 1, "a", "throw");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
        assertNothingMore(routes);
    }

    @Test
    void withCorrelateRunCallsThatEachChooseAWireFillOneSet() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .setHeader("kind", r.constant("b"))
                    .to("direct:dispatch")
                    .setHeader("kind", r.constant("a"))
                    .to("direct:dispatch");
            r.from("direct:dispatch")
                    .choice()
                    .when(r.header("kind").isEqualTo("a"))
                    .to("direct:a")
                    .otherwise()
                    .to("direct:b");
            arms(r, "direct");
            collector(r, routes, "correlate=run");
        });

        routes.send("direct:start", "", "page", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:fan", "seda:fan?pollTimeout=10&waitForTaskToComplete=Always"})
    void aCallThatIsRetriedBeforeAnyWireIsOneCall(String fan) throws Exception {
        AtomicBoolean tried = new AtomicBoolean();
        routes.start(r -> {
            r.from("direct:start").errorHandler(quiet(r).maximumRedeliveries(1)).to(fan);
            r.from(fan)
                    .errorHandler(r.noErrorHandler())
                    .filter(exchange -> !tried.getAndSet(true))
                    .throwException(new IllegalStateException("not yet"))
                    .end()
                    .to("direct:a", "direct:b");
            arms(r, "direct");
            collector(r, routes, LENIENT + "&deadline=1h");
        });

        String run = routes.send("direct:start", "").getExchangeId();

        assertThat(routes.out.nextSet().getKey()).isEqualTo(run);
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @CsvSource({"list,to", "list,slip", "send and toD,to"})
    void twoRoutesThatEachFanOutDynamicallyHaveASetEach(String fanOut, String called) throws Exception {
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start");
            if (called.equals("to")) {
                start.to("direct:first", "direct:second");
            } else {
                start.routingSlip(r.header("fans"));
            }
            for (String name : List.of("first", "second")) {
                RouteDefinition fan = r.from("direct:" + name).setBody(r.constant(name));
                if (fanOut.equals("list")) {
                    fan.recipientList(r.header("both"));
                } else {
                    fan.to("direct:a").toD("${header.other}");
                }
            }
            r.from("direct:a").to("collect:x");
            r.from("direct:b").to("collect:x");
            collector(r, routes, "");
        });

        routes.send(
                "direct:start",
                "",
                "fans",
                "direct:first,direct:second",
                "both",
                "direct:a,direct:b",
                "other",
                "direct:b");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("first", "first"));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("second", "second"));
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:${body}", "collect:x?wire=${body}"})
    void aRouteThatPassesEachBranchOnWithOneToDIsNoFanOut(String uri) throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:for-a", "direct:for-b");
            r.from("direct:pass-on").toD(uri);
            for (String wire : List.of("a", "b")) {
                r.from("direct:for-" + wire).setBody(r.constant(wire)).to("direct:pass-on");
                if (uri.startsWith("direct")) {
                    r.from("direct:" + wire).routeId(wire).to("collect:x");
                }
            }
            collector(r, routes, "wires=a,b");
        });

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertNothingMore(routes);
    }
}
