package io.github.camelcollect.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What 100,000 open sets cost: heap, idle CPU, and how late their timeouts fire. */
final class OpenSets {
    private static final int SETS = 100_000;
    private static final Duration TIMEOUT = Duration.ofSeconds(7);
    /** Sets are opened at this pace, so that they also fall due at it. */
    private static final long NANOS_BETWEEN_SETS = 20_000;

    private static final List<String> WIRES = List.of("a", "b", "c");

    private OpenSets() {}

    static void run() throws Exception {
        System.out.println("\n| 100,000 open sets | Bytes a set | Idle CPU | Timeouts late, p99 |\n|---|--:|--:|--:|");
        for (Contender contender : List.of(Contender.COLLECT, Contender.AGGREGATE, Contender.INTEGRATION)) {
            warmUp(contender);
            measure(contender);
        }
    }

    /** Prints the heap alone, which takes no waiting for timeouts. */
    static void weigh() throws Exception {
        long ours = bytesPerSet(Contender.COLLECT);
        System.out.printf("%n| 100,000 open sets | Bytes a set | Ratio |%n|---|--:|--:|%n| collect: | %d | |%n", ours);
        for (Contender peer : List.of(Contender.LEAN, Contender.TUNED)) {
            long theirs = bytesPerSet(peer);
            System.out.printf(Locale.ROOT, "| %s | %d | %.2f |%n", peer.label, theirs, (double) theirs / ours);
        }
    }

    private static long bytesPerSet(Contender contender) throws Exception {
        try (Rig rig = new Rig()) {
            Joins.Inlet inlet = new Joins(rig, contender, null).keyed(WIRES, Duration.ofMinutes(10));
            long emptyHeap = Heap.used();
            sendToEachSet(rig, inlet, 0);
            long bytes = (Heap.used() - emptyHeap) / SETS;

            // The other wires complete the sets, which shows that all of them were open.
            sendToEachSet(rig, inlet, 1);
            sendToEachSet(rig, inlet, 2);
            rig.settle();
            return bytes;
        }
    }

    private static void sendToEachSet(Rig rig, Joins.Inlet inlet, int wire) throws Exception {
        rig.steps(1, (thread, round) -> inlet.send(wire, Long.toString(round), "value"));
        for (int i = 0; i < SETS; i++) {
            rig.step(0, i);
        }
    }

    private static void warmUp(Contender contender) throws Exception {
        try (Rig rig = new Rig()) {
            sendToEachSet(rig, new Joins(rig, contender, null).keyed(WIRES, Duration.ofMillis(50)), 0);
            rig.settle();
        }
    }

    private static void measure(Contender contender) throws Exception {
        long[] times = new long[SETS];
        try (Rig rig = new Rig()) {
            Joins.Inlet inlet = new Joins(rig, contender, null, (key, size) -> {
                        int set = Integer.parseInt(key);
                        times[set] = System.nanoTime() - times[set] - TIMEOUT.toNanos();
                        rig.cameOut(size);
                    })
                    .keyed(WIRES, TIMEOUT);
            rig.steps(1, (thread, round) -> inlet.send(0, Long.toString(round), "value"));
            long emptyHeap = Heap.used();
            long start = System.nanoTime();
            for (int i = 0; i < SETS; i++) {
                while (System.nanoTime() < start + i * NANOS_BETWEEN_SETS) {
                    Thread.onSpinWait();
                }
                times[i] = System.nanoTime();
                rig.step(0, i);
            }
            long bytes = (Heap.used() - emptyHeap) / SETS;
            double idle = idleCpu();
            rig.settle();
            Arrays.sort(times);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %d | %.1f%% | %.0f ms |%n",
                    contender.label,
                    bytes,
                    100 * idle,
                    times[SETS * 99 / 100] / 1e6);
        }
    }

    /** The share of one core that the process uses for two seconds, after one in which the compiler may finish. */
    private static double idleCpu() throws InterruptedException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Thread.sleep(1000);
        long before = system.getProcessCpuTime();
        Thread.sleep(2000);
        return (system.getProcessCpuTime() - before) / 2e9;
    }
}
