package io.github.camelcollect.internal.message;

import java.io.File;
import org.apache.camel.WrappedFile;

/** A file that is gone with its exchange: a {@link File} to Camel's converters, and a consumed file to a collector. */
final class ShortLivedFile extends File implements WrappedFile<File> {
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
