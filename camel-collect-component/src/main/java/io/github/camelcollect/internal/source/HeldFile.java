package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Reflection;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.engine.holding.ReplayingSource;
import io.github.camelcollect.internal.message.HeapSize;
import java.util.UUID;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One version of a consumed file, whose commit waits for the collectors. They have a copy of what they need, so if another version
 * takes its place, the file is left to be read again:
 *
 * <pre>{@code
 * a = "1"       a is read and held, and polls pass it over
 * a = "2"       the next poll sees the change, or else the commit does; a is unlocked, and read again
 * "1" is done   its commit touches nothing
 * "2" is done   a is still "2", and is moved or deleted
 * }</pre>
 */
final class HeldFile extends HeldCompletions implements ReplayingSource {
    private static final Logger LOG = LoggerFactory.getLogger(HeldFile.class);

    /** The completion, with the consumer's own record of the file. */
    private static final int OWN_BYTES = 2000;

    private static final String REFUSED = "/refused";

    private final ConsumedFile consumed;
    private final Consumer consumer;
    private final HeldFiles files;
    private final ReplayLog.Position position;
    private final boolean retry;
    private final boolean wasRefused;

    /** The size and time with which a poll last listed the file. */
    private long listedLength;

    private long listedTime;

    /** Whether the exchange has ended, and the commit has yet to run. */
    private volatile boolean waiting;

    private volatile @Nullable RuntimeException notStored;

    HeldFile(ConsumedFile consumed, Consumer consumer, HeldFiles files) {
        this.consumed = consumed;
        this.consumer = consumer;
        this.files = files;
        listedLength = consumed.file.getFileLength();
        listedTime = consumed.file.getLastModified();
        // A false match would drop messages, so a file whose content is unknown matches no other.
        position = consumed.position(UUID.randomUUID());
        retry = files.rolledBack.remove(nameAndContent());
        wasRefused = files.rolledBack.remove(nameAndContent() + REFUSED);
    }

    @Override
    public ReplayLog.Position position() {
        return position;
    }

    @Override
    public boolean isRetry() {
        return retry;
    }

    @Override
    public boolean wasRefused() {
        return wasRefused;
    }

    @Override
    public void rollBackFromHere(RuntimeException cause) {
        notStored = cause;
        fail(cause);
    }

    @Override
    public @Nullable RuntimeException rollbackAhead() {
        return notStored;
    }

    @Override
    synchronized void keep(Exchange exchange) {
        super.keep(exchange);
        waiting = true;
    }

    /** A remote file's content is in memory for as long as its completion is. */
    @Override
    long bytesBesideExchange() {
        return OWN_BYTES + (consumed.file.getBody() instanceof byte[] content ? HeapSize.of(content) : 0);
    }

    /** A poll has found this under the file's name. */
    void listedAs(GenericFile<?> listed) {
        boolean sameLength = listed.getFileLength() == listedLength;
        if (!waiting || (sameLength && listed.getLastModified() == listedTime && !consumed.isPreMoved())) {
            return;
        }
        listedLength = listed.getFileLength();
        listedTime = listed.getLastModified();
        files.afterListing(() -> leavingNoSession(() -> {
            if (!waiting || consumed.left) {
                return;
            }
            connect();
            if (consumed.isPreMoved()) {
                consumed.moveAside(endedExchange());
                files.release(consumed.name, this);
            } else if (sameLength || consumed.isReplaced()) {
                // Another length proves nothing, as readLock=changed lists a remote file before it waits for the upload
                // to end.
                leave();
            }
        }));
    }

    @Override
    protected void finish(@Nullable Exception rollBackFor) {
        files.whenConnectionIsFree(() -> {
            waiting = false;
            super.finish(rollBackFor);
            leavingNoSession(this::commit);
            files.release(consumed.name, this);
        });
    }

    private void commit() {
        boolean known = leaveIfReplaced();
        Exchange exchange = endedExchange();
        if (exchange.isFailed()) {
            files.rolledBack.add(nameAndContent());
            if (wasRefused || notStored instanceof RefusedException) {
                files.rolledBack.add(nameAndContent() + REFUSED);
            }
            if (consumed.left && known) {
                LOG.warn(
                        "{} has failed and has changed since it was read, so only its new version can be read again",
                        printableName());
            }
        }
        if (consumed.finish(exchange) && known && !exchange.isFailed()) {
            consumed.forget(position);
        }
    }

    /** Returns false if there was no telling. The file is then left too, as it is better read twice than deleted unread. */
    private boolean leaveIfReplaced() {
        try {
            if (!consumed.left) {
                connect();
                if (consumed.isReplaced()) {
                    leave();
                }
            }
            return true;
        } catch (RuntimeException e) {
            LOG.warn(
                    "Cannot tell whether {} is still the file that was read, so it is left in place",
                    printableName(),
                    e);
            consumed.leave(endedExchange(), false);
            return false;
        }
    }

    /** The done file of the old version must not speak for a new one that is still being written. */
    private void leave() {
        consumed.leave(
                endedExchange(),
                consumed.isLocal()
                        ? consumed.hasSameDoneFile()
                        : files.isListedOlder(consumed.doneFile, consumed.name));
        files.release(consumed.name, this);
    }

    /** A remote consumer may have disconnected since its poll, or been timed out. */
    private void connect() {
        Reflection.call(consumer, "connectIfNecessary");
    }

    /** A remote consumer that has stopped connects again for this, and nothing else would close that session. */
    private void leavingNoSession(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            LOG.warn("Cannot release the file {}", printableName(), e);
        }
        if (!((ServiceSupport) consumer).isRunAllowed()) {
            Reflection.call(consumer, "disconnect");
        }
    }

    private String nameAndContent() {
        return consumed.name + "/" + consumed.version.digest();
    }

    private String printableName() {
        return LogText.printable(consumed.name);
    }
}
