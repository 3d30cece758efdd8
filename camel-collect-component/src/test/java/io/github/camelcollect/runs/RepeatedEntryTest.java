package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.LENIENT;
import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.collector;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.Processor;
import org.apache.camel.builder.Builder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each entry into a route that holds a fan-out begins a set, however the route was called. */
class RepeatedEntryTest {
    private static final List<String> HOPS = List.of("to direct", "to seda", "toD direct", "toD seda");

    @RegisterExtension
    final Routes routes = new Routes();

    /** Sends to the route of a wire. The queues are not read until {@link #openQueues}. */
    private static void hop(ProcessorDefinition<?> from, String hop, String wire) {
        String uri = hop.endsWith("seda") ? "seda:" + wire + "?pollTimeout=10" : "direct:" + wire;
        if (hop.startsWith("toD")) {
            from.setHeader("next", Builder.constant(uri)).toD("${header.next}");
        } else {
            from.to(uri);
        }
    }

    private void wires(RouteBuilder r, String a, String b, String options) {
        Map.of("a", a, "b", b).forEach((wire, hop) -> {
            boolean queued = hop.endsWith("seda");
            r.from(queued ? "seda:" + wire + "?pollTimeout=10" : "direct:" + wire)
                    .routeId(wire)
                    .autoStartup(!queued)
                    .to("collect:x?source=header.entry");
        });
        collector(r, routes, options + "wires=a,b");
    }

    private void openQueues() throws Exception {
        routes.context.getRouteController().startRoute("b");
        routes.context.getRouteController().startRoute("a");
    }

    private static Processor numbering() {
        AtomicInteger entries = new AtomicInteger();
        return exchange -> exchange.getMessage().setHeader("entry", entries.incrementAndGet());
    }

    static Stream<Object[]> callsAndHops() {
        return Stream.of("toD", "slip", "parallel list", "to and toD", "toD, then to", "two routes")
                .flatMap(call -> Stream.of("to direct", "to seda").map(first -> new Object[] {call, first}));
    }

    @ParameterizedTest
    @MethodSource("callsAndHops")
    void aFanOutWithADynamicWireHasASetForEachDynamicCall(String call, String first) throws Exception {
        Processor numbering = numbering();
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start");
            switch (call) {
                case "toD" -> start.toD("${header.q}").toD("${header.q}");
                case "slip" -> start.routingSlip(r.simple("${header.q},${header.q}"));
                case "parallel list" ->
                    start.recipientList(r.simple("${header.q},${header.q}")).parallelProcessing();
                case "to and toD" -> start.to("direct:q").toD("${header.q}");
                case "toD, then to" -> {
                    start.toD("${header.q}wice");
                    r.from("direct:qwice").to("direct:q", "direct:q");
                }
                default -> start.routingSlip(r.simple("${header.q},${header.q}2"));
            }
            for (String name : List.of("q", "q2")) {
                RouteDefinition fan = r.from("direct:" + name).process(numbering);
                hop(fan, first, "a");
                hop(fan, "toD seda", "b");
            }
            wires(r, first, "toD seda", "");
        });

        routes.send("direct:start", "", "q", "direct:q");
        openQueues();

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody()))
                .containsExactlyInAnyOrder(List.of(1, 1), List.of(2, 2));
        assertNothingMore(routes);
    }

    static Stream<Object[]> retriesAndHops() {
        return Stream.of("to", "toD", "multicast", "seda", "twice")
                .flatMap(call -> HOPS.stream()
                        .filter(first -> !call.equals("twice") || first.endsWith("seda"))
                        .map(first -> new Object[] {call, first}));
    }

    @ParameterizedTest
    @MethodSource("retriesAndHops")
    void aRetryHasASetOfItsOwnAndTheAttemptBeforeItHasFailed(String call, String first) throws Exception {
        String fan = call.equals("seda") ? "seda:fan?pollTimeout=10&waitForTaskToComplete=Always" : "direct:fan";
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start").errorHandler(quiet(r).maximumRedeliveries(1));
            switch (call) {
                case "toD" -> start.toD("${header.fan}");
                case "multicast" -> start.multicast().to(fan, "log:other?level=OFF");
                case "twice" -> start.to(fan).filter(r.constant(false)).to(fan);
                default -> start.to(fan);
            }
            RouteDefinition route = r.from(fan).errorHandler(r.noErrorHandler()).process(numbering());
            hop(route, first, "a");
            route.validate(r.header("entry").isGreaterThan(1)).to("direct:b");
            wires(r, first, "to direct", LENIENT + "&");
        });

        routes.send("direct:start", "", "fan", fan);
        openQueues();

        assertThat(Stream.of(routes.out.nextSet(), routes.out.nextSet())
                        .map(set -> set.getResults().stream()
                                .map(result ->
                                        result.getStatus().equals("ok") ? result.getPayload() : result.getStatus())
                                .toList()))
                .containsExactlyInAnyOrder(List.of(1, "failed"), List.of(2, 2));
        assertNothingMore(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"list", "slip"})
    void aBranchWithADynamicStepThatIsRetriedBeforeItsWireStaysInItsSet(String call) throws Exception {
        routes.start(r -> {
            RouteDefinition start = r.from("direct:start").errorHandler(quiet(r).maximumRedeliveries(1));
            if (call.equals("list")) {
                start.recipientList(r.header("to"));
            } else {
                start.routingSlip(r.header("to"));
            }
            r.from("direct:fetch")
                    .errorHandler(r.noErrorHandler())
                    .process(numbering())
                    .toD("${header.service}")
                    .validate(r.header("entry").isGreaterThan(1))
                    .to("direct:b");
            wires(r, "to direct", "to direct", "");
        });

        routes.send("direct:start", "", "to", "direct:a,direct:fetch", "service", "log:service?level=OFF", "entry", 0);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(0, 2));
        assertNothingMore(routes);
    }
}
