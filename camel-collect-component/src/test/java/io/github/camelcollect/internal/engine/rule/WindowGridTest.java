package io.github.camelcollect.internal.engine.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.engine.Window;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowGridTest {
    /** These change their clocks by an hour, by half an hour, at midnight, and once by a whole day. */
    @ParameterizedTest
    @ValueSource(strings = {"Europe/Oslo", "Australia/Lord_Howe", "America/Havana", "Pacific/Apia"})
    void aroundAChangeOfTheClockEachTimeHasItsFirstWindow(String name) {
        ZoneId zone = ZoneId.of(name);
        Random random = new Random(name.hashCode());
        long minute = 60_000_000;
        long[][] windows = {
            {15, 15}, {60, 60}, {45, 45}, {120, 120}, {1440, 1440}, {60, 10}, {360, 120}, {300, 120}, {10_080, 1440}
        };
        Instant change = Instant.parse("2011-01-01T00:00:00Z");
        for (int changes = 0; changes < 4; changes++) {
            change = zone.getRules().nextTransition(change).getInstant();
            for (int i = 0; i < 3000; i++) {
                long[] window = windows[random.nextInt(windows.length)];
                WindowGrid grid = new WindowGrid(window[0] * minute, window[1] * minute, 0, zone);
                long time = change.toEpochMilli() * 1000 + minute * random.nextLong(-2 * window[0], 2 * window[0]);
                String at = Arrays.toString(window) + " at " + Window.instant(time);

                assertThat(time).as(at).isBetween(grid.floor(time), grid.next(time) - 1);
                assertThat(grid.floor(grid.next(time) - 1)).as(at).isEqualTo(grid.floor(time));
                Window first = grid.startingAt(grid.firstCovering(time));
                assertThat(time).as(at).isBetween(first.start(), first.end() - 1);
                assertThat(grid.startingAt(grid.floor(first.start() - 1)).end())
                        .as(at)
                        .isLessThanOrEqualTo(time);
            }
        }
    }
}
