package io.github.camelcollect.benchmarks;

import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Times the start of many routes, in fan-ins of five. */
final class StartUp {
    private StartUp() {}

    static void run() throws Exception {
        millis(500, "collect", true, false);
        System.out.println("\n| Start-up, ms | 50 routes | 500 routes |\n|---|--:|--:|");
        row("with direct: in place of collectors", "direct", false, false);
        row("with collectors", "collect", false, false);
        row("with collectors, and a recipientList that could lead to any", "collect", true, false);
        row("with direct:, added to a running context", "direct", false, true);
        row("with collectors, added to a running context", "collect", false, true);
    }

    private static void row(String name, String scheme, boolean dynamic, boolean running) throws Exception {
        System.out.printf(
                "| %s | %d | %d |%n",
                name, millis(50, scheme, dynamic, running), millis(500, scheme, dynamic, running));
    }

    private static long millis(int routes, String scheme, boolean dynamic, boolean running) throws Exception {
        long start = System.nanoTime();
        try (CamelContext context = new DefaultCamelContext()) {
            if (running) {
                context.start();
            }
            RouteBuilder.addRoutes(context, r -> {
                IntStream.range(0, routes / 5).forEach(i -> FanOuts.addFanIn(r, scheme, i));
                if (dynamic) {
                    r.from("direct:anywhere").recipientList().header("to");
                }
            });
            context.start();
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }
    }
}
