package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.collector.sets.CurrentSetup;
import io.github.camelcollect.internal.engine.Entry;
import org.apache.camel.Exchange;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import io.github.camelcollect.internal.message.HeapSize;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.MemorySet;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.engine.Mode;
import org.jspecify.annotations.Nullable;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.Shapes;
import io.github.camelcollect.internal.message.SharedValues;
import io.github.camelcollect.internal.engine.Snapshot;
import org.apache.camel.StreamCache;

/** Begins to hold each message that one collector keeps: counts its bytes, and holds its source and any waiting sender back. */
public final class MessageHolder {
    private final CurrentSetup setup;
    private final MemoryBudget.Account account;
    private final SharedValues shared;

    public MessageHolder(CurrentSetup setup, MemoryBudget.Account account) {
        this.setup = setup;
        this.account = account;
        shared = new SharedValues(setup.name, account);
    }

    /** A message that was held is not added after all. */
    static void letGo(Entry entry) {
        entry.message().release();
        Entry.Waiter waiter = entry.details().waiter();
        if (waiter != null) {
            waiter.finished();
        }
    }

    /** Has a view estimate the size of what it keeps. */
    MessageView weighing(MessageView view) {
        return view.weighedFor(shared);
    }

    /** What the exchange's source waits for; null if it waits for nothing, or need not for this collector. */
    @Nullable
    Acknowledgement sourceOf(Exchange exchange) {
        Acknowledgement source = ExchangeAcknowledgement.forHolding(exchange);
        // A message that comes round again, as a running total does, would hold its source for ever.
        return source == null || source.hasPassed(setup.name) ? null : source;
    }

    /** Whether a message for this set stays on the heap, and is not in a database by the time its send returns. */
    boolean isHeld(SetKey key) {
        return key instanceof RunKey || setup.get().settings().storage() == null;
    }

    /** What a message that is {@link #hold held} will take of the budget, with the set that it may open. */
    long bytesOf(Entry entry, SetKey key) {
        return isHeld(key) ? entry.message().bytes() + MemorySet.ownBytes(key) : 0;
    }

    /** Call this before the entry is in its set, from where another thread may send and release it. */
    void hold(Entry entry, SetKey key, @Nullable Acknowledgement source) {
        Snapshot message = entry.message();
        Entry.Waiter waiter = entry.details().waiter();
        if (waiter != null) {
            waiter.expect();
        }
        if (message == Snapshot.EMPTY) {
            return;
        }
        message.weigh(message.bytes() + (isHeld(key) ? bytesToJoin(entry.value()) : 0));
        if (source != null && source.retain()) {
            message.holdBack(source);
            source.heldBy(account);
        }
    }

    /** What a value will take of a text or byte result, which is made while the messages are still held. */
    private long bytesToJoin(@Nullable Object value) {
        Settings settings = setup.get().settings();
        // The sets of a join are many and small, and only one is combined at a time.
        if (!settings.joinsInMemory() || (settings.mode() == Mode.SLOTS && !(value instanceof StreamCache))) {
            return 0;
        }
        long size = value instanceof StreamCache stream ? stream.length() : HeapSize.of(value);
        boolean printedFirst = settings.result().kind() == Shapes.Kind.STRING && !(value instanceof String);
        return printedFirst ? 2 * size : size;
    }
}
