package io.github.camelcollect.modes;

import static io.github.camelcollect.modes.Cases.rejoining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.Routes;
import java.io.BufferedWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A streaming split in a JVM of its own with a small heap. {@code -Drows=5000000} runs it at full size. */
class LongSplitTest {
    private static final int FAIL_EVERY = 10_000;

    @Test
    void keepingFailuresHoldsMemoryFlat(@TempDir Path folder) throws Exception {
        int rows = Integer.getInteger("rows", 200_000);
        Path csv = folder.resolve("rows.csv");
        try (BufferedWriter out = Files.newBufferedWriter(csv)) {
            for (int row = 0; row < rows; row++) {
                out.write(row + ",widget,2026-01-01," + (fails(row) ? "n/a" : "12.50") + "\n");
            }
        }
        Path log = folder.resolve("log.txt");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LongSplitTest.class.getName(),
                        csv.toString(),
                        Integer.toString(rows))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            int exit = child.waitFor();
            System.out.println(Files.readString(log));
            assertThat(exit).as(Files.readString(log)).isZero();
        } finally {
            child.destroyForcibly();
        }
    }

    /** Splits the file of the first argument, which has as many rows as the second says. */
    public static void main(String[] args) throws Exception {
        int rows = Integer.parseInt(args[1]);
        List<Long> heap = new ArrayList<>();
        try (Routes routes = new Routes()) {
            rejoining(routes, "mode=auto&keep=failures&combine=summary", r -> {
                r.onException(NumberFormatException.class).handled(true);
                r.from("direct:in")
                        .split(r.body().tokenize("\n"))
                        .streaming()
                        .process(exchange -> {
                            int index = exchange.getProperty(Exchange.SPLIT_INDEX, Integer.class);
                            if (index == rows / 10 || index == rows - 1) {
                                heap.add(usedHeap());
                            }
                            String row = exchange.getMessage().getBody(String.class);
                            exchange.getMessage().setBody(Double.valueOf(row.substring(row.lastIndexOf(',') + 1)));
                        })
                        .to("collect:x");
            });
            routes.send("direct:in", Path.of(args[0]).toFile());
            CollectedSet set = routes.out.nextSet();
            List<Integer> failed = IntStream.range(0, rows)
                    .filter(LongSplitTest::fails)
                    .boxed()
                    .toList();
            System.out.printf("%d rows, %d failed, heap in use %s%n", set.getSize(), failed.size(), heap);
            assertThat(set.getSize()).isEqualTo(rows);
            assertThat(set.getResults())
                    .extracting(CollectedSet.Result::getIndex)
                    .isEqualTo(failed);
            // A failure keeps its stack trace. Even one reference for each row would be 4 bytes a row.
            assertThat(heap.get(1) - heap.get(0)).isLessThan(failed.size() * 10_000L + rows * 2L);
        }
    }

    private static boolean fails(int row) {
        return row % FAIL_EVERY == 50;
    }

    private static long usedHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
