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
import java.util.Objects;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** JSON as text or bytes, read within limits and with every digit kept. No error quotes what was read. */
public final class Json {
    static final int MAX_BYTES = 128 << 20;
    private static final int MAX_DIGITS = 1000;

    static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Values.MAX_DEPTH)
                            .maxNumberLength(MAX_DIGITS)
                            .maxStringLength(MAX_BYTES)
                            .maxNameLength(MAX_BYTES)
                            .build())
                    .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                    .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .addModule(new JavaTimeModule())
            .build();
    private static final ObjectReader READER = MAPPER.readerFor(Object.class);

    private interface Source {
        JsonParser open() throws IOException;
    }

    private Json() {}

    /** Reads any JSON value, a scalar too. */
    public static @Nullable Object parse(String text) {
        return parse(text.length(), () -> MAPPER.createParser(Bytes.withoutMark(text)));
    }

    public static String write(@Nullable Object value) {
        try {
            return MAPPER.writeValueAsString(Plain.copy(value));
        } catch (JsonProcessingException e) {
            throw new CollectException("The value cannot be written as JSON.", e);
        }
    }

    /** The object or array that text, bytes or a stream holds, or else the value itself. */
    static @Nullable Object parseIfStructured(Object value) {
        if (value instanceof CharSequence text) {
            return JsonStart.isIn(text) ? parse(text.toString()) : value;
        }
        if (value instanceof InputStream stream) {
            if (!Bytes.reread(stream, in -> JsonStart.isIn(bytesOf(in)))) {
                return value;
            }
            long size = Bytes.size(stream);
            return Bytes.reread(stream, in -> Objects.requireNonNull(parse(size, () -> MAPPER.createParser(in))));
        }
        byte[] bytes = Bytes.of(value);
        return bytes != null && JsonStart.isIn(bytes) ? parse(bytes.length, () -> MAPPER.createParser(bytes)) : value;
    }

    private static IntSupplier bytesOf(InputStream in) {
        return () -> {
            try {
                return in.read();
            } catch (IOException e) {
                throw Bytes.unreadable(e);
            }
        };
    }

    private static @Nullable Object parse(long size, Source source) {
        if (size > MAX_BYTES) {
            throw new CollectException("The JSON is " + size + " bytes long, and the limit is " + (MAX_BYTES >> 20)
                    + " MB. Split it before it is collected.");
        }
        try (JsonParser parser = source.open()) {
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
