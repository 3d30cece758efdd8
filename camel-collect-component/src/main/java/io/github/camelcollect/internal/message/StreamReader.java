package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.NoTypeConversionAvailableException;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.apache.camel.converter.stream.InputStreamCache;
import org.apache.camel.converter.stream.ReaderCache;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/**
 * Makes the streams and files of one message outlive its exchange. What fits in memory becomes bytes or text. What does
 * not goes to a {@link Spool} until the clean-up runs. Even a file that is held back is copied, as someone may write over it.
 */
final class StreamReader {
    /** The most that one stream may take of the heap where Camel does not spool. */
    private static final long MAX_IN_MEMORY = MemoryBudget.DEFAULT_LIMIT / 8;

    private final Exchange sender;

    /** Whether the source of the message is held back. */
    private final boolean held;

    /** Camel deletes a spool file when the last exchange that uses it is done. This one is done when we say so. */
    private final Exchange owner;

    private boolean holdsSpool;

    interface Writing {
        void to(OutputStream out) throws IOException;
    }

    StreamReader(Exchange sender, @Nullable Acknowledgement source) {
        this.held = source != null;
        this.sender = sender;
        this.owner = new DefaultExchange(sender.getContext());
    }

    /** The content of a stream, reader or file: bytes, text, or a spooled {@link StreamCache}. */
    Object read(Object value) {
        try {
            if (value instanceof Reader reader) {
                return textOf(reader);
            }
            if (value instanceof StreamCache cache) {
                return contentOf(cache);
            }
            // Very many files may be held at once, and they count against no limit while they are on disk.
            long maxInMemory = held && value instanceof WrappedFile<?> consumed && consumed.getFile() instanceof File
                    ? sender.getContext().getStreamCachingStrategy().getSpoolThreshold()
                    : MAX_IN_MEMORY;
            try (InputStream in =
                    sender.getContext().getTypeConverter().mandatoryConvertTo(InputStream.class, sender, value)) {
                return capture(in::transferTo, maxInMemory);
            }
        } catch (IOException | NoTypeConversionAvailableException e) {
            throw unreadable(value, e);
        }
    }

    /** What is written, as bytes or a spooled {@link StreamCache}. */
    Object capture(Writing writing) throws IOException {
        return capture(writing, MAX_IN_MEMORY);
    }

    private Object capture(Writing writing, long maxInMemory) throws IOException {
        Spool spool = new Spool(owner, maxInMemory);
        try {
            writing.to(spool);
            return contentOf(spool.content());
        } catch (IOException e) {
            Spool.release(owner);
            throw e;
        }
    }

    /** A stream for the sender to go on with, in place of the one that {@link #read} used up to get this content. */
    Object reopen(Object content) {
        try {
            if (content instanceof StreamCache spooled) {
                return spooled.copy(sender);
            }
            return content instanceof byte[] bytes ? new InputStreamCache(bytes) : new ReaderCache(content.toString());
        } catch (IOException e) {
            throw unreadable(content, e);
        }
    }

    /** Finds the spooled streams inside a value that is not copied, such as the set of an earlier collector. */
    static void forEachSpooled(Object value, Consumer<StreamCache> action) {
        forEachSpooled(value, action, Collections.newSetFromMap(new IdentityHashMap<>()), 0);
    }

    private static void forEachSpooled(
            @Nullable Object value, Consumer<StreamCache> action, Set<Object> seen, int depth) {
        if (value instanceof StreamCache cache && !cache.inMemory()) {
            action.accept(cache);
            return;
        }
        Collection<?> inside = value instanceof EarlierSet set
                ? set.contents().entries().stream().map(Entry::value).toList()
                : Values.contentsOf(value);
        if (inside != null && depth < Values.MAX_DEPTH && seen.add(value)) {
            inside.forEach(item -> forEachSpooled(item, action, seen, depth + 1));
        }
    }

    /** Hands over the files on disk that the content so far keeps alive; null if there are none. */
    @Nullable
    RefCount takeFiles() {
        // A reference to this reader would keep the sender's exchange alive.
        Exchange spools = owner;
        RefCount files = holdsSpool ? new RefCount(() -> Spool.release(spools)) : null;
        holdsSpool = false;
        return files;
    }

    private Object contentOf(StreamCache cache) throws IOException {
        if (!cache.inMemory()) {
            holdsSpool = true;
            return cache.copy(owner);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) Math.max(0, cache.length()));
        cache.reset();
        cache.writeTo(bytes);
        cache.reset();
        return bytes.toByteArray();
    }

    private static String textOf(Reader reader) throws IOException {
        StringWriter text = new StringWriter();
        reader.transferTo(text);
        if (reader instanceof StreamCache cache) {
            cache.reset();
        } else {
            reader.close();
        }
        return text.toString();
    }

    private static CollectException unreadable(Object value, Exception cause) {
        return new CollectException(
                "its " + (value instanceof WrappedFile ? "file" : "stream") + " cannot be read (" + cause.getMessage()
                        + "). If an earlier step used it up, turn on stream caching.",
                cause);
    }

    /** A file that is gone with its exchange: a {@link File} to Camel's converters, and a consumed file to a collector. */
    static final class ShortLivedFile extends File implements WrappedFile<File> {
        private static final long serialVersionUID = 1L;

        ShortLivedFile(File file) {
            super(file.getPath());
        }

        @Override
        public File getFile() {
            return new File(getPath());
        }

        @Override
        public Object getBody() {
            return getFile();
        }

        @Override
        public long getFileLength() {
            return length();
        }
    }
}
