package io.github.camelcollect.internal.combine.reduce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.dashjoin.jsonata.Functions;
import com.dashjoin.jsonata.Utils;
import java.math.BigInteger;
import java.text.ParseException;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The corrections to JSONata's functions over text. */
final class TextFunctions {
    private static final Pattern DECIMAL = Pattern.compile("-?\\d++(\\.\\d++)?([eE][-+]?\\d++)?");
    private static final Pattern PREFIXED = Pattern.compile("(?i)0(x[0-9a-f]{1,256}|o[0-7]{1,256}|b[01]{1,256})");
    private static final Pattern NEEDLESS_ESCAPE = Pattern.compile("\\\\\\\\|\\\\u(20..|00[89].)|(?<=\\{)\n *(?=})");
    private static final Pattern ESCAPED_PUNCTUATION = Pattern.compile("(?i)%(2[346BCF]|3[ABDF]|40)");

    private TextFunctions() {}

    /** The engine writes {@code €} and its neighbours as escapes, and breaks the line in an empty object. */
    static String string(Call call) {
        String json = Functions.string(call.get(0), Boolean.TRUE.equals(call.get(1)));
        return call.get(0) instanceof String
                ? json
                : NEEDLESS_ESCAPE
                        .matcher(json)
                        .replaceAll(found -> found.group(1) != null
                                ? character(found.group(1))
                                : Matcher.quoteReplacement(found.group().strip()));
    }

    /** The engine takes whatever Java does, such as {@code 1f} and {@code NaN}. */
    static @Nullable Object number(Call call) {
        if (!(call.get(0) instanceof String text)) {
            return Functions.number(call.get(0));
        }
        if (PREFIXED.matcher(text).matches()) {
            char prefix = Character.toLowerCase(text.charAt(1));
            return Utils.convertNumber(new BigInteger(text.substring(2), prefix == 'x' ? 16 : prefix == 'o' ? 8 : 2));
        }
        if (!DECIMAL.matcher(text).matches()) {
            throw JsonataErrors.raise("$number was given text that is no number"
                    + (text.equals(text.strip()) ? "" : ". It has blanks or a line end, so use $number($trim(...))"));
        }
        return Utils.convertNumber(Double.valueOf(text));
    }

    static String substring(Call call) {
        String text = call.text(0);
        int size = text.codePointCount(0, text.length());
        double from = call.number(1, 0);
        double start = from < 0 ? Math.max(0, size + from) : Math.min(from, size);
        double end = Math.min(size, start + Math.max(0, call.number(2, size)));
        return text.substring(text.offsetByCodePoints(0, (int) start), text.offsetByCodePoints(0, (int) end));
    }

    static String pad(Call call) {
        String text = call.text(0);
        long width = (int) call.number(1, 0);
        int[] fill = (call.get(2) instanceof String given && !given.isEmpty() ? given : " ")
                .codePoints()
                .toArray();
        long missing = Math.abs(width) - text.codePointCount(0, text.length());
        EvaluationLimits.current().allowText(missing);
        StringBuilder padding = new StringBuilder();
        for (int i = 0; i < missing; i++) {
            padding.appendCodePoint(fill[i % fill.length]);
        }
        return width < 0 ? padding + text : text + padding;
    }

    /** In JSONata each character stands for one byte. */
    static String base64Encode(Call call) {
        if (!ISO_8859_1.newEncoder().canEncode(call.text(0))) {
            throw JsonataErrors.raise(
                    "$base64encode takes only characters up to U+00FF. Use $encodeUrlComponent first");
        }
        return Base64.getEncoder().encodeToString(call.text(0).getBytes(ISO_8859_1));
    }

    static String base64Decode(Call call) {
        return new String(
                Base64.getMimeDecoder().decode(call.text(0).replace('-', '+').replace('_', '/')), ISO_8859_1);
    }

    static @Nullable Object toMillis(Call call) {
        String text = call.text(0);
        boolean monthOnly = call.get(1) == null && text.matches("\\d{4}-\\d\\d");
        try {
            return Utils.convertNumber(
                    Functions.dateTimeToMillis(monthOnly ? text + "-01" : text, (String) call.get(1)));
        } catch (ParseException | DateTimeException e) {
            throw JsonataErrors.raise("$toMillis was given text that is no ISO 8601 time, or does not fit the picture");
        }
    }

    static String encodeUrl(Call call) {
        return ESCAPED_PUNCTUATION
                .matcher(Functions.encodeUrlComponent(call.text(0)))
                .replaceAll(escape -> character(escape.group(1)));
    }

    static String decodeUrl(Call call) {
        return decode(ESCAPED_PUNCTUATION.matcher(call.text(0)).replaceAll("%25$1"));
    }

    /** A plus is no space. */
    static String decode(String url) {
        return Functions.decodeUrlComponent(url.replace("+", "%2B"));
    }

    private static String character(String hex) {
        return Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex, 16)));
    }
}
