package io.github.camelcollect.internal.combine;

import java.nio.charset.StandardCharsets;

/** What goes between two values of {@code combine=string} or {@code bytes}. */
public final class Joiner {
    private static final String ESCAPES = "nrtf0s";
    private static final String ESCAPED = "\n\r\t\f\0 ";

    private final byte[] bytes;

    private Joiner(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Reads text with escapes. A backslash before any other character stays. */
    public static Joiner ofText(String text) {
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            int escape = text.charAt(i) == '\\' && i + 1 < text.length() ? ESCAPES.indexOf(text.charAt(i + 1)) : -1;
            plain.append(escape < 0 ? text.charAt(i) : ESCAPED.charAt(escape));
            i += escape < 0 ? 0 : 1;
        }
        return ofBytes(plain.toString().getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Reads numbers such as {@code 13,10} or {@code [13, 10]}.
     *
     * @throws IllegalArgumentException if one is not a byte
     */
    public static Joiner ofNumbers(String text) {
        String list = text.strip().replaceFirst("^\\[([^\\]]*)\\]$", "$1");
        String[] numbers = list.isBlank() ? new String[0] : list.split(",", -1);
        byte[] bytes = new byte[numbers.length];
        for (int i = 0; i < bytes.length; i++) {
            String number = numbers[i].strip();
            if (!number.matches("\\d{1,3}") || Integer.parseInt(number) > 255) {
                throw new IllegalArgumentException("Use numbers from 0 to 255 with commas between, as in 13,10.");
            }
            bytes[i] = (byte) Integer.parseInt(number);
        }
        return ofBytes(bytes);
    }

    public static Joiner ofBytes(byte[] bytes) {
        return new Joiner(bytes.clone());
    }

    byte[] bytes() {
        return bytes;
    }

    String text() {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
