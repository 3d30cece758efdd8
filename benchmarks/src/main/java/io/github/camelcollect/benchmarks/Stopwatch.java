package io.github.camelcollect.benchmarks;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts what comes out of a backlog. It starts with the first message in, as joining a group or opening a store takes a while. */
final class Stopwatch {
    private final int expected;
    private final AtomicInteger out = new AtomicInteger();
    private final CompletableFuture<Long> endedAt = new CompletableFuture<>();
    private volatile long startedAt;

    Stopwatch(int expected) {
        this.expected = expected;
    }

    void wentIn() {
        if (startedAt == 0) {
            startedAt = System.nanoTime();
        }
    }

    void cameOut(int count) {
        if (out.addAndGet(count) >= expected) {
            endedAt.complete(System.nanoTime());
        }
    }

    /** Waits for the end, and returns how many came out a second. */
    double rate() throws InterruptedException, ExecutionException {
        try {
            return expected * 1e9 / (endedAt.get(10, TimeUnit.MINUTES) - startedAt);
        } catch (TimeoutException e) {
            throw new IllegalStateException("only " + out + " of " + expected + " came out", e);
        }
    }

    /** Call this once the contender has stopped. */
    void checkCount() {
        if (out.get() != expected) {
            throw new IllegalStateException(out + " came out in place of " + expected);
        }
    }
}
