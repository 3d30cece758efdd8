package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What goes between and around the values of {@code combine=string} or {@code bytes}. */
@SuppressWarnings("ArrayRecordComponent") // Joiners are never compared, and nothing changes the arrays.
public record Joiner(byte[] bytes, byte[] prefix, byte[] suffix) {
    static final Joiner NONE = ofBytes(new byte[0]);
    private static final Pattern ESCAPE = Pattern.compile("\\\\[nrtf0s]");

    /** A prefix has no option in bytes to write a backslash before an n with, so there two backslashes are one. */
    private static final Pattern ESCAPE_IN_FRAME = Pattern.compile("\\\\[nrtf0s\\\\]");

    /** A result leaves room on the heap for the pieces that it is made of, and is an array. */
    private static final long MAX_LENGTH =
            Math.min(Integer.MAX_VALUE - 8, Runtime.getRuntime().maxMemory() / 5 * 2);

    /** With any byte-order mark, be that one character or its three bytes. */
    private static final Pattern XML_DECLARATION =
            Pattern.compile("(?:\\uFEFF|\\xEF\\xBB\\xBF)?\\s*+<\\?xml\\s[^>]*+>\\s*+");

    private static final Pattern XML_ENCODING =
            Pattern.compile("\\s*+<\\?xml\\s[^>]*?encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");

    private static final int MAX_DECLARATION_LENGTH = 256;

    /** Reads text with escapes. A backslash before any other character stays. */
    public static Joiner ofText(String text) {
        return ofBytes(unescape(text, ESCAPE));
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
        return new Joiner(bytes.clone(), new byte[0], new byte[0]);
    }

    /** With text before the first value and after the last, which may have escapes. */
    public Joiner between(String before, String after) {
        return new Joiner(bytes, unescape(before, ESCAPE_IN_FRAME), unescape(after, ESCAPE_IN_FRAME));
    }

    /** The {@code prefix} or {@code suffix} that stands for this very text. */
    public static String escape(String text) {
        return text.replace("\\", "\\\\");
    }

    private static byte[] unescape(String text, Pattern escape) {
        return escape.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(found.group().translateEscapes()))
                .getBytes(StandardCharsets.UTF_8);
    }

    static void checkLength(long length, String shape) {
        if (length > MAX_LENGTH) {
            throw new CombineException(
                    "combine=" + shape + " passes " + MemoryBudget.print(MAX_LENGTH)
                            + ", the most that fits in memory. Set keep=none to have it written to disk, or set maxBytes or a smaller count.");
        }
    }

    /** Between a prefix and a suffix the values make a document, which an empty one would break, as in {@code [1,,2]}. */
    void checkFillsItsPlace(@Nullable Object value) {
        if (frameBytes() > 0 && bytes.length > 0 && isEmpty(value)) {
            throw new CollectException(
                    "the value is empty, and would leave a gap between prefix and suffix. Filter such messages out before the send.");
        }
    }

    private static boolean isEmpty(@Nullable Object value) {
        return value == null
                || (value instanceof Collection<?> items && items.isEmpty())
                || (Values.isText(value) && Json.isBlank(value) && Bytes.asTextIfPlain(value) instanceof CharSequence);
    }

    /** How many bytes go around the values. */
    public int frameBytes() {
        return prefix.length + suffix.length;
    }

    /** The start of a value as it goes into the result. Inside a root element, an XML declaration is an error. */
    String opening(String start) {
        Matcher declaration = frameBytes() == 0 ? null : XML_DECLARATION.matcher(start);
        return declaration != null && declaration.lookingAt() ? start.substring(declaration.end()) : start;
    }

    byte[] opening(byte[] start) {
        if (frameBytes() == 0) {
            return start;
        }
        String head = headOf(start);
        int dropped = head.length() - opening(head).length();
        return dropped == 0 ? start : Arrays.copyOfRange(start, dropped, start.length);
    }

    /** The charset that a value names in a declaration which is about to be dropped. */
    Charset charsetOf(byte[] start, Charset otherwise) {
        Matcher encoding = frameBytes() == 0 ? null : XML_ENCODING.matcher(headOf(start));
        return encoding != null && encoding.lookingAt() && Charset.isSupported(encoding.group(1))
                ? Charset.forName(encoding.group(1))
                : otherwise;
    }

    private static String headOf(byte[] start) {
        return new String(start, 0, Math.min(start.length, MAX_DECLARATION_LENGTH), StandardCharsets.ISO_8859_1);
    }
}
