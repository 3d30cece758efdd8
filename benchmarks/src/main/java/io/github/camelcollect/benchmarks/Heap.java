package io.github.camelcollect.benchmarks;

import java.lang.management.ManagementFactory;

final class Heap {
    private Heap() {}

    /** The bytes that are live. */
    static long used() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
