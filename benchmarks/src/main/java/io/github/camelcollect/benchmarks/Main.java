package io.github.camelcollect.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The command line of {@code benchmarks/run}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        List<String> rest = Stream.of(args).skip(1).toList();
        System.out.printf(
                "Java %s on %d %s cores%n%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"));
        switch (args.length == 0 ? "peers" : args[0]) {
            case "peers" -> Peers.run(rest);
            case "wide" -> Wide.run(String.join(" ", rest));
            case "fan-outs" -> FanOuts.run();
            case "start-up" -> StartUp.run();
            case "soak" ->
                new Soak()
                        .run(Duration.ofSeconds(
                                Math.round(60 * Double.parseDouble(rest.isEmpty() ? "10" : rest.get(0)))));
            case "limits" -> Limits.run();
            case "memory" -> MemoryLoads.run(String.join(" ", rest));
            default ->
                throw new IllegalArgumentException(
                        "Use peers, wide, fan-outs, start-up, soak, limits or memory, not " + args[0]);
        }
    }
}
