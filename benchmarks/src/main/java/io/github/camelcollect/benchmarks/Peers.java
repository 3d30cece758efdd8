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
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@code collect:} beside its peers, each in a JVM of its own, and prints the rates and the ratios. */
final class Peers {

    /** The compiler decides differently in each JVM, by more than some of the gaps that are measured. */
    private static final int ROUNDS = 3;

    private static final List<Race> RACES = List.of(
            new Race(
                    "Keyed fan-in of 3, 1 thread",
                    Work.KEYED,
                    1,
                    EnumSet.of(FLOOR, LIMIT, AGGREGATE, TUNED, INTEGRATION)),
            new Race(
                    "Keyed fan-in of 3, 2 threads",
                    Work.KEYED,
                    2,
                    EnumSet.of(FLOOR, LIMIT, TUNED, OPTIMISTIC, INTEGRATION)),
            new Race("Batches of 100", Work.BATCH, 1, EnumSet.of(FLOOR, LIMIT, TUNED, INTEGRATION)),
            new Race("Per-run fan-out of 3", Work.FAN_OUT, 1, EnumSet.of(FLOOR, TUNED)),
            new Race("Split of 1,000 rejoined", Work.SPLIT, 1, EnumSet.of(FLOOR, TUNED)),
            new Race("Strategy in a multicast of 3", Work.MULTICAST_STRATEGY, 1, EnumSet.of(GROUPED)),
            new Race("Strategy in a split of 1,000", Work.SPLIT_STRATEGY, 1, EnumSet.of(GROUPED)),
            new Race("reduce of $A + payload", Work.REDUCE, 1, EnumSet.of(JSONATA)),
            new Race("A route that reaches no collector", Work.BYSTANDER, 1, EnumSet.of(FLOOR)),
            new Race("each into batches of 100", Work.EACH_BATCH, 1, EnumSet.of(TUNED)),
            new Race("each into a keyed fan-in of 3", Work.EACH_KEYED, 1, EnumSet.of(TUNED)),
            new Race("PostgreSQL fan-in, 1 thread", Work.STORED_KEYED, 1, EnumSet.of(LIMIT, TUNED, INTEGRATION)),
            new Race("PostgreSQL fan-in, 8 threads", Work.STORED_KEYED, 8, EnumSet.of(TUNED, INTEGRATION)),
            new Race("PostgreSQL batches of 1,000", Work.STORED_BATCH, 1, EnumSet.of(LIMIT, TUNED, INTEGRATION)),
            new Race("PostgreSQL, each into batches of 100", Work.STORED_EACH_BATCH, 1, EnumSet.of(TUNED)),
            new Race("PostgreSQL, each into a fan-in of 3", Work.STORED_EACH_KEYED, 1, EnumSet.of(TUNED)));

    private record Race(String name, Work work, int threads, Set<Contender> peers) {}

    private Peers() {}

    /** Runs the named works, or everything. Only a run of everything draws the chart. */
    static void run(List<String> only) throws Exception {
        List<Comparison> comparisons = new ArrayList<>();
        System.out.println(
                "| Work | collect: msg/s | Beside | Its msg/s | Ratio | Own cost |\n|---|--:|---|--:|--:|--:|");
        for (Race race : RACES) {
            boolean chosen =
                    only.isEmpty() || only.stream().anyMatch(race.work().name()::equalsIgnoreCase);
            if (chosen && race.work().isStored() && !Postgres.isNamed()) {
                System.out.println("| " + race.name() + " | skipped: set PGPORT and the other PG* variables |");
            } else if (chosen) {
                comparisons.addAll(print(race.name(), rates(race)));
            }
        }
        if ((only.isEmpty() || only.contains("kafka")) && Postgres.isNamed()) {
            comparisons.addAll(print("Kafka to SQL, one consumer", KafkaImport.rates()));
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

    /** Prints a row for each peer, and returns those that a user could choose instead. */
    private static List<Comparison> print(String work, Map<Contender, Double> rates) {
        Map<Contender, Double> peers = new EnumMap<>(rates);
        double ours = Objects.requireNonNull(peers.remove(COLLECT));
        Double floor = peers.get(FLOOR);
        List<Comparison> comparisons = new ArrayList<>();
        String lead = String.format(Locale.ROOT, "%s | %,.0f", work, ours);
        for (Map.Entry<Contender, Double> each : peers.entrySet()) {
            Contender peer = each.getKey();
            double theirs = each.getValue();
            boolean rival = peer != FLOOR && peer != LIMIT;
            // Spring Integration pays for no Camel route, so there is none to take off.
            String ownCost = floor == null || !rival || peer == INTEGRATION
                    ? ""
                    : String.format(Locale.ROOT, "%.2f ", (1 / ours - 1 / floor) / (1 / theirs - 1 / floor));
            System.out.printf(
                    Locale.ROOT, "| %s | %s | %,.0f | %.2f | %s|%n", lead, peer.label, theirs, ours / theirs, ownCost);
            if (rival) {
                comparisons.add(new Comparison(work, peer, ours / theirs));
            }
            lead = "|";
        }
        return comparisons;
    }

    /** The contenders take turns, so that a slow spell of the machine falls on them all. */
    private static Map<Contender, Double> rates(Race race) throws RunnerException {
        Map<Contender, List<Double>> rounds = new EnumMap<>(Contender.class);
        rounds.put(COLLECT, new ArrayList<>());
        race.peers().forEach(peer -> rounds.put(peer, new ArrayList<>()));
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
                        // At a few thousand messages a second, the compiler is still at work after four.
                        .warmupIterations(race.work().isStored() ? 15 : 4)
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
