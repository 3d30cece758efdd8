package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Reflection;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileDefaultBinding;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileOnCompletion;
import org.apache.camel.component.file.GenericFileOperationFailedException;
import org.apache.camel.component.file.GenericFileOperations;
import org.apache.camel.component.file.GenericFileProcessStrategy;
import org.apache.camel.component.file.strategy.GenericFileNoOpProcessStrategy;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.util.FileUtil;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** Camel's on-completion for a consumed file, local or remote, which can also tell whether the file has been replaced, and leave it. */
final class ConsumedFile extends GenericFileOnCompletion<Object> {
    final GenericFile<Object> file;
    final FileVersion version;

    /** The path under which the consumer found the file, before any {@code preMove}. */
    final String name;

    final @Nullable String doneFile;

    private final GenericFileEndpoint<Object> endpoint;
    private final GenericFileOperations<Object> operations;
    private final GenericFileProcessStrategy<Object> strategy;
    private final List<Object> doneFileAttributes;
    /** Whether the file has been left to be read again. */
    boolean left;

    private boolean troubled;

    /** Takes the place of Camel's own. */
    ConsumedFile(Synchronization camels) {
        super(
                Reflection.field(camels, "endpoint"),
                Reflection.field(camels, "operations"),
                Reflection.field(camels, "processStrategy"),
                Reflection.field(camels, "file"),
                Reflection.field(camels, "absoluteFileName"));
        endpoint = Reflection.field(camels, "endpoint");
        operations = Reflection.field(camels, "operations");
        strategy = Reflection.field(camels, "processStrategy");
        file = Reflection.field(camels, "file");
        name = Reflection.field(camels, "absoluteFileName");
        version = FileVersion.of(file);
        doneFile = endpoint.getDoneFileName() == null || endpoint.isNoop()
                ? null
                : (String) Reflection.call(endpoint, "createDoneFileName", name);
        doneFileAttributes = doneFile == null ? List.of() : FileVersion.attributesOf(new File(doneFile));
    }

    /** @param inPlaceOfContent what tells this version from another if its content is unknown */
    ReplayLog.Position position(Object inPlaceOfContent) {
        List<Object> parts = List.of(
                URISupport.sanitizeUri(endpoint.getEndpointUri()),
                name,
                file.getLastModified(),
                file.getLastOffsetValue(),
                Objects.requireNonNullElse(version.digest(), inPlaceOfContent));
        String id = "file:" + FileVersion.digestOf(parts.toString().getBytes(StandardCharsets.UTF_8));
        return new ReplayLog.Position(new ReplayLog(id), 0);
    }

    /** The file has been committed. With {@code noop} it is still there and is read at the next start, so it must stay known. */
    void forget(ReplayLog.Position position) {
        if (!endpoint.isNoop() || endpoint.isDelete()) {
            position.log().confirm(1);
        }
    }

    boolean isLocal() {
        return file.getFile() instanceof File;
    }

    boolean isPreMoved() {
        return !file.getAbsoluteFilePath().equals(name);
    }

    /** Whether anything but the version that was read is in the file's place. A remote file is downloaded again to see. */
    boolean isReplaced() {
        if (isLocal()) {
            return !FileVersion.of(file).equals(version);
        }
        return version.digest() != null && !downloadAgain().equals(version);
    }

    /** Whether the local done file is still the one that the file came with. */
    boolean hasSameDoneFile() {
        return doneFile != null && FileVersion.attributesOf(new File(doneFile)).equals(doneFileAttributes);
    }

    /** Unlocks the file and leaves it to be read again. From now on neither a commit nor a rollback touches it. */
    void leave(Exchange exchange, boolean deleteDoneFile) {
        if (deleteDoneFile) {
            handleDoneFile(exchange);
        }
        left = true;
        try {
            strategy.abort(operations, endpoint, exchange, file);
        } catch (Exception e) {
            handleException("Cannot unlock a file that was replaced while a collector held it", exchange, e);
        }
        // The next download of this name goes to the same work file.
        exchange.getMessage().removeHeader(Exchange.FILE_LOCAL_WORK_PATH);
        endpoint.getInProgressRepository().remove(name);
    }

    /** Renames a file that the next {@code preMove} would overwrite, and lets the consumer take the next of its name. */
    void moveAside(Exchange exchange) {
        String aside = file.getAbsoluteFilePath() + "." + exchange.getExchangeId();
        if (!operations.renameFile(file.getAbsoluteFilePath(), aside)
                && operations.existsFile(file.getAbsoluteFilePath())) {
            throw new GenericFileOperationFailedException("Cannot rename " + file + " to " + aside);
        }
        file.setAbsoluteFilePath(aside);
        endpoint.getInProgressRepository().remove(name);
    }

    /** Commits, or rolls back if the exchange has failed, and returns whether that went without an error. */
    boolean finish(Exchange exchange) {
        // Of a file that has been left, only the idempotent key remains to be confirmed or removed.
        if (!left) {
            onCompletion(exchange);
        } else if (exchange.isFailed()) {
            processStrategyRollback(new GenericFileNoOpProcessStrategy<>(), exchange, file);
        } else {
            processStrategyCommit(new GenericFileNoOpProcessStrategy<>(), exchange, file);
        }
        return !troubled;
    }

    /** A done file that has been written again belongs to the next file of this name, unless it is for the whole folder. */
    @Override
    protected void handleDoneFile(Exchange exchange) {
        if (!left && (!isLocal() || hasSameDoneFile() || !HeldFiles.canHold(endpoint))) {
            super.handleDoneFile(exchange);
        }
    }

    @Override
    protected void handleException(String message, Exchange exchange, Throwable cause) {
        troubled = true;
        super.handleException(message, exchange, cause);
    }

    private FileVersion downloadAgain() {
        GenericFile<Object> again = operations.newGenericFile();
        file.copyFrom(file, again);
        again.setBinding(new GenericFileDefaultBinding<>());
        // With localWorkDirectory this names the download, which must not replace the first.
        again.setRelativeFilePath(file.getRelativeFilePath() + ".again");
        if (!operations.retrieveFile(
                file.getAbsoluteFilePath(), endpoint.createExchange(again), file.getFileLength())) {
            throw new GenericFileOperationFailedException("Cannot download " + file);
        }
        FileVersion found = FileVersion.of(again);
        if (again.getBody() instanceof File download) {
            FileUtil.deleteFile(download);
        }
        return found;
    }
}
