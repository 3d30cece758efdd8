package io.github.camelcollect.benchmarks;

import static io.github.camelcollect.benchmarks.Contender.AGGREGATE;
import static io.github.camelcollect.benchmarks.Contender.COLLECT;
import static io.github.camelcollect.benchmarks.Contender.FLOOR;
import static io.github.camelcollect.benchmarks.Contender.GROUPED;
import static io.github.camelcollect.benchmarks.Contender.INTEGRATION;
import static io.github.camelcollect.benchmarks.Contender.JSONATA;
import static io.github.camelcollect.benchmarks.Contender.LIMIT;
import static io.github.camelcollect.benchmarks.Contender.OPTIMISTIC;
import static io.github.camelcollect.benchmarks.Contender.TUNED;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@code collect:} beside its peers, each in a JVM of its own, and prints the rates and the ratios. */
final class Peers {
    /** For a contender that is shown, but that there is no target against. */
    private static final double SHOWN = 0;
    /** The compiler decides differently in each JVM, by more than some of the gaps that are measured. */
    private static final int ROUNDS = 3;

    private static final List<Race> RACES = List.of(
            new Race(
                    "Keyed fan-in of 3, 1 thread",
                    Work.KEYED,
                    1,
                    Map.of(FLOOR, SHOWN, LIMIT, SHOWN, AGGREGATE, 2.0, TUNED, 1.35, INTEGRATION, 1.5)),
            new Race(
                    "Keyed fan-in of 3, 2 threads",
                    Work.KEYED,
                    2,
                    Map.of(LIMIT, SHOWN, TUNED, 2.5, OPTIMISTIC, 1.5, INTEGRATION, SHOWN)),
            new Race("Batches of 100", Work.BATCH, 1, Map.of(LIMIT, 0.9, TUNED, 1.7, INTEGRATION, SHOWN)),
            new Race("Per-run fan-out of 3", Work.FAN_OUT, 1, Map.of(FLOOR, SHOWN, TUNED, 1.0)),
            new Race("Split of 1,000 rejoined", Work.SPLIT, 1, Map.of(FLOOR, SHOWN, TUNED, 1.2)),
            new Race("Strategy in a multicast of 3", Work.MULTICAST_STRATEGY, 1, Map.of(GROUPED, 0.9)),
            new Race("Strategy in a split of 1,000", Work.SPLIT_STRATEGY, 1, Map.of(GROUPED, 0.9)),
            new Race("reduce of $A + payload", Work.REDUCE, 1, Map.of(JSONATA, 15.0)),
            new Race("A route that reaches no collector", Work.BYSTANDER, 1, Map.of(FLOOR, 0.97)),
            new Race(
                    "PostgreSQL fan-in, 1 thread",
                    Work.STORED_KEYED,
                    1,
                    Map.of(LIMIT, SHOWN, TUNED, 2.0, INTEGRATION, 2.0)),
            new Race("PostgreSQL fan-in, 8 threads", Work.STORED_KEYED, 8, Map.of(TUNED, 2.5, INTEGRATION, 2.5)),
            new Race("PostgreSQL fan-in, 16 threads", Work.STORED_KEYED, 16, Map.of(TUNED, 2.5, INTEGRATION, 2.5)),
            new Race(
                    "PostgreSQL batches of 1,000",
                    Work.STORED_BATCH,
                    1,
                    Map.of(LIMIT, SHOWN, TUNED, 8.0, INTEGRATION, 2.5)),
            new Race("each into batches of 100", Work.EACH_BATCH, 1, Map.of(TUNED, 4.0)),
            new Race("each into a keyed fan-in of 3", Work.EACH_KEYED, 1, Map.of(TUNED, 2.0)),
            new Race("PostgreSQL, each into batches of 100", Work.STORED_EACH_BATCH, 1, Map.of(TUNED, 25.0)),
            new Race("PostgreSQL, each into a fan-in of 3", Work.STORED_EACH_KEYED, 1, Map.of(TUNED, 10.0)));

