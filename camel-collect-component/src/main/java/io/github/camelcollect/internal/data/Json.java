package io.github.camelcollect.internal.data;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.github.camelcollect.CollectException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON as text or bytes, read within limits and with every digit kept. No error quotes what was read. */
public final class Json {
    static final int MAX_BYTES = 128 << 20;
    private static final int MAX_DIGITS = 1000;

    /** A name, a value or a bracket takes about 50 bytes once it is parsed. */
    private static final long MAX_TOKENS = Runtime.getRuntime().maxMemory() / 3 / 50;

    static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Values.MAX_DEPTH)
                            .maxNumberLength(MAX_DIGITS)
                            .maxStringLength(MAX_BYTES)
                            .maxNameLength(MAX_BYTES)
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                    .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .addModule(new JavaTimeModule())
            .build();
    private static final ObjectReader READER = MAPPER.readerFor(Object.class);

    /** How an object or an array starts, unlike a log's {@code [INFO] started} or {@code [2024-01-02 10:00] started}. */
    private static final Pattern START = Pattern.compile("\\{|\\[(?:$|[\\[\\]{\"'-]|true|false|null|\\d++(?![-:/]))");

    private static final int START_LENGTH = 24;

    /** Blanks, the parts of a byte-order mark, and the zeros beside an ASCII character in UTF-16 and UTF-32. */
    private static final String BLANK = " \n\r\t\0\u00EF\u00BB\u00BF\u00FE\u00FF\uFEFF";

    private interface Units<E extends Exception> {
        int next() throws E;
    }

    private Json() {}

    /** Reads any JSON value, a scalar too, from text, bytes or a stream. */
    public static @Nullable Object parse(Object json) {
        long size = json instanceof CharSequence text ? text.length() : Bytes.size(json);
        if (size > MAX_BYTES) {
            throw new CollectException("The JSON is " + size + " bytes long, and the limit is " + (MAX_BYTES >> 20)
                    + " MB. Split it before it is collected.");
        }
        return json instanceof CharSequence
                ? parseAll(Bytes.withoutMark(json.toString()))
                : Bytes.read(json, in -> Optional.ofNullable(parseAll(in))).orElse(null);
    }

    /**
     * Reads text or bytes that hold no object or array, and gives null if they are blank. What is no JSON at all is most
     * often an error page in place of an answer, and is refused in words that begin with {@code need}.
     */
    public static @Nullable Object parseScalar(Object text, String need) {
        try {
            return isBlank(text) ? null : parse(text);
        } catch (CollectException e) {
            throw new CollectException(need + ", and this is " + Values.typeOf(text)
                    + " that is not JSON. Unmarshal it before the send, or check what the branch answered.");
        }
    }

    public static String write(@Nullable Object value) {
        return write(value, Converter.NONE);
    }

    static String write(@Nullable Object value, Converter converter) {
        try {
            return MAPPER.writeValueAsString(Plain.json(value, converter));
        } catch (JsonProcessingException e) {
            throw new CollectException("The value cannot be written as JSON.", e);
        }
    }

    /** Whether text, bytes or a stream holds nothing but white space. */
    public static boolean isBlank(Object value) {
        return startOf(value).isEmpty();
    }

    /** Whether text, bytes or a stream starts as an object or an array does. */
    static boolean isStructured(Object value) {
        String start = startOf(value);
        return start.startsWith("{")
                || (start.startsWith("[") && START.matcher(start).lookingAt());
    }

    /** The first characters that are not blank, of which one is enough unless it is a bracket. */
    private static String startOf(Object value) {
        if (value instanceof CharSequence text) {
            int[] next = {0};
            return startOf(() -> next[0] < text.length() ? text.charAt(next[0]++) : -1);
        }
        return Bytes.read(value, in -> startOf(in::read));
    }

    private static <E extends Exception> String startOf(Units<E> units) throws E {
        StringBuilder start = new StringBuilder();
        for (int unit = units.next(); unit >= 0 && start.length() < START_LENGTH; unit = units.next()) {
            if (BLANK.indexOf(unit) < 0 && start.append((char) unit).charAt(0) != '[') {
                break;
            }
        }
        return start.toString();
    }

    private static @Nullable Object parseAll(Object textOrStream) {
        try (JsonParser parser = textOrStream instanceof InputStream in
                ? MAPPER.createParser(in)
                : MAPPER.createParser((String) textOrStream)) {
            return read(parser);
        } catch (CharConversionException e) {
            throw new CollectException("The JSON is broken: its bytes are not UTF-8, UTF-16 or UTF-32.");
        } catch (IOException e) {
            throw Bytes.unreadable(e);
        }
    }

    /** Jackson's exceptions quote the content, so none is kept as a cause. */
    private static @Nullable Object read(JsonParser parser) throws IOException {
        boolean ended = false;
        try {
            Object value = READER.readValue(parser);
            ended = true;
            if (parser.nextToken() == null) {
                return value;
            }
            throw broken("more follows its end", parser.currentTokenLocation());
        } catch (StreamConstraintsException | NumberFormatException e) {
            if (parser.currentTokenCount() > MAX_TOKENS) {
                throw new CollectException(
                        "The JSON has more than " + MAX_TOKENS
                                + " names, values and brackets, which would take a third of the heap. Split it before it is collected, or raise -Xmx.");
            }
            throw new CollectException("The JSON passes a limit (" + Values.MAX_DEPTH + " levels of nesting, "
                    + MAX_DIGITS + " digits in a number)" + at(parser.currentLocation()));
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
            throw broken(ended ? "more follows its end" : cause(e.getOriginalMessage()), place);
        }
    }

    private static String cause(String message) {
        if (message.startsWith("Unexpected end-of-input") || message.startsWith("No content")) {
            return "it ends too early";
        }
        return message.startsWith("Invalid UTF-8") ? "its bytes are not UTF-8" : "an unexpected character";
    }

    private static CollectException broken(String cause, JsonLocation place) {
        return new CollectException("The JSON is broken: " + cause + at(place));
    }

    private static String at(JsonLocation place) {
        return " at line " + place.getLineNr() + ", column " + place.getColumnNr() + ".";
    }
}
