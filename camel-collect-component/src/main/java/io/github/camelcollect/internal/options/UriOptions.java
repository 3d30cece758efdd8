package io.github.camelcollect.internal.options;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gets values through a URI unchanged. Text that Camel would cut up or fill in is escaped, and an object travels as a
 * ticket that is good for as long as its builder holds it.
 */
public final class UriOptions {
    private static final String TEXT = "~text.";
    private static final String OBJECT = "~object.";
    private static final Pattern UNSAFE = Pattern.compile("[^\\w.,-]");
    private static final Pattern ESCAPE = Pattern.compile("~(\\p{XDigit}{2})|~u(\\p{XDigit}{4})");

    private static final Map<String, WeakReference<Object>> TICKETS = new ConcurrentHashMap<>();

    private UriOptions() {}

    /** The URI with these options, each of which {@link #read} gives back. */
    public static String write(String base, Map<String, Object> options) {
        StringJoiner uri = new StringJoiner("&", base + "?", "").setEmptyValue(base);
        options.forEach((name, value) -> {
            boolean text = value instanceof String
                    || value instanceof Number
                    || value instanceof Boolean
                    || value instanceof Duration;
            uri.add(name + "=" + (text ? escape(value.toString()) : ticketOf(value)));
        });
        return uri.toString();
    }

    /** The value behind what Camel parsed from a URI. */
    public static Object read(String option, Object parsed) {
        if (parsed instanceof String text && text.startsWith(TEXT)) {
            return ESCAPE.matcher(text.substring(TEXT.length())).replaceAll(escape -> {
                String digits = escape.group(escape.group(1) == null ? 2 : 1);
                return Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(digits)));
            });
        }
        if (parsed instanceof String ticket && ticket.startsWith(OBJECT)) {
            WeakReference<Object> held = TICKETS.get(ticket);
            Object value = held == null ? null : held.get();
            if (value == null) {
                throw new IllegalArgumentException(
                        "Option " + option + " stands for an object that a builder was given,"
                                + " and is no longer there. Use the builder itself, or name a bean as #name.");
            }
            return value;
        }
        return parsed;
    }

    /** Whether {@link #write} made this value. */
    static boolean isWritten(String value) {
        return value.startsWith(TEXT) || value.startsWith(OBJECT);
    }

    static String escape(String text) {
        if (!text.isEmpty() && !UNSAFE.matcher(text).find()) {
            return text;
        }
        StringBuilder escaped = new StringBuilder(TEXT);
        text.chars().forEach(unit -> {
            String plain = Character.toString(unit);
            escaped.append(
                    UNSAFE.matcher(plain).matches() ? String.format(unit < 256 ? "~%02X" : "~u%04X", unit) : plain);
        });
        return escaped.toString();
    }

    /** The same object always has the same ticket, and so leads to the same endpoint. */
    private static synchronized String ticketOf(Object value) {
        TICKETS.values().removeIf(held -> held.refersTo(null));
        for (Map.Entry<String, WeakReference<Object>> ticket : TICKETS.entrySet()) {
            if (ticket.getValue().refersTo(value)) {
                return ticket.getKey();
            }
        }
        String ticket = OBJECT + UUID.randomUUID();
        TICKETS.put(ticket, new WeakReference<>(value));
        return ticket;
    }
}
