package io.github.camelcollect.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.util.FileUtil;
import org.apache.camel.util.StringHelper;

/** A file is split by line, and each line is stored in PostgreSQL until its batch or its keyed set is complete. */
final class FileImport {
    /** The first only warms up. */
    private static final int ROUNDS = Integer.getInteger("rounds", 4);

    private static final List<String> WIRES = List.of("a", "b", "c");

    /** The three lines of a key lie this far apart. */
    private static final int SPREAD = 100;

    private FileImport() {}

    /** Lines a second. */
    static Map<Contender, Double> rates(boolean keyed, Set<Contender> contenders) throws Exception {
        Map<Contender, List<Double>> rates = new EnumMap<>(Contender.class);
        for (int round = 0; round < ROUNDS; round++) {
            for (Contender contender : contenders) {
                rates.computeIfAbsent(contender, unused -> new ArrayList<>()).add(rate(keyed, contender));
            }
        }
        return Peers.mediansAfterFirst(rates);
    }

    private static double rate(boolean keyed, Contender contender) throws Exception {
        int lines = contender == Contender.COLLECT ? 600_000 : 24_000;
        Path folder = Files.createTempDirectory("collect-benchmark");
        Files.write(
                folder.resolve("rows.csv"),
                IntStream.range(0, lines).mapToObj(FileImport::line).toList());
        Stopwatch watch = new Stopwatch(lines);
        Processor count =
                set -> watch.cameOut(set.getMessage().getBody(List.class).size());
        double rate;
        try (Rig rig = new Rig()) {
            Joins joins = new Joins(rig, contender, rig.closing(Postgres.emptySchema()));
            rig.routes(r -> {
                SplitDefinition rows = r.from("file:" + folder + "?delete=true&initialDelay=0")
                        .split(r.body().tokenize("\n"))
                        .streaming();
                rows.process(row -> watch.wentIn());
                if (keyed) {
                    rows.process(FileImport::readKey);
                }
                if (contender != Contender.COLLECT) {
                    joins.aggregator(
                                    rows,
                                    keyed ? r.header("id") : r.constant("all"),
                                    keyed ? WIRES.size() : 100,
                                    Duration.ZERO)
                            .process(count);
                } else {
                    rows.to("collect:x");
                    r.from("collect:x?mode=count&" + (keyed ? "correlate=header.id&count=3" : "count=100")
                                    + joins.stored())
                            .process(count);
                }
            });
            rate = watch.rate();
        } finally {
            FileUtil.removeDir(folder.toFile());
        }
        watch.checkCount();
        return rate;
    }

    private static String line(int number) {
        int key = number / (WIRES.size() * SPREAD) * SPREAD + number % SPREAD;
        return key + "," + WIRES.get(number / SPREAD % WIRES.size()) + ",2026-01-01,19.99";
    }

    private static void readKey(Exchange row) {
        row.getMessage().setHeader("id", StringHelper.before(row.getMessage().getBody(String.class), ","));
    }
}
