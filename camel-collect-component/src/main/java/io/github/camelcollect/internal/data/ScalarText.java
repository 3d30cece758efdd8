package io.github.camelcollect.internal.data;

import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.Date;
import java.util.Map;

/** Dates and enum constants as they read in JSON, so that one meets its own text as a key. */
final class ScalarText {
    /** The classes whose {@code toString} leaves out the seconds of a whole minute. */
    private static final Map<Class<?>, DateTimeFormatter> WITH_SECONDS = Map.of(
            LocalTime.class, DateTimeFormatter.ISO_LOCAL_TIME,
            OffsetTime.class, DateTimeFormatter.ISO_OFFSET_TIME,
            LocalDateTime.class, DateTimeFormatter.ISO_LOCAL_DATE_TIME,
            OffsetDateTime.class, DateTimeFormatter.ISO_OFFSET_DATE_TIME,
            ZonedDateTime.class, DateTimeFormatter.ISO_OFFSET_DATE_TIME);

    private static final ClassValue<String[]> CONSTANTS = new ClassValue<>() {
        @Override
        protected String[] computeValue(Class<?> type) {
            return Json.MAPPER.convertValue(type.getEnumConstants(), String[].class);
        }
    };

    private ScalarText() {}

    static String of(Object value) {
        if (value instanceof Enum<?> constant) {
            return nameOf(constant);
        }
        DateTimeFormatter format = WITH_SECONDS.get(value.getClass());
        if (format != null) {
            return format.format((TemporalAccessor) value);
        }
        boolean moment = value.getClass() == Date.class || value instanceof Timestamp || value instanceof Calendar;
        return String.valueOf(moment ? Order.key(value) : value);
    }

    @SuppressWarnings("EnumOrdinal")
    private static String nameOf(Enum<?> constant) {
        return CONSTANTS.get(constant.getDeclaringClass())[constant.ordinal()];
    }
}
