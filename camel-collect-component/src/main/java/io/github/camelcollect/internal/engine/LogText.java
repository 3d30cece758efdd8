package io.github.camelcollect.internal.engine;

import java.util.regex.Pattern;

/** Text from a message, cut short and kept on one line, so that it cannot forge or flood a log. */
public final class LogText {

    private static final int MAX_LENGTH = 100;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private LogText() {}

    public static String printable(String text) {
        return printable(text, MAX_LENGTH);
    }

    public static String printable(String text, int maxLength) {
        String shown = text.length() > maxLength ? text.substring(0, maxLength) + "..." : text;
        return UNPRINTABLE.matcher(shown).replaceAll(" ");
    }
}
