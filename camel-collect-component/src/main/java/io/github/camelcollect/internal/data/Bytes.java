package io.github.camelcollect.internal.data;

import io.github.camelcollect.CollectException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Byte arrays, buffers and streams. Reading one leaves it as it was. */
public final class Bytes {
    static final char UNDECODABLE = 0xFFFD;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    public interface Reading<T> {
        T from(InputStream in) throws IOException;
    }

    private Bytes() {}

    public static boolean isBinary(@Nullable Object value) {
        return value instanceof byte[] || value instanceof ByteBuffer || value instanceof InputStream;
    }

    /** The content of a byte array, buffer or stream; null for any other value. */
    public static byte @Nullable [] of(@Nullable Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(buffer.position(), bytes);
            return bytes;
        }
        if (value instanceof InputStream stream) {
            return read(stream, InputStream::readAllBytes);
        }
        return value instanceof byte[] bytes ? bytes : null;
    }

    /** Gives the content of a byte array, buffer or stream. A stream comes in pieces, as it may not fit in memory. */
    public static void forEachChunk(Object binary, Consumer<byte[]> action) {
        if (!(binary instanceof InputStream)) {
            action.accept(Objects.requireNonNull(of(binary)));
            return;
        }
        read(binary, in -> {
            for (byte[] chunk = in.readNBytes(CHUNK_BYTES); chunk.length > 0; chunk = in.readNBytes(CHUNK_BYTES)) {
                action.accept(chunk);
            }
            return in;
        });
    }

    /** Reads UTF-8, or UTF-16 where a byte-order mark says so. The mark is no part of the text. */
    public static String decode(byte[] bytes) {
        return withoutMark(new String(bytes, hasUtf16Mark(bytes) ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8));
    }

    static boolean hasUtf16Mark(byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ((bytes[0] & 0xFF) << 8) | (bytes[1] & 0xFF);
        return mark == 0xFEFF || mark == 0xFFFE;
    }

    /** Whether the bytes are text in UTF-8. Zeros are valid there too, but are a sign of a wider charset. */
    public static boolean isUtf8(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8).chars().noneMatch(c -> c == UNDECODABLE || c == 0);
    }

    /**
     * Binary data that is not UTF-8 as text in the charset that its message declares, and any other value unchanged.
     * UTF-8 comes first because Camel leaves the declaration on a file that it has transcoded, and on JSON that it wrote.
     */
    public static @Nullable Object decodeLegacy(@Nullable Object value, Charset declared) {
        byte[] bytes = declared.equals(StandardCharsets.UTF_8) ? null : of(value);
        boolean legacy = bytes != null && !hasUtf16Mark(bytes) && !isUtf8(bytes);
        return legacy ? new String(bytes, declared) : value;
    }

    /** Binary data that is plain text, as most files are, as that text; and any other value unchanged. */
    public static @Nullable Object asTextIfPlain(@Nullable Object value) {
        byte[] bytes = of(value);
        String text = bytes == null ? "" : decode(bytes);
        boolean plain =
                text.chars().allMatch(c -> c != UNDECODABLE && (c >= ' ' || c == '\t' || c == '\n' || c == '\r'));
        return bytes != null && plain ? text : value;
    }

    public static String withoutMark(String text) {
        return !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text;
    }

    /** The size of bytes, or of text in UTF-8; -1 for any other value. */
    public static long size(@Nullable Object value) {
        if (value instanceof CharSequence text) {
            return utf8Size(text);
        }
        if (value instanceof ByteBuffer buffer) {
            return buffer.remaining();
        }
        if (value instanceof InputStream stream) {
            return read(stream, in -> in.transferTo(OutputStream.nullOutputStream()));
        }
        return value instanceof byte[] bytes ? bytes.length : -1;
    }

    /** Stands for the content of bytes or a stream in a comparison. */
    public static ByteBuffer digest(Object binary) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            forEachChunk(binary, digest::update);
            return ByteBuffer.wrap(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new LinkageError("Every JVM has SHA-256", e);
        }
    }

    private static long utf8Size(CharSequence text) {
        long size = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                size += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
            }
        }
        return size;
    }

    /** Reads a byte array, buffer or stream from its start. A stream is rewound, and its owner closes it. */
    public static <T> T read(Object binary, Reading<T> reading) {
        InputStream stream = binary instanceof InputStream given
                ? given
                : new ByteArrayInputStream(Objects.requireNonNull(of(binary)));
        try {
            stream.reset();
            try {
                return reading.from(stream);
            } finally {
                stream.reset();
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    static CollectException unreadable(IOException cause) {
        return new CollectException("The stream cannot be read from its start: " + cause.getMessage(), cause);
    }
}
