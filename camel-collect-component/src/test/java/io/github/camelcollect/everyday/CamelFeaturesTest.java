package io.github.camelcollect.everyday;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectComponent;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.RouteConfigurationBuilder;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.support.RouteWatcherReloadStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A join beside the things that a Camel application has anyway. */
class CamelFeaturesTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void aStrategyThatWritesBesideTheBodyLeavesTheCallerItsOwn() throws Exception {
        routes.start(r -> r.from("direct:in")
                .multicast(Collect.array().target("variable.answers"))
                .setBody(r.constant(1))
                .setBody(r.constant(2)));

        Exchange reply = routes.send("direct:in", "question");

        assertThat(reply.getMessage().getBody()).isEqualTo("question");
        assertThat(reply.getVariable("answers")).isEqualTo(List.of(1, 2));
    }

    @Test
    void sendsAreHeldWhileASupervisingControllerHasStartedNoRoute() throws Exception {
        routes.context.getRouteController().supervising().setInitialDelay(500);
        routes.start(r -> r.from("collect:x?mode=count&count=1").process(routes.out));

        routes.send("collect:x", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
    }

    @Test
    void camelsPredicateOnTheBodyOfAGroupIsRefused() {
        assertThatThrownBy(() -> routes.start(r -> r.from("direct:in")
                        .aggregate(r.constant(true), Collect.string(","))
                        .completionPredicate(r.simple("${body} contains 'END'"))
                        .process(routes.out)))
                .hasStackTraceContaining("Give the predicate to the strategy");
    }

    /** Wire a sends A. Wire b sends B, fails on the body "fail" and is skipped on "skip". */
    private static void fanOut(RouteBuilder r, String send) {
        r.from("direct:start").multicast().to("direct:a", "direct:b");
        r.from("direct:a").routeId("a").setBody(r.constant("A")).to(send);
        r.from("direct:b")
                .routeId("b")
                .filter(r.body().isEqualTo("fail"))
                .throwException(new IllegalStateException("down"))
                .end()
                .filter(r.body().isNotEqualTo("skip"))
                .setBody(r.constant("B"))
                .to(send);
    }

    private void join(RouteBuilder r, String from, String send) {
        fanOut(r, send);
        r.from(from)
                .routeId("joined")
                .errorHandler(r.deadLetterChannel("direct:errors"))
                .process(routes.out);
        r.from("direct:errors").process(routes.errors);
    }

    private void joinsFailsAndSkips() throws Exception {
        routes.send("direct:start", "skip");
        routes.trySend("direct:start", "fail");
        routes.send("direct:start", "go");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("A", "B"));
        Exchange failed = routes.errors.next();
        assertThat(Sink.caughtBy(failed)).isInstanceOf(BranchFailedException.class);
        assertThat(Sink.statusesOf(failed)).containsExactly("ok", "failed");
        assertThat(routes.out.size() + routes.errors.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "collect://x collect:x",
                "collect:x collect://x",
                "collect:x collect:x?lazyStartProducer=true",
                "collect:x?bridgeErrorHandler=true collect:x",
                "collect:x?exchangePattern=InOut collect:x",
                "collect:x?on-fail=FAIL&require-all=true&on-duplicate=keep-first collect:x",
                "collect:x?bridge-error-handler=true collect:x?lazy-start-producer=true",
                "join:x join:x"
            })
    void anyWayOfWritingTheEndpointJoins(String fromAndSend) throws Exception {
        String[] uris = fromAndSend.split(" ", -1);
        routes.context.addComponent("join", new CollectComponent());
        routes.start(r -> join(r, uris[0], uris[1]));
        joinsFailsAndSkips();
    }

    @Test
    void aComponentThatIsABeanOfAnotherNameJoins() throws Exception {
        routes.context.getRegistry().bind("join", new CollectComponent());
        routes.start(r -> join(r, "join:x", "join:x"));
        joinsFailsAndSkips();
    }

    @Test
    void camelsOwnOptionsMayBeSetOnTheComponent() throws Exception {
        routes.component().setBridgeErrorHandler(true);
        routes.component().setLazyStartProducer(true);
        routes.start(r -> join(r, "collect:x", "collect:x"));
        joinsFailsAndSkips();
    }

    @Test
    @SuppressWarnings("deprecation")
    void diagnosticsChangeNothing() throws Exception {
        routes.context.setUseMDCLogging(true);
        routes.context.setMessageHistory(true);
        routes.context.setTracing(true);
        routes.context.setBacklogTracing(true);
        routes.context.setUseBreadcrumb(true);
        routes.context.setUseDataType(true);
        routes.context.setAllowUseOriginalMessage(true);
        routes.start(r -> join(r, "collect:x", "collect:x"));
        joinsFailsAndSkips();
    }

    @Test
    void errorsAreRaisedUnderTheSupervisingController() throws Exception {
        routes.context.getRouteController().supervising().setInitialDelay(1);
        routes.start(r -> join(r, "collect:x", "collect:x"));
        await().until(() -> routes.context.getRoutes().stream()
                .allMatch(route -> routes.context
                        .getRouteController()
                        .getRouteStatus(route.getId())
                        .isStarted()));
        joinsFailsAndSkips();
    }

    @Test
    void errorsAreRaisedInRoutesThatStartLateOrAgain() throws Exception {
        routes.context.setAutoStartup(false);
        routes.start(r -> join(r, "collect:x", "collect:x"));
        routes.context.getRouteController().startAllRoutes();
        joinsFailsAndSkips();

        for (String route : List.of("joined", "b")) {
            routes.context.getRouteController().stopRoute(route);
            routes.context.getRouteController().startRoute(route);
            joinsFailsAndSkips();
        }
        routes.context.getRouteController().suspendRoute("joined");
        routes.context.getRouteController().resumeRoute("joined");
        joinsFailsAndSkips();
        routes.context.getRouteController().reloadAllRoutes();
        routes.context.getRouteController().startAllRoutes();
        joinsFailsAndSkips();
    }

    @Test
    void aRouteConfigurationHandlesTheSetsError() throws Exception {
        routes.context.addRoutesConfigurations(new RouteConfigurationBuilder() {
            @Override
            public void configuration() {
                routeConfiguration()
                        .onException(BranchFailedException.class)
                        .handled(true)
                        .process(routes.errors);
            }
        });
        routes.start(r -> {
            fanOut(r, "collect:x");
            r.from("collect:x").process(routes.out);
        });
        joinsFailsAndSkips();
    }

    @Test
    void theExceptionHandlerHearsOfWhatNoErrorHandlerHandled() throws Exception {
        List<Throwable> heard = new CopyOnWriteArrayList<>();
        routes.context.getRegistry().bind("handler", new ExceptionHandler() {
            @Override
            public void handleException(Throwable exception) {
                heard.add(exception);
            }

            @Override
            public void handleException(String message, Throwable exception) {
                heard.add(exception);
            }

            @Override
            public void handleException(String message, Exchange exchange, Throwable exception) {
                heard.add(exception);
            }
        });
        routes.start(r -> {
            fanOut(r, "collect:x");
            r.from("collect:x?exceptionHandler=#handler").process(routes.out);
        });
        routes.send("direct:start", "go");
        routes.trySend("direct:start", "fail");
        routes.context.stop();

        assertThat(heard).singleElement().isInstanceOf(BranchFailedException.class);
    }

    @Test
    void aBranchMayWipeItsExchangeAndSendAVariable() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            r.from("direct:a")
                    .routeId("a")
                    .removeProperties("*")
                    .removeHeaders("*")
                    .removeVariable("*")
                    .setBody(r.constant((Object) null))
                    .to("collect:x");
            r.from("direct:b").routeId("b").setVariable("mine", r.constant("B")).toV("collect:x", "mine", "back");
            r.from("collect:x").process(routes.out);
        });
        routes.send("direct:start", "go");

        assertThat(routes.out.nextBody()).isEqualTo(Arrays.asList(null, "B"));
    }

    @Test
    void aSplitsPartsMayWipeTheirProperties() throws Exception {
        routes.start(r -> {
            r.from("direct:start").split(r.body()).removeProperties("*").to("collect:x");
            r.from("collect:x?mode=auto").process(routes.out);
        });
        routes.send("direct:start", List.of(1, 2, 3));

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2, 3));
    }

    @Test
    void theCollectorsRouteMayReceiveIntoAVariable() throws Exception {
        routes.start(r -> {
            fanOut(r, "collect:x");
            r.fromV("collect:x", "set").setBody(r.variable("set")).process(routes.out);
        });
        routes.send("direct:start", "go");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("A", "B"));
    }

    @Test
    void aSenderThatWantsAReplyGoesOnWithItsOwnMessageAndCannotChangeTheSet() throws Exception {
        routes.start(r -> {
            r.from("direct:start")
                    .setVariable("v", r.constant("before"))
                    .to(ExchangePattern.InOut, "collect:x")
                    .setHeader("h", r.constant("after"))
                    .setVariable("v", r.constant("after"))
                    .transform(r.simple("${body}!"));
            r.from("collect:x?mode=manual&keepHeaders=h").process(routes.out);
        });
        assertThat(routes.template().requestBodyAndHeader("direct:start", "one", "h", "before"))
                .isEqualTo("one!");
        routes.send("collect:x?action=complete", null);

        Exchange set = routes.out.next();
        assertThat(set.getMessage().getBody()).isEqualTo(List.of("one"));
        assertThat(set.getMessage().getHeader("h")).isEqualTo("before");
        assertThat(Sink.setOf(set).getResults().get(0).getVariables()).isEqualTo(Map.of("v", "before"));
    }

    @Test
    void queuesWithSeveralConsumersKeepRunsApart() throws Exception {
        routes.start(r -> {
            r.from("seda:start?concurrentConsumers=3").multicast().to("seda:a", "seda:b");
            r.from("seda:a?concurrentConsumers=3").to("collect:x");
            r.from("seda:b?concurrentConsumers=3").to("collect:x");
            r.from("collect:x").process(routes.out);
        });
        List<Object> sets = new ArrayList<>();
        IntStream.range(0, 100).forEach(i -> routes.send("seda:start", i));
        for (int i = 0; i < 100; i++) {
            sets.add(routes.out.nextBody());
        }

        assertThat(sets)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 100).mapToObj(i -> List.of(i, i)).toList());
    }

    @Test
    void aRouteFileThatIsReloadedJoinsWithItsNewOptions(@TempDir Path folder) throws Exception {
        String yaml = """
                - from:
                    uri: direct:start
                    steps:
                      - multicast:
                          steps:
                            - to: direct:a
                            - to: direct:b
                - route:
                    id: a
                    from:
                      uri: direct:a
                      steps:
                        - to: collect:x
                - route:
                    id: b
                    from:
                      uri: direct:b
                      steps:
                        - to:
                            uri: collect
                            parameters:
                              name: x
                              wire: second
                - from:
                    uri: collect
                    parameters:
                      name: x
                      combine: %s
                    steps:
                      - process:
                          ref: out
                """;
        routes.context.getRegistry().bind("out", routes.out);
        Path file = Files.writeString(folder.resolve("routes.yaml"), yaml.formatted("array"));
        routes.context.build();
        PluginHelper.getRoutesLoader(routes.context)
                .loadRoutes(ResourceHelper.resolveResource(routes.context, "file:" + file));
        routes.context.start();
        routes.send("direct:start", 1);
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 1));

        RouteWatcherReloadStrategy watcher = new RouteWatcherReloadStrategy();
        routes.context.addService(watcher);
        Files.writeString(file, yaml.formatted("object"));
        watcher.getResourceReload()
                .onReload("routes.yaml", ResourceHelper.resolveResource(routes.context, "file:" + file));
        routes.send("direct:start", 2);
        assertThat(routes.out.nextBody()).isEqualTo(Map.of("a", 2, "second", 2));
    }
}
