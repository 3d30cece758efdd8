package io.github.camelcollect.internal.data;

import java.util.function.IntSupplier;

/** Tells JSON objects and arrays from other text, such as {@code [INFO] started}, by their first characters. */
final class JsonStart {
    private static final int END = -1;
    private static final String FIRST_OF_A_VALUE = "[]{\"'-";

    /** A UTF-32 byte-order mark and the zeros before the first character. */
    private static final int LONGEST_PADDING = 7;

    private JsonStart() {}

    static boolean isIn(CharSequence text) {
        int[] next = {0};
        return isIn(() -> next[0] < text.length() ? text.charAt(next[0]++) : END);
    }

    static boolean isIn(byte[] bytes) {
        int[] next = {0};
        return isIn(() -> next[0] < bytes.length ? bytes[next[0]++] & 0xFF : END);
    }

    static boolean isIn(IntSupplier units) {
        int first = nextVisible(units);
        if (first != '[') {
            return first == '{';
        }
        int second = nextVisible(units);
        return switch (second) {
            case END -> true;
            case 't' -> follows("rue", units);
            case 'f' -> follows("alse", units);
            case 'n' -> follows("ull", units);
            default -> isDigit(second) ? !goesOnAsDateOrTime(units) : FIRST_OF_A_VALUE.indexOf(second) >= 0;
        };
    }

    /** As in a log's {@code [2024-01-02 10:00] started}. */
    private static boolean goesOnAsDateOrTime(IntSupplier units) {
        int unit = next(units);
        while (isDigit(unit)) {
            unit = next(units);
        }
        return unit == '-' || unit == ':' || unit == '/';
    }

    private static boolean isDigit(int unit) {
        return unit >= '0' && unit <= '9';
    }

    private static boolean follows(String rest, IntSupplier units) {
        return rest.chars().allMatch(letter -> letter == next(units));
    }

    private static int nextVisible(IntSupplier units) {
        int unit = next(units);
        while (unit == ' ' || unit == '\n' || unit == '\r' || unit == '\t') {
            unit = next(units);
        }
        return unit;
    }

    private static int next(IntSupplier units) {
        int unit = units.getAsInt();
        for (int skipped = 0; skipped < LONGEST_PADDING && isPadding(unit); skipped++) {
            unit = units.getAsInt();
        }
        return unit;
    }

    /** Whether this is part of a byte-order mark, or the zero beside an ASCII character in UTF-16 and UTF-32. */
    private static boolean isPadding(int unit) {
        return switch (unit) {
            case 0, 0xEF, 0xBB, 0xBF, 0xFE, 0xFF, 0xFEFF -> true;
            default -> false;
        };
    }
}
