package io.github.camelcollect.benchmarks;

import static io.github.camelcollect.benchmarks.Contender.AGGREGATE;
import static io.github.camelcollect.benchmarks.Contender.COLLECT;
import static io.github.camelcollect.benchmarks.Contender.FLOOR;
import static io.github.camelcollect.benchmarks.Contender.INTEGRATION;
import static io.github.camelcollect.benchmarks.Contender.LEAN;
import static io.github.camelcollect.benchmarks.Contender.OPTIMISTIC;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@code collect:} beside its peers, each in a JVM of its own, and prints the rates, the ratios and the bytes. */
final class Peers {
    static final String HEADING = "| Work | collect: msg/s | Beside | Its msg/s | Ratio | Own cost | Own bytes |";

    private static final String OPEN_SETS = "open";
    private static final List<String> QUICK_ROWS = List.of(
            "keyed",
            "keyed-2",
            "batch",
            "fan-out",
            "split",
            "multicast-strategy",
            "each-batch",
            "each-keyed",
            OPEN_SETS);

    private final int rounds;
    private final int warmUpSeconds;
    private final Set<Contender> leftOut;

    /** Messages a second, and the bytes allocated for each where they were counted. */
    private record Score(double rate, double bytes) {
        static Score median(List<Score> scores) {
            return new Score(
                    Peers.median(scores.stream().map(Score::rate).toList()),
                    Peers.median(scores.stream().map(Score::bytes).toList()));
        }
    }

    private Peers(int rounds, int warmUpSeconds, Set<Contender> leftOut) {
        this.rounds = rounds;
        this.warmUpSeconds = warmUpSeconds;
        this.leftOut = leftOut;
    }

    /** Takes three rounds, as the compiler decides differently in each JVM, by more than some of the gaps. */
    static void runInFull(List<String> only) throws Exception {
        List<String> rows = only.isEmpty()
                ? Stream.of(
                                Race.ALL.stream().map(Race::name),
                                Backlog.ALL.stream().map(Backlog::name),
                                Stream.of(OPEN_SETS))
                        .flatMap(names -> names)
                        .toList()
                : only;
        new Peers(3, 2, Set.of()).run(rows);
        if (rows.contains(OPEN_SETS)) {
            OpenSets.run();
        }
    }

    /** Takes one round, beside the nearest peers only. */
    static void runQuickly(List<String> only) throws Exception {
        List<String> rows = only.isEmpty() ? QUICK_ROWS : only;
        new Peers(1, 1, EnumSet.of(AGGREGATE, OPTIMISTIC, INTEGRATION)).run(rows);
        if (rows.contains(OPEN_SETS)) {
            OpenSets.weigh();
        }
    }

