package io.github.camelcollect.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.camel.Endpoint;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;

/** Times per-run sets over each way of fanning out, to show that neither more wires nor other collectors cost a branch more. */
final class FanOuts {
    private static final int OTHER_COLLECTORS = 100;

    /** A way to reach the branches, which are routes of this scheme. */
    private record FanOut(String scheme, BiConsumer<RouteDefinition, List<String>> steps) {}

    private FanOuts() {}

    static void run() throws Exception {
        System.out.println("\n| ns a branch | 3, joined by nothing | 3 wires | 30 wires | 3 wires, beside "
                + OTHER_COLLECTORS + " collectors |\n|---|--:|--:|--:|--:|");
        for (Map.Entry<String, FanOut> row : rows().entrySet()) {
            FanOut fanOut = row.getValue();
            // To warm up.
            time(fanOut, true, 3, 0);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %,.0f | %,.0f | %,.0f |%n",
                    row.getKey(),
                    time(fanOut, false, 3, 0),
                    time(fanOut, true, 3, 0),
                    time(fanOut, true, 30, 0),
                    time(fanOut, true, 3, OTHER_COLLECTORS));
        }
    }

    /** A fan-in of five routes, which ends in an endpoint of this scheme. */
    static void addFanIn(RouteBuilder r, String scheme, int number) {
        String join = scheme + ":join" + number;
        String[] branches = {"direct:a" + number, "direct:b" + number, "direct:c" + number};
        r.from("direct:start" + number).multicast().to(branches);
        List.of(branches)
                .forEach(branch -> r.from(branch).filter(r.body().isNotNull()).to(join));
        r.from(join).process(exchange -> {});
    }

    private static Map<String, FanOut> rows() {
        Map<String, FanOut> rows = new LinkedHashMap<>();
        rows.put(
                "multicast",
                new FanOut("direct", (route, uris) -> route.multicast().to(uris.toArray(String[]::new))));
        rows.put(
                "recipientList",
                new FanOut("direct", (route, uris) -> route.recipientList().header("to")));
        rows.put(
                "routingSlip",
                new FanOut("direct", (route, uris) -> route.routingSlip().header("to")));
        rows.put("wireTap", new FanOut("direct", (route, uris) -> uris.forEach(route::wireTap)));
        rows.put("seda", new FanOut("seda", (route, uris) -> uris.forEach(route::to)));
        rows.put(
                "recipientList to seda",
                new FanOut("seda", (route, uris) -> route.recipientList().header("to")));
        return rows;
    }

    private static double time(FanOut fanOut, boolean collect, int wires, int others) throws Exception {
        String options = fanOut.scheme().equals("seda") ? "?blockWhenFull=true&pollTimeout=20" : "";
        List<String> uris = IntStream.range(0, wires)
                .mapToObj(i -> fanOut.scheme() + ":wire" + i + options)
                .toList();
        try (Rig rig = new Rig()) {
            rig.routes(r -> {
                fanOut.steps().accept(r.from("direct:in"), uris);
                if (collect) {
                    uris.forEach(uri -> r.from(uri).to("collect:x"));
                    r.from("collect:x").process(rig.sink);
                } else {
                    uris.forEach(uri -> r.from(uri).process(rig.sink));
                }
                IntStream.range(0, others).forEach(i -> addFanIn(r, "collect", i));
            });
            Endpoint in = rig.context.getEndpoint("direct:in");
            return rig.steps(wires, (thread, round) -> rig.template().sendBodyAndHeader(in, "value", "to", uris))
                    .nanosPerMessage();
        }
    }
}
