package io.github.camelcollect.benchmarks;

import io.github.camelcollect.CollectedSet;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;

/** A thousand devices that each report once a second, into windows by event time and into a keyed batch. */
final class Windows {
    static final int DEVICES = 1000;
    static final long START = Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();

    /** The seconds of event time in one measured spell. The first spells fill the longest window, and warm up. */
    private static final int SPELL = 600;

    private static final int WARM_UPS = 3;
    private static final int SPELLS = 5;
    private static final String STATS = "combine=stats&eventTime=header.at&discardUri=log:late&";

    /**
     * @param overlap how many windows each message is in
     * @param disorder by how many seconds a message may be behind
     */
    private record Row(String title, String options, int overlap, int disorder) {}

    private static final List<Row> ROWS = List.of(
            new Row("Keyed batches of 60", "count=60", 1, 0),
            new Row("One-minute stats", STATS + "window=1m", 1, 0),
            new Row("One-minute stats, keep=none", STATS + "window=1m&keep=none", 1, 0),
            new Row("Disorder of 10 s", STATS + "window=1m&grace=15s", 1, 10),
            new Row("Disorder of 1 min", STATS + "window=1m&grace=65s", 1, 60),
            new Row("Disorder of 10 min", STATS + "window=1m&grace=605s", 1, 600),
            new Row("Disorder of 10 min, keep=none", STATS + "window=1m&grace=605s&keep=none", 1, 600),
            new Row("Overlap of 5", STATS + "window=5m&slide=1m", 5, 0),
            new Row("Overlap of 15", STATS + "window=15m&slide=1m", 15, 0),
            new Row("Overlap of 5, keep=none", STATS + "window=5m&slide=1m&keep=none", 5, 0),
            new Row("Overlap of 15, keep=none", STATS + "window=15m&slide=1m&keep=none", 15, 0));

    private Windows() {}

    /** Runs the keyed batch, and the rows whose title has this text. */
    static void run(String text) throws Exception {
        System.out.println("| 1,000 devices | ns a message | Times the keyed batch |\n|---|--:|--:|");
        double batch = 0;
        for (Row row : ROWS) {
            if (batch == 0 || row.title().contains(text)) {
                double nanos = nanosPerMessage(row);
                batch = batch == 0 ? nanos : batch;
                System.out.printf("| %s | %,.0f | %.2f |%n", row.title(), nanos, nanos / batch);
            }
        }
    }

    /** The best spell. It fails unless each message has come out once for each of its windows. */
    private static double nanosPerMessage(Row row) throws Exception {
        LongAdder out = new LongAdder();
        String[] devices = IntStream.range(0, DEVICES).mapToObj(n -> "d" + n).toArray(String[]::new);
        SplittableRandom random = new SplittableRandom(1);
        double best = Double.MAX_VALUE;
        long second = 0;
        try (Rig rig = new Rig()) {
            rig.routes(r -> {
                r.from("direct:in").to("collect:x");
                r.from("collect:x?correlate=header.device&" + row.options())
                        .process(set -> out.add(set.getVariable(CollectedSet.VARIABLE, CollectedSet.class)
                                .getSize()));
            });
            Endpoint in = rig.context.getEndpoint("direct:in");
            for (int spell = 0; spell < WARM_UPS + SPELLS; spell++) {
                long start = System.nanoTime();
                for (long end = second + SPELL; second < end; second++) {
                    for (String device : devices) {
                        Exchange reading = in.createExchange();
                        reading.getMessage().setHeader("device", device);
                        reading.getMessage()
                                .setHeader("at", START + 1000 * (second - random.nextInt(row.disorder() + 1)));
                        reading.getMessage().setBody(random.nextInt(400) / 10.0);
                        rig.template().send(in, reading);
                    }
                }
                best = spell < WARM_UPS ? best : Math.min(best, (double) (System.nanoTime() - start) / SPELL / DEVICES);
            }
        }
        if (out.sum() != second * DEVICES * row.overlap()) {
            throw new IllegalStateException(second * DEVICES + " messages went in, and their windows had " + out.sum());
        }
        return best;
    }
}
