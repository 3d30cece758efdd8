package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values as one byte array: bytes as they are, text in UTF-8, and lists of byte values. */
public record BytesShape(Joiner joiner, Converter converter) implements Shape {
    /** Converts what is neither bytes nor text while its exchange is still there. */
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        Object admitted = value;
        if (!Values.isText(value)) {
            boolean opaque = Values.isOpaque(Values.nested(value));
            byte[] bytes = opaque || Values.isBean(value) ? converter.convert(byte[].class, value) : null;
            admitted = bytes != null ? bytes : opaque ? Values.text(value, converter) : value;
            binaryOf(admitted);
        }
        joiner.checkFillsItsPlace(admitted);
        return admitted;
    }

    @Override
    public Object combine(Input input) {
        List<byte[]> runs = new ArrayList<>();
        long[] size = {0};
        Appender appender = new Appender(run -> {
            size[0] += run.length;
            runs.add(run);
            Joiner.checkLength(size[0], "bytes");
        });
        input.items().forEach(item -> appender.add(item, Journal.NONE).run());
        return appender.finish(() -> {
            ByteBuffer joined = ByteBuffer.allocate((int) size[0]);
            runs.forEach(joined::put);
            return joined.array();
        });
    }

    @Override
    public Accumulator accumulate(Consumer<byte[]> output) {
        return new Appender(output);
    }

    /** The value as bytes or a stream; null for null. */
    private @Nullable Object binaryOf(@Nullable Object raw) {
        Object value = Values.printable(raw, converter);
        Object binary = value instanceof InputStream ? value : bytesOf(value);
        if (binary == null && value != null) {
            throw new CollectException("combine=bytes needs bytes, text or a list of byte values, and this is "
                    + Values.typeOf(raw) + ". Marshal it before the send, or use combine=string.");
        }
        return binary;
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

    private final class Appender implements Accumulator {
        private final Consumer<byte[]> output;
        private boolean started;
        private boolean atStartOfItem;

        Appender(Consumer<byte[]> output) {
            this.output = output;
        }

        @Override
        public Runnable add(Entry item, Journal journal) {
            Object binary = binaryOf(item.value());
            return binary == null ? () -> {} : () -> append(binary);
        }

        void append(Object binary) {
            output.accept(started ? joiner.bytes() : joiner.prefix());
            started = true;
            atStartOfItem = true;
            Bytes.forEachChunk(binary, chunk -> {
                output.accept(atStartOfItem ? joiner.opening(chunk) : chunk);
                atStartOfItem = false;
            });
        }

        @Override
        public Object finish(Supplier<Object> written) {
            if (!started) {
                output.accept(joiner.prefix());
            }
            output.accept(joiner.suffix());
            return written.get();
        }
    }
}
