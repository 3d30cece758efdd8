package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.holding.RefCount;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.apache.camel.converter.stream.CachedOutputStream;
import org.apache.camel.converter.stream.InputStreamCache;
import org.apache.camel.spi.StreamCachingStrategy;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.camel.util.FileUtil;
import org.apache.camel.util.IOHelper;
import org.jspecify.annotations.Nullable;

/**
 * Bytes of any length, which last until their owner is done. Camel's stream caching holds them if it may spool. If not,
 * they go to a temporary file once they pass a size.
 */
public final class Spool extends OutputStream {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Exchange owner;
    private final long maxInMemory;
    private final @Nullable CachedOutputStream camels;
    private ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private @Nullable Path file;
    private @Nullable RefCount keepsFile;

    public Spool(Exchange owner, long maxInMemory) {
        this.owner = owner;
        this.maxInMemory = maxInMemory;
        StreamCachingStrategy caching = owner.getContext().getStreamCachingStrategy();
        camels = caching.isEnabled() && caching.isSpoolEnabled() ? new CachedOutputStream(owner) : null;
    }

    /** Deletes what the spools of this owner have on disk, unless another exchange has a copy of it. */
    static void release(Exchange owner) {
        synchronized (owner) {
            UnitOfWorkHelper.doneSynchronizations(
                    owner, owner.getExchangeExtension().handoverCompletions());
        }
    }

    public void release() {
        release(owner);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (camels != null) {
            camels.write(bytes, offset, length);
            return;
        }
        buffer.write(bytes, offset, length);
        if (buffer.size() > (file == null ? maxInMemory : BUFFER_BYTES)) {
            appendToFile();
        }
    }

    public long bytesInMemory() {
        return camels != null && camels.getCurrentStream() instanceof ByteArrayOutputStream held
                ? held.size()
                : buffer.size();
    }

    /** What was written. Nothing may be written after this. */
    public StreamCache content() throws IOException {
        if (camels != null) {
            return camels.newStreamCache();
        }
        if (file == null) {
            return new InputStreamCache(buffer.toByteArray());
        }
        appendToFile();
        return new FileCache(file, Objects.requireNonNull(keepsFile)).copy(owner);
    }

    /** The file is not kept open, as there may be one for each of very many sets. */
    private void appendToFile() throws IOException {
        if (file == null) {
            Path created = Files.createTempFile("camel-collect", ".tmp");
            file = created;
            keepsFile = new RefCount(() -> FileUtil.deleteFile(created.toFile()));
            Exchanges.runAfter(owner, keepsFile::release);
        }
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
            buffer.writeTo(out);
        }
        buffer = new ByteArrayOutputStream();
    }

    /**
     * A stream cache over a spool file of ours, which a {@link RefCount} keeps in place. Camel's own
     * class deletes its file when it is done, and spools only where the application has turned that on.
     */
    private static final class FileCache extends InputStream implements StreamCache {
        private final Path file;
        private final RefCount keepsFile;
        private final long length;
        private @Nullable InputStream in;

        FileCache(Path file, RefCount keepsFile) throws IOException {
            this.file = file;
            this.keepsFile = keepsFile;
            this.length = Files.size(file);
        }

        /** A stream of its own, for which the file stays until the exchange is done. */
        @Override
        public FileCache copy(Exchange exchange) throws IOException {
            if (!keepsFile.retain()) {
                throw new IOException("the file " + file + " is no longer held");
            }
            FileCache copy = new FileCache(file, keepsFile);
            Exchanges.runAfter(exchange, () -> {
                copy.reset();
                keepsFile.release();
            });
            return copy;
        }

        @Override
        public int read() throws IOException {
            return endIf(open().read());
        }

        @Override
        public int read(byte[] buffer, int offset, int most) throws IOException {
            return endIf(open().read(buffer, offset, most));
        }

        @Override
        public int available() throws IOException {
            return open().available();
        }

        @Override
        public void writeTo(OutputStream out) throws IOException {
            transferTo(out);
        }

        @Override
        public synchronized void reset() {
            close();
            in = null;
        }

        @Override
        public synchronized void close() {
            IOHelper.close(in);
        }

        @Override
        public boolean inMemory() {
            return false;
        }

        @Override
        public long length() {
            return length;
        }

        @Override
        public long position() {
            return -1;
        }

        private synchronized InputStream open() throws IOException {
            if (in == null) {
                in = new BufferedInputStream(Files.newInputStream(file));
            }
            return in;
        }

        /** A batch may have more files than the process may have open, so each is closed at its end. */
        private synchronized int endIf(int read) {
            if (read < 0) {
                close();
                in = InputStream.nullInputStream();
            }
            return read;
        }
    }
}
