package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.InterceptSendToMockEndpointStrategy;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.Resource;
import org.apache.camel.spi.RestConsumerFactory;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.support.RouteWatcherReloadStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A set keeps its wires, and a wire its name and place, whatever happens to the routes. */
class RouteChangesTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private static final String YAML = """
        - from: {uri: "direct:a", steps: [{to: "collect:x"}]}
        - from: {uri: "direct:b", steps: [{to: "%s"}]}
        - from: {uri: "collect:x?%s", steps: [{to: "direct:out"}]}
        """;

    @TempDir
    Path folder;

    private void remove(String routeId) throws Exception {
        routes.context.getRouteController().stopRoute(routeId);
        assertThat(routes.context.removeRoute(routeId)).isTrue();
    }

    private void startOrdersAndPayments() throws Exception {
        routes.frozen().start(r -> {
            branches(r, "direct:order", "direct:payment");
            r.from("collect:x?correlate=header.id&timeout=1h").routeId("join").process(routes.out);
        });
    }

    @Test
    void ordersWaitWhileThePaymentRouteIsGone() throws Exception {
        startOrdersAndPayments();
        routes.send("direct:order", "", "id", "before");
        remove("payment");
        routes.advance(Duration.ofSeconds(2));
        routes.start(r -> r.from("direct:other").to("log:other"));
        routes.send("direct:order", "", "id", "meanwhile");
        assertThat(routes.collector("x").openSets()).isEqualTo(2);

        routes.start(r -> branches(r, "direct:payment"));

        for (String id : List.of("before", "meanwhile")) {
            routes.send("direct:payment", "", "id", id);
            assertThat(routes.out.nextBody()).isEqualTo(List.of("order", "payment"));
        }
    }

    @Test
    void addingTheCollectorsRouteAgainDropsNoWire() throws Exception {
        startOrdersAndPayments();
        remove("join");
        remove("payment");

        routes.start(
                r -> r.from("collect:x?correlate=header.id").routeId("join").process(routes.out));
        routes.send("direct:order", "", "id", 1);
        routes.start(r -> branches(r, "direct:payment"));
        routes.send("direct:payment", "", "id", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("order", "payment"));
    }

    @Test
    void namingTheWiresDropsOneForGood() throws Exception {
        startOrdersAndPayments();
        remove("payment");

        routes.start(r -> r.from("collect:x?correlate=header.id&wires=order")
                .routeId("join")
                .process(routes.out));
        routes.send("direct:order", "", "id", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("order"));
    }

    @Test
    void aRunWaitsForTheRemovedRouteOfAQueue() throws Exception {
        routes.start(r -> {
            r.from("direct:start").multicast().to("direct:a", "seda:b");
            branches(r, "direct:a", "seda:b");
            collector(r, routes, "");
        });
        remove("b");
        routes.send("direct:start", "");
        assertThat(routes.out.size()).isZero();

        routes.start(r -> branches(r, "seda:b"));

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @ParameterizedTest
    @CsvSource({
        "1,before the component",
        "2,before the component",
        "1,before the start",
        "2,before the start",
        "1,running",
        "2,running"
    })
    void adviceLeavesAWireInItsPlace(int route, String when) throws Exception {
        if (when.equals("before the start")) {
            routes.component().init();
        }
        RouteBuilder.addRoutes(routes.context, r -> {
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            r.from("direct:a").setBody(r.constant("a")).to("collect:x");
            r.from("direct:b").setBody(r.constant("b")).to("collect:x");
            r.from("collect:x").process(routes.out);
        });
        RouteDefinition wire = routes.context.getRouteDefinitions().get(route);
        if (when.equals("running")) {
            routes.context.start();
        }
        AdviceWith.adviceWith(
                routes.context, wire, advice -> advice.weaveAddFirst().log("advised"));
        routes.context.start();

        routes.send("direct:start", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    private void startYaml() throws Exception {
        routes.context.addService(new RouteWatcherReloadStrategy());
        Files.writeString(
                folder.resolve("routes.yaml"),
                YAML.formatted("collect:x", "correlate=header.id")
                        + "- from: {uri: \"direct:out\", steps: [{process: {ref: out}}]}");
        routes.context.getRegistry().bind("out", routes.out);
        routes.context.build();
        PluginHelper.getRoutesLoader(routes.context).loadRoutes(file());
        routes.context.start();
    }

    private void reload(String send, String options) throws Exception {
        Files.writeString(
                folder.resolve("routes.yaml"),
                YAML.formatted(send, options) + "- from: {uri: \"direct:out\", steps: [{process: {ref: out}}]}");
        routes.context
                .hasService(RouteWatcherReloadStrategy.class)
                .getResourceReload()
                .onReload("routes.yaml", file());
    }

    private Resource file() {
        return ResourceHelper.resolveResource(routes.context, "file:" + folder.resolve("routes.yaml"));
    }

    @Test
    void routesWithoutIdsKeepTheirSlotsOverAReload() throws Exception {
        startYaml();
        routes.send("direct:a", "a1", "id", 1);

        reload("collect:x", "correlate=header.id");
        routes.send("direct:b", "b1", "id", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
    }

    @ParameterizedTest
    @CsvSource({
        "collect:x,correlate=header.id&timeout=soon",
        "collect:x,corelate=header.id",
        "colect:x,correlate=header.id",
        "collect:x?count=2,correlate=header.id"
    })
    void aReloadWithATypoIsPutRightByTheNext(String send, String options) throws Exception {
        startYaml();
        routes.send("direct:a", "a1", "id", 1);
        assertThatThrownBy(() -> reload(send, options)).isInstanceOf(Exception.class);

        reload("collect:x", "correlate=header.id");
        routes.send("direct:b", "b1", "id", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a1", "b1"));
    }

    @Test
    void aRestServiceCanBeAddedToARunningContext() throws Exception {
        routes.context.getRegistry().bind("server", (RestConsumerFactory)
                (context, processor, verb, base, template, consumes, produces, configuration, parameters) ->
                        context.getEndpoint("direct:server").createConsumer(processor));
        routes.start(r -> r.from("direct:other").to("log:other"));

        routes.start(r -> {
            r.restConfiguration().component("server");
            r.rest("/quote").get().to("direct:fan");
            r.from("direct:fan").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            collector(r, routes, "");
        });
        routes.send("direct:server", "");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void aSendDoesNotWaitForTheRemovalOfAnotherRoute() throws Exception {
        routes.start(r -> {
            r.from("direct:gone").routeId("gone").to("collect:other");
            r.from("collect:other?mode=count&count=1").routeId("other").to("log:other");
            r.from("collect:x?mode=count&count=1").process(routes.out);
        });
        routes.send("collect:x", "warms up");
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        remove("gone");
        remove("other");
        long waitsBefore = threads.getThreadInfo(Thread.currentThread().getId()).getWaitedCount();

        routes.send("collect:x", 1);

        assertThat(threads.getThreadInfo(Thread.currentThread().getId()).getWaitedCount())
                .isEqualTo(waitsBefore);
    }

    @Test
    void namesThatADynamicSendMakesUpLeaveNoCollectors() throws Exception {
        routes.start(r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").toD("collect:${body}");
            collector(r, routes, "mode=count&count=1");
        });

        for (int name = 0; name < 100; name++) {
            assertThat(routes.trySend("direct:start", "n" + name).getException())
                    .hasMessageContaining("no route consumes it");
        }

        assertThat(routes.collectors().all()).hasSize(1);
        assertThat(Operations.of(routes.context).collectors()).hasSizeLessThan(25);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOpenBatchLeavesAtTheStopThoughEveryEndpointIsIntercepted(boolean mocked) throws Exception {
        if (mocked) {
            routes.context
                    .getCamelContextExtension()
                    .registerEndpointCallback(new InterceptSendToMockEndpointStrategy("*"));
        }
        routes.start(r -> {
            if (!mocked) {
                r.interceptSendToEndpoint("*").setHeader("seen", r.constant(true));
            }
            r.from("direct:in").to("collect:x");
            r.from("collect:x?mode=count&count=10").process(routes.out);
        });
        routes.send("direct:in", 1);

        routes.close();

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
        assertThat(routes.context.getShutdownStrategy().isTimeoutOccurred()).isFalse();
    }
}