    /** Runs one contender in this JVM, where a profiler can watch it. The first half of the time is the warm-up. */
    static void runAlone(String row, String contender, int seconds) throws Exception {
        Backlog backlog = Backlog.named(row).orElse(null);
        if (backlog != null) {
            System.out.println(backlog.title() + ": "
                    + backlog.measure().rates(EnumSet.of(Contender.valueOf(contender.toUpperCase(Locale.ROOT)))));
            return;
        }
        Race race = Race.named(row);
        Score score = score(options(race, race.contender(contender))
                .forks(0)
                .warmupIterations(seconds / 2)
                .measurementIterations(seconds - seconds / 2)
                .measurementTime(TimeValue.seconds(1)));
        System.out.print(format(
                "%s, %s: %,.0f msg/s, %,.0f ns and %,.0f bytes a message%n",
                race.title(), contender, score.rate(), 1e9 / score.rate(), score.bytes()));
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    /** The first round only warms up. */
    static Map<Contender, Double> mediansAfterFirst(Map<Contender, List<Double>> rounds) {
        Map<Contender, Double> medians = new EnumMap<>(Contender.class);
        rounds.forEach((contender, rates) -> medians.put(contender, median(rates.subList(1, rates.size()))));
        return medians;
    }

    private void run(List<String> rows) throws Exception {
        List<Race> races = rows.stream()
                .filter(row -> Backlog.named(row).isEmpty() && !row.equals(OPEN_SETS))
                .map(Race::named)
                .toList();
        System.out.println(HEADING + "\n|---|--:|---|--:|--:|--:|--:|");
        for (Race race : races) {
            if (!race.work().isStored() || hasDatabase(race.title())) {
                print(race.title(), scores(race));
            }
        }
        for (Backlog row : Backlog.ALL) {
            if (rows.contains(row.name()) && hasDatabase(row.title())) {
                Map<Contender, Score> scores = new EnumMap<>(Contender.class);
                row.measure()
                        .rates(EnumSet.of(COLLECT, row.peer()))
                        .forEach((contender, rate) -> scores.put(contender, new Score(rate, Double.NaN)));
                print(row.title(), scores);
            }
        }
    }

    private static boolean hasDatabase(String title) {
        if (!Postgres.isNamed()) {
            System.out.println("| " + title + " | skipped: set PGPORT and the other PG* variables |");
        }
        return Postgres.isNamed();
    }

    /** Prints a line for each peer. The first is the route alone, if there is one, with the bytes of {@code collect:}. */
    private static void print(String title, Map<Contender, Score> scores) {
        Map<Contender, Score> peers = new EnumMap<>(scores);
        Score ours = Objects.requireNonNull(peers.remove(COLLECT));
        Score floor = peers.get(FLOOR);
        String lead = format("%s | %,.0f", title, ours.rate());
        for (Map.Entry<Contender, Score> each : peers.entrySet()) {
            Score theirs = each.getValue();
            System.out.print(format(
                    "| %s | %s | %,.0f | %.2f | %s%n",
                    lead,
                    each.getKey().label,
                    theirs.rate(),
                    ours.rate() / theirs.rate(),
                    aboveTheRoute(each.getKey(), ours, theirs, floor)));
            lead = "|";
        }
    }

    /** The cells of own cost and own bytes. */
    private static String aboveTheRoute(Contender peer, Score ours, Score theirs, @Nullable Score floor) {
        // Spring Integration pays for no Camel route, so there is none to take off.
        if (floor == null || peer == INTEGRATION) {
            return "| |";
        }
        if (peer == FLOOR) {
            return format("| collect: %,d |", Math.round(ours.bytes() - floor.bytes()));
        }
        double ownCost = (1 / ours.rate() - 1 / floor.rate()) / (1 / theirs.rate() - 1 / floor.rate());
        // The lean join takes so little time of its own that a share of it would be noise.
        return (peer == LEAN ? "" : format("%.2f ", ownCost))
                + format("| %,d |", Math.round(theirs.bytes() - floor.bytes()));
    }

    /** The contenders take turns, so that a slow spell of the machine falls on them all. */
    private Map<Contender, Score> scores(Race race) throws RunnerException {
        Map<Contender, List<Score>> all = new EnumMap<>(Contender.class);
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : race.contenders()) {
                if (!leftOut.contains(contender)) {
                    all.computeIfAbsent(contender, unused -> new ArrayList<>()).add(scoreInNewJvm(race, contender));
                }
            }
        }
        Map<Contender, Score> medians = new EnumMap<>(Contender.class);
        all.forEach((contender, scores) -> medians.put(contender, Score.median(scores)));
        return medians;
    }

    private Score scoreInNewJvm(Race race, Contender contender) throws RunnerException {
        return score(options(race, contender)
                .forks(1)
                .jvmArgs("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC")
                // At a few thousand messages a second, the compiler needs much longer.
                .warmupIterations(race.work().isStored() ? 15 : warmUpSeconds * race.threads())
                .measurementIterations(3)
                .measurementTime(TimeValue.milliseconds(500)));
    }

    private static ChainedOptionsBuilder options(Race race, Contender contender) {
        return new OptionsBuilder()
                .include(Throughput.class.getName())
                .param("work", race.work().name())
                .param("contender", contender.name())
                .threads(race.threads())
                .warmupTime(TimeValue.seconds(1))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    /** The median of the measured iterations. */
    private static Score score(ChainedOptionsBuilder options) throws RunnerException {
        return Score.median(new Runner(options.build())
                .runSingle().getBenchmarkResults().stream()
                        .flatMap(fork -> fork.getIterationResults().stream())
                        .map(Peers::score)
                        .toList());
    }

    /** JMH counts bytes for each step, and a step sends many messages. */
    private static Score score(IterationResult iteration) {
        double rate = counter(iteration, "messages");
        double messagesPerStep = rate / iteration.getPrimaryResult().getScore();
        return new Score(rate, counter(iteration, "gc.alloc.rate.norm") / messagesPerStep);
    }

    private static double counter(IterationResult iteration, String name) {
        return Objects.requireNonNull(iteration.getSecondaryResults().get(name)).getScore();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
