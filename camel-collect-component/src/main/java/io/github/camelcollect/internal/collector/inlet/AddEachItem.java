package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.BadListException;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.holding.SendCounts;
import io.github.camelcollect.internal.message.ListItems;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.store.Store.Acceptor;
import io.github.camelcollect.internal.tracking.SendContext;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code each}: adds every item of a list as a message of its own. All are read before any is added, and they are added
 * together, so an item that fails the send leaves nothing of the list behind.
 */
record AddEachItem(MessagePath each, AddMessage single, Settings settings) implements Intake {
    /** An item and its arrival, which last until the list is added. */
    private static final int ITEM_BYTES = 128;

    private static final int LIKELY_ITEMS = 10_000;

    @Override
    public void take(Exchange exchange, Sender sender, Acceptor acceptor, Outbox outbox) {
        ArrayList<Item> items = new ArrayList<>();
        int added = 0;
        try {
            read(exchange, sender, acceptor, items);
            int most = itemsAtOnce(items);
            for (; items.size() - added > most; added += most) {
                List<Item> piece = items.subList(added, added + most);
                single.sets().dispatching(elsewhere -> add(piece, exchange, elsewhere));
            }
            add(added == 0 ? items : items.subList(added, items.size()), exchange, outbox);
        } catch (RuntimeException e) {
            items.subList(added, items.size()).forEach(item -> MessageHolder.letGo(item.incoming()));
            throw e;
        }
    }

    private void read(Exchange exchange, Sender sender, Acceptor acceptor, ArrayList<Item> items) {
        Acknowledgement senders = single.sourceOf(exchange);
        boolean itemsHoldSources = single.holdsSources() && (senders == null || !senders.isIndivisible());
        SendContext run = single.locator().runOf(exchange);
        OriginFinder origins = single.origins();
        SendCounts counts = new SendCounts();
        // No budget counts the items yet, so this is what keeps an endless list from filling the heap.
        long most = Math.max(single.sets().collector.budget.limit(), MemoryBudget.DEFAULT_LIMIT);
        long bytes = 0;
        ListItems list = new ListItems(exchange, single.optionsFor(senders), each);
        try {
            items.ensureCapacity(Math.min(list.size(), LIKELY_ITEMS));
            for (int i = 0; i < list.size(); i++) {
                Exchange own = itemsHoldSources ? list.exchangeAt(i) : null;
                Acknowledgement itemsOwn = own == null ? null : single.sourceOf(own);
                Acknowledgement source = itemsOwn == null ? senders : itemsOwn;
                MessageView message = list.viewAt(i);
                Item item;
                try {
                    SetKey key = single.keyOf(message, run, source);
                    Origin origin = origins == null ? null : origins.ofItem(list, message, exchange, i, counts);
                    item = new Item(i, key, single.read(message, sender, run), origin, acceptor);
                } catch (RuntimeException e) {
                    if (settings.discardUri() == null) {
                        message.release();
                        throw refusalOf(i, e);
                    }
                    Entry asSent = settings.result().reader().failed(message, sender, e, false, null);
                    item = new Item(i, TextKey.SHARED, asSent, null, acceptor);
                    item.refused(e);
                }
                items.add(item);
                single.holder().hold(item.incoming(), item.key(), source);
                bytes += ITEM_BYTES + item.incoming().bytes();
                if (bytes > most) {
                    throw new CollectorFullException("the first " + items.size() + " items of its list take more than "
                            + MemoryBudget.print(most)
                            + ". Send shorter lists, or raise camel.component.collect.maxMemory.");
                }
            }
        } finally {
            list.release();
        }
    }

    /**
     * Windows that overlap take far more than their items: 20,000 numbers into {@code count=1000&slide=1} make 19 million entries.
     * Such a list is added in pieces, each of which waits for the room that its windows need.
     */
    private int itemsAtOnce(List<Item> items) {
        long slide = settings.batch().slide();
        if (slide == 0 || settings.mode() != Mode.COUNT || settings.storage() != null) {
            return Integer.MAX_VALUE;
        }
        long count = 1;
        for (Item item : items) {
            PerMessageLimits terms = item.arrival.conditions().terms();
            long own = terms == null ? settings.rule().bounds().count() : Math.min(terms.count(), items.size());
            count = Math.max(count, own);
        }
        long windows = single.sets().collector.budget.limit() / 4 / (ITEM_BYTES * count);
        return (int) Math.min(Integer.MAX_VALUE, Math.max(1, windows) * slide);
    }

    private void add(List<Item> all, Exchange sender, Outbox outbox) {
        List<Item> items = settings.discardUri() == null
                ? all
                : all.stream().filter(item -> item.refusal == null).toList();
        long bytes = 0;
        for (Item item : items) {
            bytes += single.holder().bytesOf(item.incoming(), item.key());
        }
        Admission admission = single.admission();
        boolean endsBatches = !admission.isOpenFor(bytes) && admission.waitForRoom(sender, items, bytes);
        single.sets().store().updateTogether(items, outbox);
        for (Item item : all) {
            if (item.refusal == null) {
                single.added(item.key(), item.arrival, null);
            } else {
                outbox.refused(item.incoming(), refusalOf(item.index, item.refusal));
            }
        }
        if (endsBatches) {
            items.stream()
                    .map(Item::key)
                    .distinct()
                    .forEach(key -> single.sets().cutShort(key, outbox));
        }
    }

    private static CollectException refusalOf(int index, RuntimeException why) {
        return DirectInlet.explained("the item at index " + index + " of its list", why, BadListException::new);
    }

    private final class Item extends Addition implements Store.KeyedChange {
        private final int index;

        Item(int index, SetKey key, Arrival arrival, @Nullable Origin origin, Acceptor acceptor) {
            super(single, key, arrival, origin, acceptor);
            this.index = index;
        }

        @Override
        public void refused(RuntimeException why) {
            refusal = why;
            if (settings.discardUri() == null) {
                throw refusalOf(index, why);
            }
        }
    }
}
