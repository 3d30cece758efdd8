package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Snapshot;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.message.HeapSize;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.SharedValues;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.Shapes;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/** Begins the {@link Hold} of each message that one collector keeps: counts its bytes, and holds back its source. */
final class MessageHolds {
    /** An open set with its key, apart from the key's text. */
    private static final int SET_BYTES = 200;

    private final CurrentSetup setup;
    private final MemoryBudget.Account account;
    private final SharedValues shared;

    MessageHolds(CurrentSetup setup, MemoryBudget.Account account) {
        this.setup = setup;
        this.account = account;
        shared = new SharedValues(setup.name(), account);
    }

    /** Has a view estimate the size of what it keeps. */
    MessageView weighing(MessageView view) {
        return view.weighedFor(shared);
    }

    /** What the exchange's source waits for; null if it waits for nothing, or need not for this collector. */
    @Nullable
    Acknowledgement sourceOf(Exchange exchange) {
        Acknowledgement source =
                setup.get().settings().holdsSources() ? ExchangeAcknowledgement.forHolding(exchange) : null;
        // A running total would hold something of every message for ever.
        return source == null || source.hasPassed(setup.name()) ? null : source;
    }

    /** Whether a message for this set is kept on the heap, as opposed to being in a database when its send returns. */
    boolean isHeld(SetKey key) {
        return key instanceof RunKey || setup.get().settings().storage() == null;
    }

    /** What a message will take of the budget. One with a key may be all that its set holds. */
    long bytesOf(Entry entry, SetKey key) {
        if (!isHeld(key)) {
            return 0;
        }
        int keyLength = key instanceof TextKey text ? text.value().length() : 0;
        return entry.message().bytes() + bytesToJoin(entry.value()) + (keyLength == 0 ? 0 : SET_BYTES + 2L * keyLength);
    }

    /** What a value will take of a text or byte result, which is made while the messages are still held. */
    private long bytesToJoin(@Nullable Object value) {
        Settings settings = setup.get().settings();
        boolean onDisk = value instanceof StreamCache;
        // The sets of a join are many and small, and only one is combined at a time.
        if (!settings.joinsInMemory() || (settings.mode() == Mode.SLOTS && !onDisk)) {
            return 0;
        }
        long size = value instanceof StreamCache stream ? stream.length() : HeapSize.of(value);
        boolean printedFirst = settings.result().kind() == Shapes.Kind.STRING && !(value instanceof String);
        return printedFirst ? 2 * size : size;
    }

    /** The most that one send may take while it is being read, which no budget counts yet. */
    long maxBytesOfSend() {
        return Math.max(account.limit(), MemoryBudget.DEFAULT_LIMIT);
    }

    /** Call this before the entry is in its set, from where another thread may send and release it. */
    void begin(Entry entry, SetKey key, @Nullable Acknowledgement source) {
        Snapshot message = entry.message();
        if (message != Snapshot.EMPTY && isHeld(key)) {
            message.weigh(bytesOf(entry, key));
            message.chargeTo(account);
            holdBack(message, source);
        }
    }

    void holdBack(Snapshot message, @Nullable Acknowledgement source) {
        if (source != null && message != Snapshot.EMPTY && message.source() == null && source.retain()) {
            message.holdBack(source);
            source.heldBy(account);
        }
    }
}
