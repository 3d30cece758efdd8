package io.github.camelcollect.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;

/** The command line of {@code benchmarks/run}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        List<String> rest = Stream.of(args).skip(1).toList();
        System.out.printf(
                "Camel %s and Java %s on %d %s cores%n%n",
                CamelContext.class.getPackage().getImplementationVersion(),
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"));
        switch (args.length == 0 ? "peers" : args[0]) {
            case "peers" -> Peers.runInFull(rest);
            case "quick" -> Peers.runQuickly(rest);
            case "alone" ->
                Peers.runAlone(
                        argument(rest, 0, "keyed"),
                        argument(rest, 1, "collect"),
                        Integer.parseInt(argument(rest, 2, "10")));
            case "chart" -> Chart.draw();
            case "wide" -> Wide.run(String.join(" ", rest));
            case "fan-outs" -> FanOuts.run();
            case "start-up" -> StartUp.run();
            case "soak" ->
                new Soak().run(Duration.ofSeconds(Math.round(60 * Double.parseDouble(argument(rest, 0, "10")))));
            case "windows" -> Windows.run(String.join(" ", rest));
            case "streams" -> WindowsFromKafka.run();
            case "limits" -> Limits.run();
            case "memory" -> MemoryLoads.run(String.join(" ", rest));
            default ->
                throw new IllegalArgumentException(
                        "Use peers, quick, alone, chart, wide, fan-outs, start-up, windows, streams, soak, limits or memory, not "
                                + args[0]);
        }
    }

    private static String argument(List<String> given, int index, String otherwise) {
        return index < given.size() ? given.get(index) : otherwise;
    }
}
