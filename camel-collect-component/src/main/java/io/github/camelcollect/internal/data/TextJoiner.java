package io.github.camelcollect.internal.data;

import io.github.camelcollect.CollectException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Builds text from texts and chunks of bytes. A chunk may be a whole file with an encoding of its own, or a piece of a
 * stream that ends inside a character, as in {@code caf C3} and {@code A9}. So each chunk chooses its charset, unless
 * the one before it left bytes over: then the two are read as one. Bytes that fit no charset are an error.
 */
public final class TextJoiner {
    private static final ByteBuffer NONE = ByteBuffer.allocate(0);

    private final Consumer<String> output;
    private CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private ByteBuffer leftOver = NONE;

    /** @param output takes the text piece by piece */
    public TextJoiner(Consumer<String> output) {
        this.output = output;
    }

    public void add(String more) {
        endCharacter();
        output.accept(Bytes.withoutMark(more));
    }

    /** Adds bytes, which are in the {@code declared} charset unless they are UTF-8 or start with a byte-order mark. */
    public void add(byte[] chunk, Charset declared) {
        ByteBuffer bytes = ByteBuffer.wrap(chunk);
        if (leftOver.hasRemaining()) {
            bytes = ByteBuffer.allocate(leftOver.remaining() + chunk.length)
                    .put(leftOver)
                    .put(chunk)
                    .flip();
        } else {
            choose(chunk, declared);
        }
        CharBuffer chars = CharBuffer.allocate(bytes.remaining());
        if (decoder.decode(bytes, chars, false).isError()) {
            throw undecodable();
        }
        output.accept(Bytes.withoutMark(chars.flip().toString()));
        leftOver = bytes;
    }

    /** Whether a chunk can be read only after those before it: it starts inside a character, or has the zeros of UTF-16. */
    public static boolean mayContinue(byte[] chunk) {
        return (chunk.length > 0 && (chunk[0] & 0xC0) == 0x80)
                || IntStream.range(0, chunk.length).anyMatch(i -> chunk[i] == 0);
    }

    private void choose(byte[] chunk, Charset declared) {
        boolean marked = Bytes.hasUtf16Mark(chunk);
        Charset charset = marked
                ? StandardCharsets.UTF_16
                : declared.equals(StandardCharsets.UTF_8) || Bytes.isUtf8(chunk) ? StandardCharsets.UTF_8 : declared;
        // Only the first chunk of a UTF-16 stream has the mark that tells its byte order.
        boolean sameStream = declared.equals(StandardCharsets.UTF_8)
                && decoder.charset().equals(StandardCharsets.UTF_16)
                && !Bytes.isUtf8(chunk);
        if (marked || !(sameStream || charset.equals(decoder.charset()))) {
            decoder = charset.newDecoder();
        }
    }

    /** No more bytes will come for a character that is under way. */
    public void endCharacter() {
        if (leftOver.hasRemaining()) {
            throw undecodable();
        }
        leftOver = NONE;
    }

    private CollectException undecodable() {
        return new CollectException("the bytes are not text in " + decoder.charset()
                + ". Declare their charset before the send, in the header or exchange property CamelCharsetName (such as"
                + " windows-1252) or the option charset of file:, or use combine=bytes.");
    }
}
