package io.github.camelcollect.internal.codec;

import io.github.camelcollect.CollectException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Output} wrote. */
public final class Input {
    private final ByteBuffer buffer;

    private long extraHeap;

    public Input(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes);
    }

    public long number() {
        long folded = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = buffer.get();
            folded |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (folded >>> 1) ^ -(folded & 1);
            }
        }
    }

    public int integer() {
        return Math.toIntExact(number());
    }

    /** How many things follow. Each takes a byte at least, so a damaged row cannot ask for much memory. */
    public int count() {
        return checked(integer());
    }

    public Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        for (int left = count(); left > 0; left--) {
            texts.put(text(), text());
        }
        return texts;
    }

    public boolean hasMore() {
        return buffer.hasRemaining();
    }

    /** Roughly how much more of the heap the values that have been read take than their bytes did. */
    public long extraHeap() {
        return extraHeap;
    }

    void countHeap(long bytes) {
        extraHeap += bytes;
    }

    public boolean flag() {
        return number() != 0;
    }

    public UUID id() {
        return new UUID(number(), number());
    }

    public byte[] bytes() {
        byte[] bytes = new byte[count()];
        buffer.get(bytes);
        return bytes;
    }

    public void skip(int length) {
        buffer.position(buffer.position() + length);
    }

    public String text() {
        int length = integer();
        if (length >= 0) {
            int start = buffer.position();
            skip(checked(length));
            return new String(buffer.array(), start, length, StandardCharsets.UTF_8);
        }
        char[] chars = new char[checked(-length)];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) number();
        }
        return new String(chars);
    }

    @Nullable
    public String optionalText() {
        return flag() ? text() : null;
    }

    private int checked(int count) {
        if (count < 0 || count > buffer.remaining()) {
            throw new CollectException("the stored row is damaged");
        }
        return count;
    }
}
