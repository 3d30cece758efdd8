package io.github.camelcollect.internal.data;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the values of keys and of {@code sortBy} compare. There is one order over all values: numbers, also when held as
 * text; then times, also as ISO text, and other values with an order of their own; then text; then lists, item by item.
 */
public final class ValueOrder {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,500}+(\\.\\d{0,500}+)?|\\.\\d{1,500}+)([eE][-+]?\\d{1,6})?");
    private static final BigDecimal INFINITY = new BigDecimal("1e999999999");

    private ValueOrder() {}

    /**
     * The text by which keys meet: that of {@link Values#text}, without the space, line ends and byte-order mark around
     * it. A key with control characters is binary and stays whole, or the four bytes of 9, 10 and 32 would be one key.
     */
    public static @Nullable String keyText(@Nullable Object value, Converter converter) {
        String text = Values.text(value, converter);
        if (text == null) {
            return null;
        }
        int start = 0;
        int end = text.length();
        while (start < end && isPadding(text.charAt(start))) {
            start++;
        }
        while (start < end && isPadding(text.charAt(end - 1))) {
            end--;
        }
        return end - start == text.length() || text.chars().anyMatch(c -> c < ' ' && !isPadding(c))
                ? text
                : text.substring(start, end);
    }

    private static boolean isPadding(int c) {
        return c <= ' '
                ? c == ' ' || c == '\t' || c == '\r' || c == '\n'
                : c > '~' && (c == '\uFEFF' || Character.isSpaceChar(c));
    }

    /** A stand-in that {@link #compare} orders as it would the value, but with less work. */
    public static @Nullable Object key(@Nullable Object raw, Converter converter) {
        return key(raw, converter, 0);
    }

    private static @Nullable Object key(@Nullable Object raw, Converter converter, int depth) {
        Object value = Values.nested(raw);
        if (value == null) {
            return null;
        }
        if (value instanceof Number number) {
            return numberKey(number);
        }
        if (value instanceof List<?> items) {
            List<@Nullable Object> keys = new ArrayList<>(items.size());
            items.forEach(item -> keys.add(key(item, converter, Values.deeper(depth))));
            return keys;
        }
        Instant moment = Times.moment(value);
        if (moment != null) {
            return moment;
        }
        boolean textual = value instanceof CharSequence
                || value instanceof Character
                || value instanceof LocalDate
                || value instanceof LocalDateTime
                || value instanceof LocalTime
                || value instanceof OffsetTime
                || Bytes.isBinary(value);
        if (value instanceof Comparable<?> && !textual) {
            return value;
        }
        String text = keyText(raw, converter);
        if (text == null) {
            return null;
        }
        return isNumber(text) ? new BigDecimal(text) : Objects.requireNonNullElse(momentOf(text), text);
    }

    /** Times without a date are all put on one day. */
    private static @Nullable Instant momentOf(String text) {
        return Times.parse(text.length() > 2 && text.charAt(2) == ':' ? "1970-01-01T" + text : text, ZoneOffset.UTC);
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

    public static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > '9' && c != 'e' && c != 'E') {
                return false;
            }
        }
        return NUMBER.matcher(text).matches();
    }

    /** Compares in one direction. Null and blank values go last in both, also as an item of a list. */
    public static int compare(@Nullable Object first, @Nullable Object second, boolean descending) {
        if (first instanceof Long a && second instanceof Long b) {
            return descending ? Long.compare(b, a) : Long.compare(a, b);
        }
        Object a = first instanceof List<?> ? first : key(first, Converter.NONE);
        Object b = second instanceof List<?> ? second : key(second, Converter.NONE);
        if (a == null || b == null || a.equals("") || b.equals("")) {
            return Boolean.compare(a == null || a.equals(""), b == null || b.equals(""));
        }
        if (a instanceof List<?> x && b instanceof List<?> y) {
            return Arrays.compare(x.toArray(), y.toArray(), (one, other) -> compare(one, other, descending));
        }
        return descending ? ascending(b, a) : ascending(a, b);
    }

    @SuppressWarnings("unchecked")
    private static int ascending(Object a, Object b) {
        int byRank = Integer.compare(rank(a), rank(b));
        if (byRank != 0) {
            return byRank;
        }
        if (a instanceof Number x && b instanceof Number y) {
            return Objects.requireNonNull(Numbers.decimal(x)).compareTo(Numbers.decimal(y));
        }
        return type(a) == type(b)
                ? ((Comparable<Object>) a).compareTo(b)
                : type(a).getName().compareTo(type(b).getName());
    }

    private static int rank(Object key) {
        return key instanceof List<?> ? 3 : key instanceof String ? 2 : key instanceof Number ? 0 : 1;
    }

    private static Class<?> type(Object key) {
        return key instanceof Enum<?> constant ? constant.getDeclaringClass() : key.getClass();
    }
}