    private record Race(String name, Work work, int threads, Map<Contender, Double> targets) {}

    private Peers() {}

    /** Runs the named works, or everything. Only a run of everything draws the chart. */
    static void run(List<String> only) throws Exception {
        List<Comparison> comparisons = new ArrayList<>();
        System.out.println(
                "| Work | collect: msg/s | Beside | Its msg/s | Ratio | Target |\n|---|--:|---|--:|--:|---|");
        for (Race race : RACES) {
            boolean chosen =
                    only.isEmpty() || only.stream().anyMatch(race.work().name()::equalsIgnoreCase);
            if (chosen && race.work().isStored() && !Postgres.isNamed()) {
                System.out.println("| " + race.name() + " | skipped: set PGPORT and the other PG* variables |");
            } else if (chosen) {
                comparisons.addAll(print(race.name(), race.targets(), rates(race)));
            }
        }
        if ((only.isEmpty() || only.contains("kafka")) && Postgres.isNamed()) {
            comparisons.addAll(print("Kafka to SQL, one consumer", Map.of(Contender.KAFKA, 0.9), KafkaImport.rates()));
        }
        if (only.isEmpty() || only.contains("open")) {
            OpenSets.run();
        }
        if (only.isEmpty()) {
            Path chart = Path.of("docs", "performance.svg");
            Files.writeString(chart, Chart.of(comparisons));
            System.out.println("\nThe chart is in " + chart);
        }
    }

    private static List<Comparison> print(String work, Map<Contender, Double> targets, Map<Contender, Double> rates) {
        double ours = Objects.requireNonNull(rates.get(COLLECT));
        List<Comparison> comparisons = new ArrayList<>();
        String lead = String.format(Locale.ROOT, "%s | %,.0f", work, ours);
        for (Map.Entry<Contender, Double> peer : new TreeMap<>(targets).entrySet()) {
            double theirs = Objects.requireNonNull(rates.get(peer.getKey()));
            Comparison comparison = new Comparison(work, peer.getKey(), ours / theirs, peer.getValue());
            String target = comparison.target() + (comparison.isMet() ? ", met" : ", **missed**");
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %,.0f | %.2f | %s |%n",
                    lead,
                    peer.getKey().label,
                    theirs,
                    comparison.ratio(),
                    comparison.target() == SHOWN ? "" : target);
            if (comparison.target() != SHOWN) {
                comparisons.add(comparison);
            }
            lead = "|";
        }
        return comparisons;
    }

    /** The contenders take turns, so that a slow spell of the machine falls on them all. */
    private static Map<Contender, Double> rates(Race race) throws RunnerException {
        Map<Contender, List<Double>> rounds = new EnumMap<>(Contender.class);
        rounds.put(COLLECT, new ArrayList<>());
        race.targets().keySet().forEach(peer -> rounds.put(peer, new ArrayList<>()));
        for (int round = 0; round < ROUNDS; round++) {
            for (Map.Entry<Contender, List<Double>> each : rounds.entrySet()) {
                each.getValue().add(rate(race, each.getKey()));
            }
        }
        return rounds.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, each -> median(each.getValue())));
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    /** Messages a second in one JVM: the median of the measured iterations. */
    private static double rate(Race race, Contender contender) throws RunnerException {
        return median(new Runner(new OptionsBuilder()
                        .include(Throughput.class.getName())
                        .param("work", race.work().name())
                        .param("contender", contender.name())
                        .threads(race.threads())
                        .forks(1)
                        .jvmArgs("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC")
                        .warmupIterations(4)
                        .warmupTime(TimeValue.seconds(1))
                        .measurementIterations(3)
                        .measurementTime(TimeValue.milliseconds(500))
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle().getBenchmarkResults().stream()
                        .flatMap(fork -> fork.getIterationResults().stream())
                        .map(IterationResult::getSecondaryResults)
                        .map(counters ->
                                Objects.requireNonNull(counters.get("messages")).getScore())
                        .toList());
    }
}
