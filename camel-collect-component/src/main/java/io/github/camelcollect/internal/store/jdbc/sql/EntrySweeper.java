package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;

/**
 * Deletes the entries that belong to no set any more. Deleting a set of 1 GB at once would keep every sender waiting. So the
 * transaction that ends it only stores a note with its id, and this deletes its rows 2 MB at a time, and then the note. After a
 * crash the note is still there, so nothing is left behind.
 */
public final class EntrySweeper {
    private static final int MAX_SETS = 100;
    private static final int PAGE_ROWS = 2000;

    private static final long UPLOAD_LIFE = TimeUnit.HOURS.toMicros(1);

    private final DatabaseThread thread;
    private final LongSupplier clock;
    private final AtomicBoolean isDue = new AtomicBoolean();

    EntrySweeper(DatabaseThread thread, LongSupplier clock) {
        this.thread = thread;
        this.clock = clock;
    }

    /** Returns at once. The work takes turns with whatever else its thread has to do. */
    public void deleteSoon() {
        if (!isDue.getAndSet(true)) {
            thread.execute(this::deleteNext);
        }
    }

    private void deleteNext() {
        isDue.set(false);
        List<EntryRow> notes = thread.call(repository ->
                repository.entries.findPage(EntryTable.GARBAGE, Long.MIN_VALUE, MAX_SETS, Integer.MAX_VALUE));
        if (notes.isEmpty()) {
            // Those of senders that died between an upload and its commit.
            thread.run(repository -> repository.entries.deleteUploadsBefore(clock.getAsLong() - UPLOAD_LIFE));
        } else {
            notes.forEach(this::deleteRowsOf);
            deleteSoon();
        }
    }

    private void deleteRowsOf(EntryRow note) {
        UUID setId = UUID.fromString(new String(note.content(), StandardCharsets.US_ASCII));
        List<Map.Entry<Long, Integer>> rows =
                thread.call(repository -> repository.entries.findLengths(setId, PAGE_ROWS));
        for (int next = 0; next < rows.size(); ) {
            int first = next;
            for (long bytes = 0; next < rows.size() && bytes < SetSize.PAGE_BYTES; next++) {
                bytes += rows.get(next).getValue();
            }
            List<Map.Entry<Long, Integer>> page = rows.subList(first, next);
            thread.run(repository ->
                    page.forEach(row -> repository.entries.writes().delete(setId, row.getKey())));
        }
        if (rows.size() < PAGE_ROWS) {
            thread.run(repository -> repository.entries.writes().delete(EntryTable.GARBAGE, note.slot()));
        }
    }
}
