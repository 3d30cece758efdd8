package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Roster;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A closed set without its messages, which stay in the rows that they were first written to. */
final class Manifest {
    private Manifest() {}

    /** What an operator sees of a closed set. */
    record Heading(String key, CompletedBy completedBy, int size, long openedAt) {
        static Heading read(Input in) {
            return new Heading(in.text(), CompletedBy.valueOf(in.text()), in.integer(), in.number());
        }
    }

    static byte[] write(ClosedSet set, Function<Entry, @Nullable EntryRow> rows) {
        Output out = new Output()
                .text(set.key().toString())
                .text(set.completedBy().name())
                .number(set.size())
                .number(set.openedAt());
        out.optionalText(set.key() instanceof RunKey scope ? scope.path() : null);
        out.text(set.mode().name()).number(set.expected()).flag(set.complete()).optionalText(set.brokenBy());
        out.number(set.roster().wires().size());
        set.roster().wires().forEach(wire -> out.text(wire.name()).flag(wire.optional()));
        out.number(set.entries().size());
        set.entries().forEach(entry -> writeEntry(out, entry, rows.apply(entry)));
        Entry last = set.last();
        out.flag(last != null);
        if (last != null) {
            writeEntry(out, last, rows.apply(last));
        }
        return out.toBytes();
    }

    static ClosedSet read(byte[] manifest, List<EntryRow> rows, Shelf shelf) {
        Input in = new Input(manifest);
        Heading heading = Heading.read(in);
        String scopePath = in.optionalText();
        Mode mode = Mode.valueOf(in.text());
        int expected = in.integer();
        boolean complete = in.flag();
        String brokenBy = in.optionalText();
        List<Wire> wires = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            String name = in.text();
            wires.add(new Wire(shelf.wireIds().idOf(name), name, in.flag()));
        }
        Roster roster = new Roster(wires);

        Map<Long, Entry> bySlot = new HashMap<>();
        rows.stream()
                .filter(row -> !row.isTally())
                .forEach(row -> bySlot.put(
                        row.slot(), shelf.codec().decode(row.content()).place(0, row.arrivedAt())));
        List<Entry> entries = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            int index = in.integer();
            Entry entry = readEntry(in, bySlot);
            entries.add(entry.place(index, entry.timestamp()));
        }
        Entry last = null;
        if (in.flag()) {
            in.integer();
            last = readEntry(in, bySlot);
        }
        SetKey key = scopePath == null
                ? new TextKey(heading.key())
                : new RunKey(heading.key(), heading.openedAt(), scopePath, roster);
        return new ClosedSet(
                key,
                mode,
                heading.completedBy(),
                entries,
                roster,
                heading.size(),
                expected,
                complete,
                last,
                brokenBy,
                heading.openedAt());
    }

    private static void writeEntry(Output out, Entry entry, @Nullable EntryRow row) {
        out.number(entry.index()).flag(row != null);
        if (row != null) {
            out.number(row.slot());
        } else {
            out.optionalText(entry.source()).text(entry.status().name());
        }
    }

    private static Entry readEntry(Input in, Map<Long, Entry> bySlot) {
        Entry entry = in.flag() ? bySlot.get(in.number()) : Entry.absent(in.optionalText(), Status.valueOf(in.text()));
        if (entry == null) {
            throw new CollectException("one of its rows has been deleted from collect_entry");
        }
        return entry;
    }
}
