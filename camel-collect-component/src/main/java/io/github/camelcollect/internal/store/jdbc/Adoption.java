package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sets that were held in memory while they were open, on their way into the database now that they have closed. */
final class Adoption extends CommitQueue.Pending {
    private final List<Encoded> sets;
    private final Effects effects;

    private record Encoded(ClosedSet set, Map<Entry, EntryRow> rows) {}

    Adoption(EntryCodec codec, List<ClosedSet> closed, Effects effects) {
        this.effects = effects;
        sets = closed.stream().map(set -> new Encoded(set, rowsOf(set, codec))).toList();
    }

    /** Returns what is to be done once the writes are committed. */
    Stream<Runnable> addTo(Writes writes, Turn.Closer closer) {
        List<Runnable> reports = new ArrayList<>();
        for (Encoded encoded : sets) {
            UUID id = Ids.next();
            encoded.rows().values().forEach(row -> writes.addEntry(id, row));
            Consumer<Effects> report =
                    closer.close(id, encoded.set(), Manifest.write(encoded.set(), encoded.rows()::get), true, writes);
            reports.add(() -> report.accept(effects));
        }
        return reports.stream();
    }

    /** By identity, as two wires may send equal messages. */
    @SuppressWarnings("ReferenceEquality")
    private static Map<Entry, EntryRow> rowsOf(ClosedSet set, EntryCodec codec) {
        IdentityHashMap<Entry, EntryRow> rows = new IdentityHashMap<>();
        Entry last = set.last();
        for (Entry entry : set.entries()) {
            if (entry.status() != Status.MISSING) {
                EntryRow row = new EntryRow(entry.index(), entry.timestamp(), codec.encode(entry));
                rows.put(entry, row);
                if (last != null && entry.status().arrived() && entry.message() == last.message()) {
                    rows.put(last, row);
                }
            }
        }
        if (last != null && !rows.containsKey(last)) {
            rows.put(last, new EntryRow(EntryRow.SPARE, last.timestamp(), codec.encode(last)));
        }
        return rows;
    }
}
