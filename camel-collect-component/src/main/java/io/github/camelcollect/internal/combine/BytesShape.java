package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values as one byte array: bytes as they are, text in UTF-8, and lists of byte values. */
public record BytesShape(Joiner joiner, Converter converter) implements Shape {
    /** The longest array that every JVM can make. */
    private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    /** Converts what is neither bytes nor text while its exchange is still there. */
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        if (value == null || value instanceof byte[] || value instanceof String) {
            return value;
        }
        boolean opaque = Values.isOpaque(Values.nested(value));
        byte[] bytes = opaque || Values.isBean(value) ? converter.convert(byte[].class, value) : null;
        return bytes != null ? bytes : opaque ? Values.text(value, converter) : value;
    }

    @Override
    public Object combine(Input input) {
        List<byte[]> runs = new ArrayList<>();
        long size = 0;
        for (Entry item : input.items()) {
            byte[] bytes = bytesOf(Values.printable(item.value(), converter));
            if (bytes == null) {
                if (item.value() != null) {
                    input.leaveOut(item, "bytes", "bytes, text or a list of byte values");
                }
                continue;
            }
            if (!runs.isEmpty()) {
                runs.add(joiner.bytes());
                size += joinerBytes();
            }
            runs.add(bytes);
            size += bytes.length;
            if (size > MAX_BYTES) {
                throw new CombineException(
                        "combine=bytes passes 2 GB at " + item.describe() + ". Set maxBytes or a smaller count.");
            }
        }
        ByteBuffer joined = ByteBuffer.allocate((int) size);
        runs.forEach(joined::put);
        return joined.array();
    }

    private static byte @Nullable [] bytesOf(@Nullable Object value) {
        if (value instanceof CharSequence || value instanceof Character) {
            return value.toString().getBytes(StandardCharsets.UTF_8);
        }
        if (!(value instanceof List<?> list)) {
            return Bytes.of(value);
        }
        byte[] bytes = new byte[list.size()];
        int next = 0;
        for (Object item : list) {
            if (!(item instanceof Number number) || !isByte(number.doubleValue())) {
                return null;
            }
            bytes[next++] = (byte) number.intValue();
        }
        return bytes;
    }

    private static boolean isByte(double number) {
        return number >= Byte.MIN_VALUE && number <= 255 && number == Math.rint(number);
    }

    @Override
    public int joinerBytes() {
        return joiner.bytes().length;
    }
}
