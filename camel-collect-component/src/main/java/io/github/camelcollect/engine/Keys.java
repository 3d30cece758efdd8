package io.github.camelcollect.engine;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A set's key is its {@code correlate} text, a {@link Scope}, or {@link #SHARED}. */
public final class Keys {
    /** The key of the one set of a collector that does not correlate. No message has it, as an empty key is refused. */
    public static final String SHARED = "";

    private static final int LONGEST_SHOWN = 100;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Keys() {}

    /** The key as users see it. */
    public static @Nullable String text(Object key) {
        return SHARED.equals(key) ? null : key.toString();
    }

    /** Names a set in a message. */
    public static String describe(Object key) {
        if (key instanceof Scope) {
            return "the set of exchange " + key;
        }
        return SHARED.equals(key) ? "the set" : "the set with key '" + printable(key.toString()) + "'";
    }

    /** Text from a message, cut short and kept on one line, so that it cannot forge or flood a log. */
    public static String printable(String text) {
        return printable(text, LONGEST_SHOWN);
    }

    public static String printable(String text, int longest) {
        String shown = text.length() > longest ? text.substring(0, longest) + "..." : text;
        return UNPRINTABLE.matcher(shown).replaceAll(" ");
    }
}
