package io.github.camelcollect.internal.options;

import java.time.DateTimeException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads the options that say which clock windows go by. */
final class TimeOptions {
    private TimeOptions() {}

    static @Nullable ZoneId zone(Options options) {
        String text = options.text("timeZone");
        if (text == null) {
            return null;
        }
        // A URI that has been encoded gives a space for the + of an offset.
        String name = text.replaceFirst("\\s(?=\\d)", "+").strip();
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElse(name));
        } catch (DateTimeException e) {
            throw options.invalid("timeZone", "Name a zone such as Europe/Oslo or UTC, or an offset such as -05:00.");
        }
    }
}
