package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.holding.RefCount;
import io.github.camelcollect.internal.engine.rule.Fold;
import io.github.camelcollect.internal.message.Attachments;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.message.HeapSize;
import io.github.camelcollect.internal.message.Spool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.StreamCache;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/** The messages of a set with {@code keep=none}: the shape's result so far, and one message that stands for them all. */
public final class FoldedMessages extends Fold {
    private static final int OWN_BYTES = 2000;
    private static final int MIN_UNWEIGHED_BYTES = 4 << 10;

    private final Shape.Accumulator accumulator;
    private final HeaderRule headers;
    private final boolean foldsFailures;
    private final boolean blendsBodies;
    private final SetWriter writer;
    private final CamelContext context;

    /** Has the headers and the body that the outgoing message starts from. */
    private @Nullable Entry standIn;

    /** The message whose body that is, which is not yet released. */
    private @Nullable Entry base;
    /** What {@code headers=common} or {@code merged} makes of the bodies so far. */
    private @Nullable Object blendedBody;

    /** The messages that brought attachments, by those. The parts of a split all inherit the same ones. */
    private final Map<Object, Entry> attaching = new LinkedHashMap<>(0);

    private final RefCount files = new RefCount(this::freeFiles);
    /** The files of the folds that have been added to this one. */
    private final List<RefCount> partsFiles = new ArrayList<>(0);

    private @Nullable Spool spool;
    private int count;
    private @Nullable RuntimeException failure;
    private @Nullable Object result;
    private boolean finished;

    /** The accumulator is weighed only now and then, and in between taken to grow by what it is given. */
    private long weighedBytes;

    private long unweighedBytes;

    public FoldedMessages(CamelContext context, SetWriter writer, HeaderRule headers, boolean foldsFailures) {
        this.context = context;
        this.headers = headers;
        this.foldsFailures = foldsFailures;
        blendsBodies = writer.readsBody() && headers.blends();
        this.writer = writer;
        accumulator = Objects.requireNonNull(writer.shape().accumulate(this::write));
    }

    @Override
    public void add(Entry entry, Journal journal) {
        boolean isItem =
                entry.hasValue() && (entry.status() == Status.OK || (foldsFailures && entry.status() == Status.FAILED));
        keep(entry, isItem && failure == null ? accumulator.add(entry, journal) : null, journal);
    }

    @Override
    public void addInTurn(Entry entry, Journal journal) {
        try {
            add(entry, journal);
        } catch (RuntimeException e) {
            failure = e;
            journal.onUndo(() -> failure = null);
            keep(entry, null, journal);
        }
    }

    @Override
    public void addAll(Fold other, boolean leaves) {
        FoldedMessages part = (FoldedMessages) other;
        accumulator.addAll(part.accumulator);
        count += part.count;
        failure = failure == null ? part.failure : failure;
        takeOver(part, leaves);
        Entry theirs = part.standIn;
        if (theirs != null) {
            Entry copy = new Entry(theirs.source(), theirs.status(), theirs.value(), theirs.details());
            keepForOutgoing(copy.keep(
                    blendsBodies ? part.blendedBody : theirs.body(),
                    theirs.headerPairs(),
                    Map.of(),
                    theirs.properties()));
        }
        part.attaching.forEach(
                (attachments, message) -> attaching.computeIfAbsent(attachments, unused -> message.share()));
        if (part.files.retain()) {
            partsFiles.add(part.files);
        }
        if (leaves) {
            part.release();
        }
    }

    @Override
    public RefCount resources() {
        return files;
    }

    @Override
    public long bytes() {
        return super.bytes() + OWN_BYTES + weighedBytes + unweighedBytes + (spool == null ? 0 : spool.bytesInMemory());
    }

    /** Null if no good message came. */
    @Nullable
    Entry standIn() {
        return standIn;
    }

    @Nullable
    Object blendedBody() {
        return blendedBody;
    }

    Collection<Entry> withAttachments() {
        return attaching.values();
    }

    /** How many items are in the result. */
    int count() {
        return count;
    }

    /** The result, which is asked for again if the set is discarded. */
    @Nullable
    Object result() {
        if (!finished && failure == null) {
            finished = true;
            attempt(() -> result = writer.shape().finish(accumulator.finish(this::written)));
        }
        if (failure != null) {
            throw failure;
        }
        if (result instanceof StreamCache stream) {
            stream.reset();
        }
        return result;
    }

    private void freeFiles() {
        attaching.values().forEach(Entry::release);
        partsFiles.forEach(RefCount::release);
        if (base != null) {
            base.release();
        }
        if (spool != null) {
            spool.release();
        }
    }

    private void keep(Entry entry, @Nullable Runnable restOfItem, Journal journal) {
        journal.onCommit(() -> {
            takeOver(entry);
            if (restOfItem != null) {
                attempt(restOfItem);
                count++;
                unweighedBytes += entry.bytes();
            }
            if (entry.status() == Status.OK) {
                keepForOutgoing(entry);
            }
            if (entry.status() != Status.FAILED) {
                entry.release();
            }
            if (unweighedBytes > Math.max(MIN_UNWEIGHED_BYTES, weighedBytes / 8)) {
                weighedBytes = HeapSize.of(accumulator.held());
                unweighedBytes = 0;
            }
        });
    }

    private void keepForOutgoing(Entry entry) {

        Entry before = standIn;
        if (blendsBodies) {
            attempt(() -> blendedBody =
                    before == null ? entry.body() : headers.blend(blendedBody, entry, writer.converter()));
        }
        standIn = before == null ? entry : headers.fold(before, entry, writer.converter());
        if (standIn != before) {
            if (base != null) {
                base.release();
            }
            base = entry.share();
        }
        if (Exchanges.hasAttachments(entry)) {
            attaching.computeIfAbsent(entry.properties().get(Attachments.PROPERTY), unused -> entry.share());
        }
    }

    /** Once its message is accepted, work has no send left to fail, so its failure is kept for the set. */
    private void attempt(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            failure = failure == null ? e : failure;
        }
    }

    private void write(byte[] bytes) {
        try {
            spool().write(bytes);
        } catch (IOException e) {
            throw cannotSpool(e);
        }
    }

    private Object written() {
        try {
            return spool().content();
        } catch (IOException e) {
            throw cannotSpool(e);
        }
    }

    private Spool spool() {
        if (spool == null) {
            spool = new Spool(new DefaultExchange(context), StreamCache.DEFAULT_SPOOL_THRESHOLD);
        }
        return spool;
    }

    private static CombineException cannotSpool(IOException cause) {
        return new CombineException("its result cannot be written to disk: " + cause, cause);
    }
}
