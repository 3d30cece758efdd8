package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * A row of {@code collect_entry}. One of length 0 only notes that its position is accounted for.
 *
 * @param content all {@code length} bytes, or only the first of them
 */
@SuppressWarnings("ArrayRecordComponent")
public record EntryRow(UUID setId, long slot, long arrivedAt, int length, byte[] content) {
    /** The slot of the entry that is kept only so that there is a message to copy. */
    public static final long SPARE = -1;

    public EntryRow(UUID setId, long slot, long arrivedAt, byte[] content) {
        this(setId, slot, arrivedAt, content.length, content);
    }

    /** Goes through a set page by page, leaving out tallies. {@code pageFrom} reads {@code limit} rows from a slot on. */
    public static void forEachMessage(int limit, LongFunction<List<EntryRow>> pageFrom, Consumer<EntryRow> action) {
        for (long from = Long.MIN_VALUE; ; ) {
            List<EntryRow> page = pageFrom.apply(from);
            page.stream().filter(row -> !row.isTally()).forEach(action);
            if (page.size() < limit) {
                return;
            }
            from = page.get(limit - 1).slot + 1;
        }
    }

    public boolean isTally() {
        return length == 0;
    }

    public boolean isWhole() {
        return content.length == length;
    }

    /** The same row, holding only these first bytes. */
    public EntryRow cutTo(byte[] head) {
        return new EntryRow(setId, slot, arrivedAt, length, head);
    }
}
