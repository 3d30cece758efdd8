package io.github.camelcollect.internal.options;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an amount of the heap: bytes, a size with a unit, or a share of the maximum. */
public final class MemorySize {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,6})?)\\s*(?:(%)|(?:([kmg])i?)?b?)");

    private MemorySize() {}

    public static long parse(String option, String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        long heap = Runtime.getRuntime().maxMemory();
        double bytes = 0;
        if (size.matches()) {
            double unit = size.group(2) != null
                    ? heap / 100.0
                    : size.group(3) == null ? 1 : 1L << (10 + 10 * "kmg".indexOf(size.group(3)));
            bytes = Double.parseDouble(size.group(1)) * unit;
        }
        if (bytes < 1 || (size.group(2) != null && bytes > heap)) {
            throw new IllegalArgumentException(
                    "Option " + option + "=" + text
                            + " is not valid. Use a size such as 500kB, 200MB or 2GB, or a share of the maximum heap such as 25%.");
        }
        return (long) bytes;
    }
}
