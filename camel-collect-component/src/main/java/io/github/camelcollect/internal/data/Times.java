package io.github.camelcollect.internal.data;

import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Points in time, from the JDK's classes and from ISO text. */
public final class Times {
    /** A date, with or without a time, an offset and the name of a zone. */
    private static final Pattern ISO_TIME = Pattern.compile(
            "(\\d{4})-(\\d\\d)-(\\d\\d)"
                    + "(?:[Tt ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)? ?([Zz]|[-+]\\d\\d(?::?\\d\\d)?)?(?:\\[([^]]+)])?)?");

    private Times() {}

    /** Null if the value is not of a class that stands for a point in time. */
    @SuppressWarnings("JavaUtilDate")
    public static @Nullable Instant moment(Object value) {
        if (value instanceof Date date) {
            // java.sql.Date and Time refuse toInstant(), and only Timestamp has more than milliseconds.
            return date instanceof Timestamp ? date.toInstant() : Instant.ofEpochMilli(date.getTime());
        }
        if (value instanceof Calendar calendar) {
            return calendar.toInstant();
        }
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        }
        return value instanceof Instant instant ? instant : null;
    }

    /** A time without an offset is in the zone that it names or else in {@code zone}, and a date is its midnight. Null if the text is no time, or needs a zone. */
    public static @Nullable Instant parse(String text, @Nullable ZoneId zone) {
        Matcher time = text.length() >= 10 && text.charAt(4) == '-' ? ISO_TIME.matcher(text) : null;
        if (time == null || !time.matches()) {
            return null;
        }
        String offset = time.group(8);
        String fraction = time.group(7);
        try {
            LocalDateTime local = LocalDateTime.of(
                    number(text, time, 1),
                    number(text, time, 2),
                    number(text, time, 3),
                    number(text, time, 4),
                    number(text, time, 5),
                    number(text, time, 6),
                    fraction == null ? 0 : Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
            if (offset != null) {
                return local.toInstant(offset.length() == 1 ? ZoneOffset.UTC : ZoneOffset.of(offset));
            }
            ZoneId in = time.group(9) == null ? zone : ZoneId.of(time.group(9));
            return in == null ? null : local.atZone(in).toInstant();
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }

    private static int number(String text, Matcher time, int group) {
        return time.start(group) < 0 ? 0 : Integer.parseInt(text, time.start(group), time.end(group), 10);
    }
}
