package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Window;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * Where time windows begin and end, in microseconds. One begins each {@code step} from the {@code origin}, or in a time zone
 * whenever the local clock shows a whole number of steps. In Oslo on 25 October 2026, when 03:00 becomes 02:00:
 *
 * <pre>
 * window=1h    two windows begin at 02:00
 * window=2h    the one from 02:00 to 04:00 lasts three hours
 * window=1d    the day lasts 25 hours
 * </pre>
 */
public record WindowGrid(
        long size, long step, long origin, @Nullable ZoneId zone) {
    private static final long SECOND = 1_000_000;
    private static final long HOUR = 3600 * SECOND;

    /** The last step at or before a time. */
    long floor(long time) {
        if (zone == null) {
            return time - Math.floorMod(time - origin, step);
        }
        long start = time - Math.floorMod(time + offsetAt(zone, time), step);
        ZoneOffsetTransition change = zone.getRules().previousTransition(Window.instant(time + 1));
        if (change == null) {
            return start;
        }
        long changedAt = change.toEpochSecond() * SECOND;
        long jump = change.getDuration().toSeconds() * SECOND;
        if (start < changedAt) {
            // A step whose time the clock has skipped is at the change itself.
            return start >= changedAt - jump ? changedAt : floor(changedAt - 1);
        }
        boolean isRepeat = start < changedAt - jump && step > -jump;
        return isRepeat ? floor(changedAt - 1) : start;
    }

    /** The first step after a time. */
    long next(long time) {
        if (zone == null) {
            return floor(time) + step;
        }
        long next = time - Math.floorMod(time + offsetAt(zone, time), step) + step;
        ZoneOffsetTransition change = zone.getRules().nextTransition(Window.instant(time));
        next = change == null ? next : Math.min(next, change.toEpochSecond() * SECOND);
        return floor(next) == next ? next : next(next);
    }

    Window startingAt(long start) {
        return new Window(start, size == step ? next(start) : shift(start, size));
    }

    Window endingAt(long end) {
        return new Window(size == step ? floor(end - 1) : shift(end, -size), end);
    }

    /** The start of the first window that has this time in it. */
    long firstCovering(long time) {
        if (size == step) {
            return floor(time);
        }
        if (zone == null) {
            return next(time - size);
        }
        // A change of the clock may have made a window longer than its size.
        long start = floor(time - size - (step > HOUR ? 2 * HOUR : 0));
        while (shift(start, size) <= time) {
            start = next(start);
        }
        return start;
    }

    /** Windows that slide by an hour or less all have the same length. Longer steps go by the local clock, and so do their ends. */
    private long shift(long from, long length) {
        if (zone == null || step <= HOUR) {
            return from + length;
        }
        long local = from + offsetAt(zone, from);
        LocalDateTime shifted =
                LocalDateTime.ofInstant(Window.instant(local - Math.floorMod(local, step) + length), ZoneOffset.UTC);
        Instant instant = shifted.atZone(zone).toInstant();
        return instant.getEpochSecond() * SECOND + instant.get(ChronoField.MICRO_OF_SECOND);
    }

    private static long offsetAt(ZoneId zone, long time) {
        return zone.getRules().getOffset(Window.instant(time)).getTotalSeconds() * SECOND;
    }
}
