package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Times;
import io.github.camelcollect.internal.data.ValueOrder;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.LogText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code eventTime} of a message, in microseconds since the epoch. */
public record TimeReader(Lookup lookup, @Nullable ZoneId zone) {
    /** As milliseconds this is in 1973, and as seconds in 5138. So a number below it can only mean seconds. */
    private static final long LEAST_MILLIS = 100_000_000_000L;

    /** A time that is further off than this is taken to be at it, which keeps sums far from overflow. */
    private static final long MAX_MILLIS = 1_000_000_000_000_000L;

    /** A date with no separators, to the day, hour, minute, second or millisecond. */
    private static final Pattern COMPACT_DATE = Pattern.compile(
            "(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])(([01]\\d|2[0-3])([0-5]\\d([0-5]\\d(\\d{3})?)?)?)?");

    public long read(MessageView message) {
        Object value = Values.nested(lookup.in(message));
        // No compact date has 13 digits, as milliseconds do from 2001 to 2286.
        if (value instanceof Long millis && millis >= 10 * LEAST_MILLIS && millis < 100 * LEAST_MILLIS) {
            return millis * 1000;
        }
        Instant moment = value == null ? null : Times.moment(value);
        if (moment != null) {
            return micros(moment);
        }
        String text = ValueOrder.keyText(value, message);
        if (text == null || text.isEmpty()) {
            throw new CollectException(
                    "the message has no time, as eventTime" + (lookup instanceof MessagePath ? "=" + lookup : "")
                            + " finds nothing in it. Give every message a value there.");
        }
        if (ValueOrder.isNumber(text)) {
            return ofNumber(text);
        }
        moment = Times.parse(text, zone);
        if (moment == null) {
            throw refusal(
                    text,
                    Times.parse(text, ZoneOffset.UTC) == null
                            ? "Use a java.time value, a Date, epoch milliseconds, or ISO text such as 2026-05-17T09:30:00Z."
                            : "It has no offset. Set timeZone on the from, as in timeZone=Europe/Oslo or timeZone=UTC.");
        }
        return micros(moment);
    }

    private static long ofNumber(String text) {
        double size = Double.parseDouble(text);
        // From 2030 on, epoch seconds may have the ten digits of a yyyyMMddHH. They pass once that time is near.
        boolean nearSeconds = text.length() == 10
                && size < (double) Instant.now().plus(Duration.ofDays(366)).getEpochSecond();
        if (!nearSeconds && COMPACT_DATE.matcher(text).matches()) {
            throw refusal(
                    text,
                    "That may be a date written as " + "yyyyMMddHHmmssSSS".substring(0, text.length())
                            + ", or a count from 1970, which gives quite another time. Use ISO text such as 2026-05-17T09:30:00Z, or a java.time value.");
        }
        if (Math.abs(size) >= MAX_MILLIS) {
            return (long) Math.signum(size) * MAX_MILLIS * 1000;
        }
        boolean seconds = Math.abs(size) < LEAST_MILLIS;
        if (seconds && size * 1000 < LEAST_MILLIS) {
            throw refusal(
                    text,
                    "As seconds or as milliseconds that is close to 1970, as if from a clock that was never set. Use epoch milliseconds, or ISO text.");
        }
        return new BigDecimal(text).movePointRight(seconds ? 6 : 3).longValue();
    }

    private static long micros(Instant moment) {
        long seconds = Math.max(-MAX_MILLIS / 1000, Math.min(moment.getEpochSecond(), MAX_MILLIS / 1000));
        return seconds * 1_000_000 + moment.get(ChronoField.MICRO_OF_SECOND);
    }

    private static CollectException refusal(String text, String fix) {
        return new CollectException("eventTime is '" + LogText.printable(text) + "' in this message. " + fix);
    }
}
