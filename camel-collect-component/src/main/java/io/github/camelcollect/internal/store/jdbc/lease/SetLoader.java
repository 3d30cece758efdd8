package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Restores the messages of a closed set, a page of rows at a time.
 *
 * @param maxHeap how many bytes of the heap one restored set may take
 */
public record SetLoader(Database database, EntryCodec codec, WireIds wireIds, LongSupplier maxHeap) {
    /** The set was read, and it is too large for this node, or this node cannot make sense of it. */
    static final class UnrestorableException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final boolean isTooLarge;

        UnrestorableException(String why, boolean isTooLarge) {
            super(why);
            this.isTooLarge = isTooLarge;
        }
    }

    /** How much of the heap such a set is expected to take. Of one that is too large, only the manifest is read. */
    long heapFor(SetSize size) {
        return size.heap() > maxHeap.getAsLong() ? size.rows() * Long.BYTES : size.heap();
    }

    ClosedSet outlineOf(StoredContent content) {
        return content.inMemory() != null ? content.inMemory() : Manifest.outline(content.manifest(), wireIds);
    }

    /** Tells {@code weight} how much of the heap the set turned out to take. */
    ClosedSet load(UUID id, StoredContent content, LongConsumer weight) {
        Map<Long, Entry> bySlot = new HashMap<>();
        AtomicLong heap = new AtomicLong(content.size().heap());
        checkFits(heap.get());
        try {
            forEachMessage(id, content.atHand(), content::size, row -> {
                Input in = new Input(row.content());
                bySlot.put(row.slot(), decoding(() -> codec.decode(in)).place(0, row.arrivedAt()));
                checkFits(heap.addAndGet(in.extraHeap()));
            });
        } catch (OutOfMemoryError e) {
            bySlot.clear();
            checkFits(Long.MAX_VALUE);
        }
        weight.accept(heap.get());
        return decoding(() -> Manifest.read(content.manifest(), bySlot, wireIds));
    }

    /** Passes a set's messages on one by one, so that it may be of any size: whole, or else as outlines. */
    void forEachEntry(UUID id, List<EntryRow> atHand, boolean whole, Consumer<Entry> action) {
        Supplier<SetSize> size = () -> database.transfers.call(
                tables -> tables.closed.findSizes(List.of(id)).getOrDefault(id, SetSize.EMPTY));
        forEachMessage(id, atHand, size, row -> {
            if (row.slot() != EntryRow.SPARE) {
                Entry entry = whole ? codec.decode(row.content()) : EntryCodec.outline(row.content(), Entry.NOTHING);
                action.accept(entry.place(0, row.arrivedAt()));
            }
        });
    }

    private void forEachMessage(UUID id, List<EntryRow> atHand, Supplier<SetSize> size, Consumer<EntryRow> action) {
        boolean isAtHand = !atHand.isEmpty();
        for (EntryRow row : atHand) {
            isAtHand &= row.isWhole();
        }
        if (isAtHand) {
            for (EntryRow row : atHand) {
                if (!row.isTally()) {
                    action.accept(row);
                }
            }
            return;
        }

        int limit = size.get().pageRows();
        LongFunction<List<EntryRow>> page =
                from -> database.transfers.call(tables -> tables.entries.findPage(id, from, limit, Integer.MAX_VALUE));
        EntryRow.forEachMessage(limit, page, action);
    }

    private void checkFits(long heap) {
        long most = maxHeap.getAsLong();
        if (heap > most) {
            throw new UnrestorableException(
                    "it is too large for this node, where maxMemory leaves " + MemoryBudget.print(most)
                            + " for one such set."
                            + " Replay it on a node with more, or reset it. To keep sets smaller, lower count or set maxBytes.",
                    true);
        }
    }

    private static <T> T decoding(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | LinkageError e) {
            throw new UnrestorableException(
                    "it cannot be restored: " + (e instanceof CollectException ? e.getMessage() : e), false);
        }
    }
}
