package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.store.jdbc.sql.Database;
import io.github.camelcollect.internal.store.jdbc.sql.EntryRow;
import io.github.camelcollect.internal.store.jdbc.sql.SetSize;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Restores the messages of a closed set, a page of rows at a time. */
public final class SetLoader {
    private final Database database;
    private final EntryCodec codec;
    private final WireIds wireIds;
    private final LongSupplier maxHeap;

    static final class TooLargeException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** The set was read, and this node cannot make sense of it. */
    static final class UnreadableException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        UnreadableException(RuntimeException cause) {
            super(cause instanceof CollectException ? cause.getMessage() : cause.toString(), cause);
        }
    }

    /** A restored set may take {@code maxHeap} bytes of the heap. */
    public SetLoader(Database database, EntryCodec codec, WireIds wireIds, LongSupplier maxHeap) {
        this.database = database;
        this.codec = codec;
        this.wireIds = wireIds;
        this.maxHeap = maxHeap;
    }

    long maxHeap() {
        return maxHeap.getAsLong();
    }

    String tooLarge() {
        return "it is too large for this node, where maxMemory leaves " + MemoryBudget.print(maxHeap())
                + " for one such set."
                + " Replay it on a node with more, or reset it. To keep sets smaller, lower count or set maxBytes.";
    }

    /**
     * @param atHand the set's rows, if the commit had them whole
     * @param weight told how much of the heap the set turned out to take
     */
    ClosedSet load(UUID id, byte[] manifest, SetSize size, List<EntryRow> atHand, LongConsumer weight) {
        Map<Long, Entry> bySlot = new HashMap<>();
        AtomicLong heap = new AtomicLong(size.heap());
        Consumer<EntryRow> restore = row -> {
            Input in = new Input(row.content());
            bySlot.put(row.slot(), unreadableIfFails(() -> codec.decode(in)).place(0, row.arrivedAt()));
            checkFits(heap.addAndGet(in.extraHeap()));
        };
        checkFits(heap.get());
        forEachMessage(id, atHand, () -> size, restore);
        weight.accept(heap.get());
        return unreadableIfFails(() -> Manifest.read(manifest, bySlot, wireIds));
    }

    /** Passes a set's messages on one by one, so that it may be of any size: whole, or else as outlines. */
    void forEachEntry(UUID id, List<EntryRow> atHand, boolean whole, Consumer<Entry> action) {
        Supplier<SetSize> size = () -> database.transfers.call(
                repository -> repository.findSizes(List.of(id)).getOrDefault(id, SetSize.EMPTY));
        forEachMessage(id, atHand, size, row -> {
            if (row.slot() != EntryRow.SPARE) {
                Entry entry = whole ? codec.decode(row.content()) : EntryCodec.outline(row.content(), Entry.NOTHING);
                action.accept(entry.place(0, row.arrivedAt()));
            }
        });
    }

    private void forEachMessage(UUID id, List<EntryRow> atHand, Supplier<SetSize> size, Consumer<EntryRow> action) {
        if (!atHand.isEmpty() && atHand.stream().allMatch(EntryRow::isWhole)) {
            atHand.stream().filter(row -> !row.isTally()).forEach(action);
            return;
        }
        int limit = size.get().pageRows();
        EntryRow.forEachMessage(
                limit,
                from -> database.transfers.call(
                        repository -> repository.findEntries(id, from, limit, Integer.MAX_VALUE)),
                action);
    }

    private void checkFits(long heap) {
        if (heap > maxHeap()) {
            throw new TooLargeException();
        }
    }

    private static <T> T unreadableIfFails(Supplier<T> decoding) {
        try {
            return decoding.get();
        } catch (RuntimeException e) {
            throw new UnreadableException(e);
        }
    }
}
