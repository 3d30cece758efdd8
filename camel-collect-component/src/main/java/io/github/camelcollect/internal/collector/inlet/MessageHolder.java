package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Waiter;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.rule.MemorySet;
import io.github.camelcollect.internal.message.HeapSize;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.ReadOptions;
import io.github.camelcollect.internal.message.SharedValues;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.Shapes;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/** Begins to hold each message that one collector keeps: counts its bytes, and holds its source and any waiting sender back. */
final class MessageHolder {
    private final Settings settings;
    private final SharedValues shared;
    private final boolean stores;
    private final boolean joinsInMemory;

    MessageHolder(Settings settings, SharedValues shared) {
        this.settings = settings;
        this.shared = shared;
        stores = settings.storage() != null;
        joinsInMemory = settings.joinsInMemory();
    }

    /** A message that was held is not added after all. */
    static void letGo(Entry entry) {
        entry.release();
        Waiter waiter = entry.details().waiter();
        if (waiter != null) {
            waiter.finished();
        }
    }

    /** How the messages of a send are read, or without one those that have failed on their way. */
    ReadOptions readOptions(@Nullable SendSettings send) {

        ReadOptions.Bodies bodies = settings.discardUri() != null
                ? ReadOptions.Bodies.KEPT
                : settings.needsBodies() ? ReadOptions.Bodies.KEPT_FOR_NOW : ReadOptions.Bodies.DROPPED;
        MessagePath source = send == null || send.source() == null
                ? settings.result().reader().source()
                : send.source();
        return new ReadOptions(
                send != null && send.copies(settings),
                settings.result().parsesJson(),
                source.isWholeBody() && !settings.result().parsesJson() ? ReadOptions.Bodies.KEPT : bodies,
                !settings.mode().isBatch(),
                shared,
                null,
                null);
    }

    /** What the exchange's source waits for; null if it waits for nothing, or need not for this collector. */
    @Nullable
    Acknowledgement sourceOf(Exchange exchange) {
        Acknowledgement source = settings.holdsSources() ? ExchangeAcknowledgement.of(exchange) : null;
        // A message that comes round again, as a running total does, would hold its source for ever.
        return source == null || source.hasPassed(shared.collector) ? null : source;
    }

    /** Whether a message for this set stays on the heap, and is not in a database by the time its send returns. */
    boolean isHeld(SetKey key) {
        return key instanceof RunKey || !stores;
    }

    /** What a message that is {@link #hold held} will take of the budget, with the set that it may open. */
    long bytesOf(Entry entry, SetKey key) {
        return isHeld(key) ? entry.bytes() + MemorySet.ownBytes(key) : 0;
    }

    /** Call this before the entry is in its set, from where another thread may send and release it. */
    void hold(Entry entry, SetKey key, @Nullable Acknowledgement source) {

        Waiter waiter = entry.details().waiter();
        if (waiter != null) {
            waiter.expect();
        }
        if (!entry.hasContent()) {
            return;
        }
        if (joinsInMemory && isHeld(key)) {
            entry.weigh(entry.bytes() + bytesToJoin(entry.value()));
        }
        if (source != null && source.users.retain()) {
            entry.holdBack(source);
            source.heldBy(shared.account);
        }
    }

    /** What a value will take of a text or byte result, which is made while the messages are still held. */
    private long bytesToJoin(@Nullable Object value) {

        // The sets of a join are many and small, and only one is combined at a time.
        if (settings.mode() == Mode.SLOTS && !(value instanceof StreamCache)) {
            return 0;
        }
        long size = value instanceof StreamCache stream ? stream.length() : HeapSize.of(value);
        boolean printedFirst = settings.result().kind() == Shapes.Kind.STRING && !(value instanceof String);
        return printedFirst ? 2 * size : size;
    }
}
