package io.github.camelcollect.internal.codec;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the numbers and texts that {@link Input} reads. */
public final class Output {
    private ByteBuffer buffer = ByteBuffer.allocate(256);

    /** Seven bits to a byte with the sign in the lowest, so that small numbers are short. */
    public Output number(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            buffer.put((byte) (rest | 0x80));
        }
        buffer.put((byte) rest);
        return this;
    }

    public Output flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public Output id(UUID id) {
        return number(id.getMostSignificantBits()).number(id.getLeastSignificantBits());
    }

    public Output bytes(byte[] bytes) {
        number(bytes.length).reserve(bytes.length).put(bytes);
        return this;
    }

    /** UTF-8 after its length, or after a negative length the chars themselves, where UTF-8 would change them. */
    public Output text(String text) {
        if (!hasLoneSurrogate(text)) {
            return bytes(text.getBytes(StandardCharsets.UTF_8));
        }
        number(-text.length());
        text.chars().forEach(this::number);
        return this;
    }

    public Output optionalText(@Nullable String text) {
        return text == null ? flag(false) : flag(true).text(text);
    }

    public int size() {
        return buffer.position();
    }

    /** Takes back what was written after the first {@code size} bytes. */
    public void truncate(int size) {
        buffer.position(size);
    }

    public Output texts(Map<String, String> texts) {
        number(texts.size());
        texts.forEach((name, value) -> text(name).text(value));
        return this;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(buffer.array(), size());
    }

    private ByteBuffer reserve(int bytes) {
        if (buffer.remaining() < bytes) {
            int capacity = Math.max(Math.addExact(size(), bytes) + 256, 2 * buffer.capacity());
            buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
        }
        return buffer;
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                return true;
            }
        }
        return false;
    }
}
