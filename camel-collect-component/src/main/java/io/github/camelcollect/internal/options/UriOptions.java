package io.github.camelcollect.internal.options;

import java.lang.ref.WeakReference;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Gets values through a URI unchanged. Text that Camel would cut up or fill in is escaped, and an object travels as a
 * ticket that is good for as long as its builder holds it.
 */
public final class UriOptions {
    private static final String TEXT = "~text.";
    private static final String OBJECT = "~object.";
    private static final Pattern SAFE = Pattern.compile("[\\w.,-]+");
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
            return URLDecoder.decode(text.substring(TEXT.length()).replace('~', '%'), StandardCharsets.UTF_8);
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

    /** Encodes as for a URL, but with ~ for %, as Camel would itself decode a % or a +. */
    static String escape(String text) {
        if (SAFE.matcher(text).matches()) {
            return text;
        }
        String encoded = URLEncoder.encode(text, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
        return TEXT + encoded.replace("%2C", ",").replace('%', '~');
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
