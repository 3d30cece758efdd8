package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.FileCommit;
import java.io.File;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.spi.Synchronization;
import org.jspecify.annotations.Nullable;

/**
 * The {@code doneFileName} that a held file came with. It stays until the commit, so that the file is read again after a
 * crash, but says nothing of what has been written since. With {@code doneFileName=ready}:
 *
 * <pre>{@code
 * a, ready      a is read, and held
 * half of b     ready is spent, so the consumer does not poll
 * b, ready      ready is new: b is read, and the commit of a leaves ready to that of b
 * }</pre>
 *
 * @param shared whether it stands for a whole poll
 */
record DoneFile(File file, List<Object> version, boolean shared) {

    /** Null unless this commit is to delete one. */
    static @Nullable DoneFile of(Synchronization completion, Exchange exchange) {
        FileCommit commit = new FileCommit(completion);
        File file = commit.doneFile(exchange);
        return file == null ? null : new DoneFile(file, HeldFile.versionOf(file), commit.sharesDoneFile());
    }

    /** Whether it has not been written again. Of a remote one that is not known, so it stays spent. */
    boolean isSpent() {
        return HeldFile.versionOf(file).equals(version);
    }
}
