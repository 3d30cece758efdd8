package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.FileCommit;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.message.HeapSize;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.WrappedFile;
import org.apache.camel.spi.BeanIntrospection;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.PluginHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A consumed file whose commit waits for the collectors. */
final class HeldFile extends HeldCompletions {
    private static final Logger LOG = LoggerFactory.getLogger(HeldFile.class);

    /** The completion, with the consumer's own record of the file. */
    private static final int OWN_BYTES = 1500;

    private final String path;
    private final Map<String, HeldFile> heldByPath;
    private final Executor commits;
    private final WrappedFile<?> file;
    private final CamelContext context;
    private final @Nullable DoneFile done;

    /** The size and time of the file when its exchange ended. */
    private volatile @Nullable List<Object> version;

    /** @param commits runs a commit when the consumer's connection is free */
    HeldFile(
            String path,
            WrappedFile<?> file,
            @Nullable DoneFile done,
            Map<String, HeldFile> heldByPath,
            Executor commits,
            CamelContext context) {
        this.path = path;
        this.file = file;
        this.done = done;
        this.heldByPath = heldByPath;
        this.commits = commits;
        this.context = context;
    }

    /**
     * Camel reads a file with a charset or from an offset through a converter, so its bytes are not the body. One that
     * {@code preMove} has moved would be overwritten by the next of its name.
     */
    @Override
    public boolean keepsInPlace(File body) {
        BeanIntrospection beans = PluginHelper.getBeanIntrospection(context);
        return body.equals(file.getFile())
                && beans.getOrElseProperty(file, "charset", null, false) == null
                && Objects.equals(beans.getOrElseProperty(file, "lastOffsetValue", 0L, false), 0L);
    }

    @Override
    synchronized void keep(Exchange exchange) {
        super.keep(exchange);
        if (version == null) {
            version = versionOf(file);
            heldByPath.put(path, this);
        }
    }

    /** A remote file's content is in memory for as long as its completion is. */
    @Override
    long bytesBesideExchange() {
        return OWN_BYTES + (file.getBody() instanceof byte[] content ? HeapSize.of(content) : 0);
    }

    /**
     * The consumer has picked the file up again, as it forgets what is in progress when it restarts or has very many.
     * From now on it is that reading which must be committed. False if this is another file of the same name.
     */
    synchronized boolean takeOver(WrappedFile<?> again, List<Synchronization> commit, Exchange exchange) {
        if (!heldByPath.remove(path, this)) {
            return false;
        }
        List<Synchronization> own = takeCompletions();
        own.removeIf(Completions::isFileCommit);
        boolean same = versionOf(again).equals(version);
        if (same) {
            own.addAll(0, commit);
            exchange.getProperties().forEach(endedExchange()::setProperty);
            heldByPath.put(path, this);
        }
        hold(own, exchange);
        return same;
    }

    /** Whether a poll now would take files that are still being written. */
    boolean holdsUpPolls() {
        return done != null && done.shared() && done.isSpent();
    }

    /** The commit of a file that was written again under its name would delete or move content that nobody has read. */
    synchronized void letGoIfReplaced() {
        if (version != null
                && file.getFile() instanceof File local
                && !versionOf(local).equals(version)
                && local.exists()
                && heldByPath.remove(path, this)) {
            List<Synchronization> own = takeCompletions();
            try {
                letGo(local.toPath(), own);
            } catch (IOException | RuntimeException e) {
                LOG.warn(
                        "The file {} was replaced while a collector held it, and cannot be unlocked",
                        LogText.printable(path),
                        e);
            }
            hold(own, endedExchange());
        }
    }

    /** Frees the name for the new file. The commit, which is the first of {@code own}, stays only if the old file does. */
    private void letGo(Path replaced, List<Synchronization> own) throws IOException {
        if (done != null && done.isSpent()) {
            Files.deleteIfExists(done.file().toPath());
        }
        Path held = Path.of(path);
        if (Files.exists(held) && !Files.isSameFile(held, replaced)) {
            // The next preMove would overwrite it.
            Path aside = Files.move(held, Path.of(path + "." + endedExchange().getExchangeId()));
            new FileCommit(own.get(0)).follow(aside.toFile());
        } else {
            new FileCommit(own.remove(0)).abort(endedExchange());
        }
    }

    @Override
    protected void finish(@Nullable Exception rollBackFor) {
        commits.execute(() -> {
            synchronized (this) {
                letGoIfReplaced();
                if (done != null && !done.isSpent()) {
                    FileCommit.spareDoneFile(endedExchange());
                }
                super.finish(rollBackFor);
                heldByPath.remove(path, this);
            }
        });
    }

    private static List<Object> versionOf(WrappedFile<?> file) {
        return file.getFile() instanceof File local ? versionOf(local) : List.of(file.getFileLength());
    }

    static List<Object> versionOf(File local) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(local.toPath(), BasicFileAttributes.class);
            return List.of(attributes.size(), attributes.lastModifiedTime(), String.valueOf(attributes.fileKey()));
        } catch (IOException gone) {
            return List.of();
        }
    }
}
