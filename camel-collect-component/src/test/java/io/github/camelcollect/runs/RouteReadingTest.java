package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.next;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.camel.Predicate;
import org.apache.camel.builder.DeadLetterChannelBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.TemplatedRouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every route is read as Camel builds it, or refused. */
class RouteReadingTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void aDeadLetterChannelByReferenceIsNoWire() throws Exception {
        routes.context.getRegistry().bind("dlc", new DeadLetterChannelBuilder("direct:dead"));
        routes.start(r -> {
            r.errorHandler("dlc");
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            r.from("direct:dead").setBody(r.constant("unknown")).to("collect:x");
            collector(r, routes, "onFail=collect");
        });

        routes.send("direct:start", "");
        routes.send("direct:start", "", "b", "throw");

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("a", "b"), List.of("a", "unknown"));
    }

    @Test
    void disabledStepsAtBothEndsOfASplitChangeNothing() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .split(r.body())
                    .log("first")
                    .disabled()
                    .filter(r.body().isNotEqualTo(2))
                    .to("collect:x")
                    .end()
                    .log("last")
                    .disabled();
            collector(r, routes, "mode=auto");
        });

        routes.send("direct:start", List.of(1, 2, 3));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 3));
    }

    public static class Own {
        public String answer() {
            return "b";
        }

        public boolean on() {
            return true;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "local bean,false",
        "negation,false",
        "precondition,false",
        "local bean,true",
        "negation,true",
        "precondition,true"
    })
    void aTemplatesRouteIsAWire(String feature, boolean addedLater) throws Exception {
        routes.context.getRegistry().bind("flags", new Own());
        if (addedLater) {
            routes.start(r -> r.from("direct:other").to("log:other"));
        }
        RouteBuilder.addRoutes(routes.context, r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a");
            RouteDefinition b = r.routeTemplate("t")
                    .templateParameter("flag")
                    .templateBean("own", Own.class, template -> new Own())
                    .from("direct:b");
            switch (feature) {
                case "local bean" -> b.to("bean:{{own}}?method=answer");
                case "negation" -> b.setBody(r.constant("b")).disabled("{{!flag}}");
                default -> b.precondition("${bean:flags?method=on} == {{flag}}").setBody(r.constant("b"));
            }
            b.to("collect:x");
            collector(r, routes, "");
        });
        TemplatedRouteBuilder.builder(routes.context, "t")
                .routeId("b")
                .parameter("flag", "true")
                .add();
        routes.context.start();

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lambda", "object", "template's bean", "template's bean in Simple"})
    void aPreconditionMayBeAnyPredicate(String kind) throws Exception {
        RouteBuilder.addRoutes(routes.context, r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a");
            Predicate on = switch (kind) {
                case "lambda" -> exchange -> true;
                case "object" -> r.method(new Own(), "on");
                case "template's bean" -> r.method("{{own}}", "on");
                default -> r.simple("${bean:{{own}}?method=on}");
            };
            r.routeTemplate("t")
                    .templateBean("own", Own.class, template -> new Own())
                    .from("direct:b")
                    .choice()
                    .precondition()
                    .when(on)
                    .setBody(r.constant("on"))
                    .to("collect:x")
                    .otherwise()
                    .setBody(r.constant("off"))
                    .to("collect:x");
            collector(r, routes, "");
        });
        TemplatedRouteBuilder.builder(routes.context, "t").routeId("b").add();
        routes.context.start();

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "on"));
    }

    @Test
    void aRouteWithAWireThatCannotBeReadIsRefused() {
        AtomicBoolean askedByCamel = new AtomicBoolean();
        Predicate answersOnce = exchange -> {
            if (askedByCamel.getAndSet(true)) {
                throw new IllegalStateException("asked again");
            }
            return true;
        };

        assertThatThrownBy(() -> routes.start(r -> {
                    r.from("direct:a").to("collect:x");
                    r.from("direct:b")
                            .routeId("b")
                            .choice()
                            .precondition()
                            .when(answersOnce)
                            .to("collect:x");
                    collector(r, routes, "correlate=header.id");
                }))
                .hasStackTraceContaining("Route 'b' uses collect:, but its wires cannot be found: asked again");
    }

    @ParameterizedTest
    @CsvSource({
        "interceptor,collect:x,is not found as a wire",
        "tap,collect:x,is not found as a wire",
        "interceptor,direct:optional,leads to its wire 'optional'",
        "tap,direct:optional,leads to its wire 'optional'",
        "interceptor,seda:a,leads to its wire 'a'"
    })
    void aSendThatNoRunIsFollowedThroughIsRefusedAndNotLeftOut(String sender, String uri, String why) {
        assertThatThrownBy(() -> routes.start(r -> {
                    if (sender.equals("interceptor")) {
                        r.interceptSendToEndpoint("mock:remote")
                                .skipSendToOriginalEndpoint()
                                .to(uri);
                    }
                    RouteDefinition start = r.from("direct:start").to("direct:a", "direct:b", "mock:remote");
                    if (sender.equals("tap")) {
                        start.wireTap(uri).copy(false);
                    }
                    branches(r, "direct:a", "direct:b");
                    r.from("seda:a").to("direct:a");
                    r.from("direct:optional").routeId("optional").to("collect:x?optional=true");
                    collector(r, routes, "");
                }))
                .hasMessageContaining(why);
    }

    @Test
    void anInterceptorMayCallAWireThatTheRunIsOnItsWayToAndFeedABatch() throws Exception {
        routes.start(r -> {
            r.interceptSendToEndpoint("direct:remote")
                    .skipSendToOriginalEndpoint()
                    .to("collect:audit", "direct:b");
            r.from("direct:start").multicast().to("direct:a", "direct:remote");
            r.from("direct:remote")
                    .throwException(new IllegalStateException("down"))
                    .to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
            r.from("collect:audit?mode=count&count=1").process(routes.out);
        });

        routes.send("direct:start", "request");

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly(List.of("request"), List.of("a", "b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"to", "toD"})
    void aRunIsFollowedThroughADisruptor(String step) throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            RouteDefinition start = r.from("direct:start").to("direct:a");
            if (step.equals("to")) {
                start.to("disruptor:b");
            } else {
                start.toD("disruptor:${header.queue}");
            }
            r.from("disruptor:b").to("direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "", "queue", "b");
        routes.send("direct:start", "", "queue", "b", "b", "throw");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
        assertThat(next(routes.errors)).isEqualTo("ok failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kamelet", "ref"})
    void aDynamicStepMayNameAKameletOrAReference(String scheme) throws Exception {
        routes.start(r -> {
            r.getContext().getRegistry().bind("next", r.endpoint("direct:b"));
            r.routeTemplate("next").from("kamelet:source").to("direct:b");
            r.from("direct:start").to("direct:a").toD(scheme + ":${header.name}");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });

        routes.send("direct:start", "", "name", "next");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void aSplitThatGivesUpAfterSomeFailuresRaisesItsSetAtOnce() throws Exception {
        Assumptions.assumeFalse(routes.context.getVersion().startsWith("4.18"), "maxFailedRecords is newer");
        routes.startYaml("""
            - from:
                uri: direct:start
                steps:
                  - split:
                      simple: "${body}"
                      streaming: true
                      maxFailedRecords: 2
                      steps:
                        - validate: {simple: "${body} != 3 && ${body} != 5"}
                        - to: collect:x
            """);
        routes.start(r -> collector(r, routes, "mode=auto&onFail=omit"));

        routes.trySend("direct:start", IntStream.range(0, 20).boxed().toList());

        assertThat(Sink.caughtBy(routes.errors.next()))
                .isInstanceOf(BranchFailedException.class)
                .hasMessageContaining("broke off");
    }

    @Test
    void theLoopMayEndBeforeAnyPassHasLeftItsQueue() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .loopDoWhile(r.body().isLessThan(3))
                    .process(exchange ->
                            exchange.getMessage().setBody(exchange.getMessage().getBody(Integer.class) + 1))
                    .toD("seda:${header.q}");
            r.from("seda:q?pollTimeout=10").routeId("q").autoStartup(false).to("collect:x");
            collector(r, routes, "mode=auto");
        });
        routes.send("direct:start", 0, "q", "q");

        routes.context.getRouteController().startRoute("q");

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2, 3));
    }
}
