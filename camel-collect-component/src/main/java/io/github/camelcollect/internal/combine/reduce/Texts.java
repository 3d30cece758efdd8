package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Functions;
import com.dashjoin.jsonata.Utils;
import io.github.camelcollect.internal.data.Numbers;
import java.math.BigInteger;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.text.ParseException;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSONata's functions over text. Positions and widths count code points. */
final class Texts {
    static final String URL_PUNCTUATION = ";/?:@&=+$,#";

    private static final Pattern DECIMAL = Pattern.compile("-?\\d++(\\.\\d++)?([eE][-+]?\\d++)?");
    private static final Pattern PREFIXED =
            Pattern.compile("0(x[0-9a-f]{1,256}|o[0-7]{1,256}|b[01]{1,256})", Pattern.CASE_INSENSITIVE);

    private Texts() {}

    static Object number(Arguments call) {
        if (call.get(0) instanceof Number number) {
            return number;
        }
        if (call.get(0) instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        String text = call.text();
        if (PREFIXED.matcher(text).matches()) {
            char prefix = Character.toLowerCase(text.charAt(1));
            return Utils.convertNumber(new BigInteger(text.substring(2), prefix == 'x' ? 16 : prefix == 'o' ? 8 : 2));
        }
        if (!DECIMAL.matcher(text).matches()) {
            throw Faults.raise("$number was given text that is no number"
                    + (text.equals(text.strip()) ? "" : ". It has blanks or a line end, so use $number($trim(...))"));
        }
        return Utils.convertNumber(Double.valueOf(text));
    }

    static String join(Arguments call) {
        List<String> texts = call.listOf(String.class);
        String separator = Objects.requireNonNullElse(call.optional(1, String.class), "");
        Budget.current()
                .allowText(texts.stream()
                        .mapToLong(text -> (long) text.length() + separator.length())
                        .sum());
        return String.join(separator, texts);
    }

    static String substring(Arguments call) {
        String text = call.text();
        int size = text.codePointCount(0, text.length());
        Number from = call.optional(1, Number.class);
        Number length = call.optional(2, Number.class);
        double start = from == null ? 0 : from.doubleValue();
        start = start < 0 ? Math.max(0, size + start) : Math.min(start, size);
        double end = length == null ? size : Math.min(size, start + Math.max(0, length.doubleValue()));
        return text.substring(text.offsetByCodePoints(0, (int) start), text.offsetByCodePoints(0, (int) end));
    }

    static String pad(Arguments call) {
        String text = call.text();
        long width = call.required(1, Number.class).intValue();
        String given = call.optional(2, String.class);
        int[] fill =
                (given == null || given.isEmpty() ? " " : given).codePoints().toArray();
        long missing = Math.abs(width) - text.codePointCount(0, text.length());
        Budget.current().allowText(missing);
        StringBuilder padding = new StringBuilder();
        for (int i = 0; i < missing; i++) {
            padding.appendCodePoint(fill[i % fill.length]);
        }
        return width < 0 ? padding + text : text + padding;
    }

    /** Rounds the number as it reads, so that 2.675 lies halfway, which in binary it does not. */
    static String formatNumber(Arguments call) {
        return Functions.formatNumber(
                Numbers.decimal(call.required(0, Number.class)),
                call.required(1, String.class),
                call.optional(2, Map.class));
    }

    static String formatInteger(Arguments call) {
        Number number = call.required(0, Number.class);
        return Functions.formatInteger(
                number instanceof Long ? number : (Number) Math.floor(number.doubleValue()),
                call.required(1, String.class));
    }

    /** In JSONata each character stands for one byte. */
    static String base64Encode(Arguments call) {
        if (call.text().chars().anyMatch(c -> c > 0xFF)) {
            throw Faults.raise("$base64encode takes only characters up to U+00FF. Use $encodeUrlComponent first");
        }
        return Base64.getEncoder().encodeToString(call.text().getBytes(StandardCharsets.ISO_8859_1));
    }

    static String base64Decode(Arguments call) {
        String standard = call.text().replace('-', '+').replace('_', '/');
        try {
            return new String(Base64.getMimeDecoder().decode(standard), StandardCharsets.ISO_8859_1);
        } catch (IllegalArgumentException e) {
            throw Faults.raise("$base64decode was given text that is not base 64");
        }
    }

    static @Nullable Object toMillis(Arguments call) {
        String text = call.optional(0, String.class);
        String picture = call.optional(1, String.class);
        boolean monthOnly = text != null && picture == null && text.matches("\\d{4}-\\d\\d");
        try {
            return Utils.convertNumber(Functions.dateTimeToMillis(monthOnly ? text + "-01" : text, picture));
        } catch (ParseException | DateTimeException e) {
            throw Faults.raise("$toMillis was given text that is no ISO 8601 time, or does not fit the picture");
        }
    }

    static String encodeUrl(Arguments call) {
        String encoded = Functions.encodeUrlComponent(call.text());
        for (byte mark : URL_PUNCTUATION.getBytes(StandardCharsets.US_ASCII)) {
            encoded = encoded.replace(escape(mark), Character.toString(mark));
        }
        return encoded;
    }

    /** Decodes all but the {@code kept} characters. A plus is no space. */
    static String decodeUrl(Arguments call, String kept) {
        String text = call.text();
        for (byte mark : kept.getBytes(StandardCharsets.US_ASCII)) {
            text = text.replaceAll("(?i)%(" + escape(mark).substring(1) + ")", "%25$1");
        }
        try {
            return URLDecoder.decode(text.replace("+", escape('+')), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw Faults.raise("$" + call.function() + " was given a malformed URL");
        }
    }

    private static String escape(int mark) {
        return "%" + HexFormat.of().withUpperCase().toHexDigits((byte) mark);
    }
}
