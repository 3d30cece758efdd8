package io.github.camelcollect.internal.data;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One order over all values: numbers, also when held as text; dates and the like; text; null. */
public final class Order {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,500}+(\\.\\d{0,500}+)?|\\.\\d{1,500}+)([eE][-+]?\\d{1,6})?");
    private static final BigDecimal INFINITY = new BigDecimal("1e999999999");

    private Order() {}

    /** A stand-in that {@link #compare} orders as it would the value, but with less work. */
    public static @Nullable Object key(@Nullable Object raw, Converter converter) {
        Object value = Values.nested(raw);
        if (value == null) {
            return null;
        }
        if (value instanceof Number number) {
            return numberKey(number);
        }
        Instant moment = moment(value);
        if (moment != null) {
            return moment;
        }
        boolean textual = value instanceof CharSequence || value instanceof Character || Bytes.isBinary(value);
        if (value instanceof Comparable<?> && !textual) {
            return value;
        }
        String text = Values.text(raw, converter);
        return text != null && isNumber(text.strip()) ? new BigDecimal(text.strip()) : text;
    }

    private static Object numberKey(Number number) {
        if (Numbers.isWhole(number)) {
            return number instanceof Long ? number : (Object) number.longValue();
        }
        BigDecimal decimal = Numbers.decimal(number);
        if (decimal != null) {
            return decimal;
        }
        return Double.isNaN(number.doubleValue()) ? "NaN" : number.doubleValue() > 0 ? INFINITY : INFINITY.negate();
    }

    @SuppressWarnings("JavaUtilDate")
    static @Nullable Instant moment(Object value) {
        if (value instanceof Date date) {
            // java.sql.Date and Time refuse toInstant(), and only Timestamp has more than milliseconds.
            return date instanceof java.sql.Timestamp ? date.toInstant() : Instant.ofEpochMilli(date.getTime());
        }
        if (value instanceof Calendar calendar) {
            return calendar.toInstant();
        }
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        return value instanceof ZonedDateTime time ? time.toInstant() : null;
    }

    private static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > '9' && c != 'e' && c != 'E') {
                return false;
            }
        }
        return NUMBER.matcher(text).matches();
    }

    @SuppressWarnings("unchecked")
    public static int compare(@Nullable Object first, @Nullable Object second) {
        if (first instanceof Long a && second instanceof Long b) {
            return Long.compare(a, b);
        }
        Object a = key(first, Converter.NONE);
        Object b = key(second, Converter.NONE);
        int byRank = Integer.compare(rank(a), rank(b));
        if (byRank != 0 || a == null || b == null) {
            return byRank;
        }
        if (a instanceof Number x && b instanceof Number y) {
            return Objects.requireNonNull(Numbers.decimal(x)).compareTo(Numbers.decimal(y));
        }
        return type(a) == type(b)
                ? ((Comparable<Object>) a).compareTo(b)
                : type(a).getName().compareTo(type(b).getName());
    }

    private static int rank(@Nullable Object key) {
        return key == null ? 3 : key instanceof String ? 2 : key instanceof Number ? 0 : 1;
    }

    private static Class<?> type(Object key) {
        return key instanceof Enum<?> constant ? constant.getDeclaringClass() : key.getClass();
    }
}
