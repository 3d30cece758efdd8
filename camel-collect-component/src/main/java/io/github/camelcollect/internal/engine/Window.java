package io.github.camelcollect.internal.engine;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A stretch of time, in microseconds since the epoch. The end of a session is its last event; any other end is outside it. */
public record Window(long start, long end) {
    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
