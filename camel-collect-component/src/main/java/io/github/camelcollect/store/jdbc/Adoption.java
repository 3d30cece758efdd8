package io.github.camelcollect.store.jdbc;

import io.github.camelcollect.engine.ClosedSet;
import io.github.camelcollect.engine.Effects;
import io.github.camelcollect.engine.Entry;
import io.github.camelcollect.engine.Status;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** A set that was held in memory while it was open, on its way into the database now that it has closed. */
final class Adoption extends CommitQueue.Pending {
    private final ClosedSet set;
    private final Effects effects;
    private final Map<Entry, EntryRow> rows = new HashMap<>();

    Adoption(EntryCodec codec, ClosedSet set, Effects effects) {
        this.set = set;
        this.effects = effects;
        Entry last = set.last();
        for (Entry entry : set.entries()) {
            if (entry.status() != Status.MISSING) {
                EntryRow row = new EntryRow(entry.index(), entry.timestamp(), codec.encode(entry));
                rows.put(entry, row);
                if (last != null && entry.status().arrived() && entry.message().equals(last.message())) {
                    rows.put(last, row);
                }
            }
        }
        if (last != null && !rows.containsKey(last)) {
            rows.put(last, new EntryRow(EntryRow.SPARE, last.timestamp(), codec.encode(last)));
        }
    }

    /** Returns what is to be done once the writes are committed. */
    Runnable addTo(Writes writes, Turn.Closer closer) {
        UUID id = Ids.next();
        rows.values().forEach(row -> writes.addEntry(id, row));
        Consumer<Effects> report = closer.close(id, set, Manifest.write(set, rows::get), true, writes);
        return () -> report.accept(effects);
    }
}
