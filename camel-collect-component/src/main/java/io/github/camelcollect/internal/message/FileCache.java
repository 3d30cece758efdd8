package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.holding.RefCount;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.apache.camel.util.IOHelper;
import org.jspecify.annotations.Nullable;

/**
 * A stream cache over a spool file of ours, which a {@link RefCount} keeps in place. Camel's own
 * class deletes its file when it is done, and spools only where the application has turned that on.
 */
final class FileCache extends InputStream implements StreamCache {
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
