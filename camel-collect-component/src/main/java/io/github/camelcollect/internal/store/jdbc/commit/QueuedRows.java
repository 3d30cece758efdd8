package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.store.jdbc.lease.InlineRows;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows at the front of one key's queue, as far as this node has them. Without them, each pair of a key that recurs would cost a query. */
final class QueuedRows {
    private static final int FEW = 32;
    private static final int MAX_READ_AHEAD = 500;
    private static final int ROW_OVERHEAD = 100;

    private Map<Long, EntryRow> bySlot = Map.of();
    private long weight;

    /** A timeout or a reset takes round after round, so more are read ahead each time. */
    private int readAhead = FEW;

    /** Roughly how much of the heap this takes. */
    long weight() {
        return weight;
    }

    void added(EntryRow row) {
        if (bySlot.size() < FEW && row.length() <= InlineRows.MAX_OPEN_BYTES) {
            keep(row);
        }
    }

    EntryRow take(Commit commit, UUID queueId, long slot) {
        EntryRow pending = commit.repository.entries.writes().pendingAt(queueId, slot);
        if (pending == null && !bySlot.containsKey(slot)) {
            commit.repository
                    .entries
                    .findPage(queueId, slot, readAhead, commit.budget.shareOf(readAhead))
                    .forEach(row -> keep(commit.budget.keep(row)));
            readAhead = Math.min(2 * readAhead, MAX_READ_AHEAD);
        }
        EntryRow kept = bySlot.isEmpty() ? null : bySlot.remove(slot);
        weight -= weightOf(kept);
        return pending != null ? pending : Objects.requireNonNull(kept);
    }

    void beginCommit() {
        readAhead = FEW;
    }

    void forget() {
        bySlot = Map.of();
        weight = 0;
    }

    private void keep(EntryRow row) {
        bySlot = bySlot.isEmpty() ? new HashMap<>() : bySlot;
        weight += weightOf(row) - weightOf(bySlot.put(row.slot(), row));
    }

    private static long weightOf(@Nullable EntryRow row) {
        return row == null ? 0 : ROW_OVERHEAD + row.content().length;
    }
}
