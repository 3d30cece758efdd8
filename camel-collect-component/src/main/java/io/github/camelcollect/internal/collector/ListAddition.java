package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The items of a send with {@code each} on their way into their sets. They are all read before any is added, and are added
 * together, so that an item which fails the send leaves nothing of it behind.
 */
final class ListAddition implements Backpressure.Request {
    /** An item and its arrival, which last until the list is added. */
    private static final int ITEM_BYTES = 128;

    private final Setup setup;
    private final Sending.Parts parts;
    private final List<Item> items;
    private final List<Item> unread = new ArrayList<>(0);
    private long bytes;

    /** What the items take of the heap for now, also those that go to a database or are refused. */
    private long bytesRead;

    private final class Item extends Addition implements Store.KeyedChange {
        private final int index;
        private final @Nullable Acknowledgement source;
        private @Nullable CollectException refusal;

        Item(int index, SetKey key, Arrival arrival, @Nullable Acknowledgement source) {
            super(setup, key, arrival);
            this.index = index;
            this.source = source;
            bytesRead += ITEM_BYTES + arrival.entry().message().bytes();
        }

        @Override
        public SetKey key() {
            return key;
        }

        @Override
        public void apply(OpenSet set, long now, Effects effects) {
            // A database may make a change more than once.
            refusal = null;
            super.apply(set, now, effects);
        }

        @Override
        public void refused(RuntimeException why) {
            String text = "the item at index " + index + " of its list: " + Sending.textOf(why);
            refusal = why instanceof CollectorFullException
                    ? new CollectorFullException(text)
                    : new CollectException(text, why);
            if (setup.settings().discardUri() == null) {
                throw refusal;
            }
        }
    }

    ListAddition(Setup setup, Sending.Parts parts, int size) {
        this.setup = setup;
        this.parts = parts;
        items = new ArrayList<>(size);
    }

    void add(SetKey key, Arrival arrival, @Nullable Acknowledgement source) {
        items.add(new Item(items.size() + unread.size(), key, arrival, source));
        bytes += parts.holds().bytesOf(arrival.entry(), key);
    }

    /** The next item cannot be read. This throws unless there is a {@code discardUri} for it. */
    void refuse(RuntimeException why, Entry asSent, @Nullable Acknowledgement source) {
        Item item = new Item(items.size() + unread.size(), TextKey.SHARED, Arrival.of(asSent, 0), source);
        unread.add(item);
        item.refused(why);
    }

    /** Fails the send once the items so far take more than any collector could hold. */
    void checkSize() {
        long most = parts.holds().maxBytesOfSend();
        if (bytesRead > most) {
            throw new CollectorFullException("the first " + (items.size() + unread.size())
                    + " items of its list take more than " + MemoryBudget.print(most)
                    + ". Send shorter lists, or raise camel.component.collect.maxMemory.");
        }
    }

    void addAll(Exchange sender, Outbox outbox) {
        if (parts.room().admit(sender, this)) {
            Map<SetKey, Item> lastByKey = new HashMap<>();
            items.forEach(item -> lastByKey.put(item.key, item));
            lastByKey.values().forEach(item -> item.endsBatch = true);
        }
        parts.gate().check(sender);
        items.forEach(item -> parts.holds().begin(item.incoming(), item.key, item.source));
        parts.sets().store().updateTogether(items, outbox);
        for (List<Item> some : List.of(unread, items)) {
            for (Item item : some) {
                if (item.refusal != null) {
                    parts.holds().holdBack(item.incoming().message(), item.source);
                    outbox.refused(item.incoming(), item.refusal);
                }
            }
        }
    }

    List<? extends Addition> additions() {
        return items;
    }

    /** The send has failed. */
    void release() {
        Stream.concat(unread.stream(), items.stream())
                .forEach(item -> item.incoming().message().release());
    }

    @Override
    public long bytes() {
        return bytes;
    }

    /** Each of those frees at least one other message, so the list takes no more room than it makes. */
    @Override
    public boolean letsSetOut() {
        return 2
                        * items.stream()
                                .filter(item -> item.letsSetOut(parts.sets().memory()))
                                .count()
                >= items.size();
    }
}
