package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.Collection;

/** How many messages a set has, and how many bytes they take. */
public record SetSize(long rows, long bytes) {
    public static final SetSize EMPTY = new SetSize(0, 0);

    /** About the most that one transaction reads, writes or deletes, so that none keeps the others waiting for long. */
    public static final int PAGE_BYTES = 2 << 20;

    private static final int HEAP_PER_MESSAGE = 256;
    private static final int MAX_PAGE_ROWS = 2000;

    public static SetSize of(Collection<EntryRow> rows) {
        long bytes = 0;
        for (EntryRow row : rows) {
            bytes += row.length();
        }
        return new SetSize(rows.size(), bytes);
    }

    /** A guess, for a manifest that has not been read. */
    public static SetSize ofInline(long manifestBytes) {
        return new SetSize(manifestBytes / HEAP_PER_MESSAGE, manifestBytes);
    }

    /** The least that the set takes on the heap once it is restored. */
    public long heap() {
        return bytes + rows * HEAP_PER_MESSAGE;
    }

    /** How many of its rows to read at a time. */
    public int pageRows() {
        return (int) Math.max(1, Math.min(MAX_PAGE_ROWS, (rows + 1) * PAGE_BYTES / (bytes + 1)));
    }
}
