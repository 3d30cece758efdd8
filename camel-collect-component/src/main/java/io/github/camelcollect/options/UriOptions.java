package io.github.camelcollect.options;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.util.StringHelper;

/**
 * Gets values through a URI unchanged. Text that Camel would cut up or fill in is escaped, and an object travels as a
 * ticket that is good for as long as its builder holds it.
 */
public final class UriOptions {
    private static final String TEXT = "~text.";
    private static final String OBJECT = "~object.";
    private static final Pattern UNSAFE = Pattern.compile("[^\\w.,-]");
    private static final Pattern ESCAPE = Pattern.compile("~(\\p{XDigit}{2})|~u(\\p{XDigit}{4})");
    private static final Pattern ASSIGNMENT = Pattern.compile("([a-zA-Z][\\w.\\[\\]-]*)=(.*)", Pattern.DOTALL);

    /** The options in whose values {@code &} means something. */
    private static final Set<String> FREE_TEXT =
            Set.of("reduce", "fixup", "initial", "joiner", "completionpredicate", "failedwhen", "partinclude");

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

    /** A URI in which each {@code &} that belongs to an expression no longer ends its option. */
    public static String keepAmpersands(String uri, List<String> known) {
        String query = StringHelper.after(uri, "?");
        if (query == null) {
            return uri;
        }
        List<String> options = new ArrayList<>();
        for (String piece : query.split("&", -1)) {
            int last = options.size() - 1;
            if (last >= 0 && continues(options.get(last), piece, known)) {
                options.set(last, options.get(last) + "&" + piece);
            } else {
                options.add(piece);
            }
        }
        options.replaceAll(option -> {
            String value = StringHelper.after(option, "=", "");
            return value.contains("&") && !isRaw(value)
                    ? StringHelper.before(option, "=") + "=" + escape(value)
                    : option;
        });
        return StringHelper.before(uri, "?") + "?" + String.join("&", options);
    }

    private static boolean continues(String option, String piece, List<String> known) {
        Matcher open = ASSIGNMENT.matcher(option);
        if (!open.matches()) {
            return false;
        }
        String value = open.group(2);
        if (isRaw(value)) {
            return !value.endsWith(value.startsWith("RAW(") ? ")" : "}");
        }
        Matcher next = ASSIGNMENT.matcher(piece);
        // Outside quotes, an unknown name before = is far more often a misspelt option, which must be refused.
        boolean startsOption = next.matches()
                && (!endsInQuotes(value)
                        || known.stream().anyMatch(OptionNames.plain(next.group(1))::equalsIgnoreCase));
        return !startsOption && FREE_TEXT.contains(OptionNames.plain(open.group(1)));
    }

    private static boolean endsInQuotes(String text) {
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (quote == 0 ? next == '"' || next == '\'' : next == quote && text.charAt(i - 1) != '\\') {
                quote = quote == 0 ? next : 0;
            }
        }
        return quote != 0;
    }

    private static boolean isRaw(String value) {
        return value.startsWith("RAW(") || value.startsWith("RAW{");
    }

    private static String escape(String text) {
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
