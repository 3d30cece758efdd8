package io.github.camelcollect.internal.data;

import io.github.camelcollect.CollectException;
import java.nio.file.Path;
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
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** The text of a value without structure. Dates and enum constants read as in JSON, so that one meets its own text as a key. */
final class ScalarText {
    /** The classes whose {@code toString} leaves out the seconds of a whole minute. */
    private static final Map<Class<?>, DateTimeFormatter> WITH_SECONDS = Map.of(
            LocalTime.class, DateTimeFormatter.ISO_LOCAL_TIME,
            OffsetTime.class, DateTimeFormatter.ISO_OFFSET_TIME,
            LocalDateTime.class, DateTimeFormatter.ISO_LOCAL_DATE_TIME,
            OffsetDateTime.class, DateTimeFormatter.ISO_OFFSET_DATE_TIME,
            ZonedDateTime.class, DateTimeFormatter.ISO_OFFSET_DATE_TIME);

    private static final ClassValue<String[]> CONSTANTS =
            Classes.cache(type -> Json.MAPPER.convertValue(type.getEnumConstants(), String[].class));

    private ScalarText() {}

    /** The JDK's values are not converted: a file or a URL is its name, and not what it leads to. */
    static boolean hasOwnText(Object value) {
        return value instanceof Enum
                || value instanceof Path
                || value.getClass().getName().startsWith("java.");
    }

    @SuppressWarnings("EnumOrdinal")
    static String of(Object value, Converter converter) {
        if (value instanceof Enum<?> constant) {
            return CONSTANTS.get(constant.getDeclaringClass())[constant.ordinal()];
        }
        DateTimeFormatter format = WITH_SECONDS.get(value.getClass());
        if (format != null) {
            return format.format((TemporalAccessor) value);
        }
        boolean moment = value.getClass() == Date.class || value instanceof Timestamp || value instanceof Calendar;
        if (moment) {
            return String.valueOf(Times.moment(value));
        }
        String converted = hasOwnText(value) ? null : converter.convert(String.class, value);
        String text = converted == null ? value.toString() : converted;
        String type = value.getClass().getName();
        // A node prints its name, as in [item: null].
        boolean identity = value instanceof Node ? text.equals(value.toString()) : text.startsWith(type + "@");
        if (identity) {
            throw new CollectException("A value of " + type
                    + " has no text, only an identity. Convert it before the send, or add a Camel type converter to String"
                    + (value instanceof NodeList ? ", as camel-xml-jaxp does." : "."));
        }
        return text;
    }
}
