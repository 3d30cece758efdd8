package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Window;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a closed set is made of. Its messages are {@linkplain InlineRows inline}, or stay in the rows that they were first written to. */
public final class Manifest {
    /** After the heading comes 0, or 1 and a run's path. This comes before either if the messages are inline. */
    private static final int INLINE = 2;

    /** After the entries, each of these may come with what it marks. So may the 0 of {@link #toSendAsItStands}. */
    private static final int NOTED_FAILURES = 1;

    private static final int WINDOW = 2;

    private Manifest() {}

    /** The start of a manifest, which is what an operator sees of the set. */
    public record Heading(TextKey key, CompletedBy completedBy, int size, long openedAt) {
        private static final Heading UNREADABLE = new Heading(TextKey.SHARED, CompletedBy.REQUEST, 0, 0);

        static Heading of(byte[] manifest) {
            return Objects.requireNonNullElse(orNull(manifest), UNREADABLE);
        }

        /** Null if the bytes end too soon. */
        static @Nullable Heading orNull(byte[] head) {
            try {
                return read(new Input(head));
            } catch (RuntimeException cutShort) {
                return null;
            }
        }

        private static Heading read(Input in) {
            return new Heading(new TextKey(in.text()), CompletedBy.valueOf(in.text()), in.integer(), in.number());
        }
    }

    /** What the manifests of one key start with. */
    static byte[] startOf(String key) {
        return new Output().text(key).toBytes();
    }

    /**
     * Writes a manifest.
     *
     * @param slots gives the slot of an entry's row, or null if it has none
     * @param inline those rows; null if they are in {@code collect_entry}
     */
    public static byte[] write(ClosedSet set, Function<Entry, @Nullable Long> slots, @Nullable List<EntryRow> inline) {
        Output out = new Output()
                .text(set.key().toString())
                .text(set.completedBy().name())
                .number(set.size())
                .number(set.openedAt());
        if (inline != null) {
            InlineRows.write(out.number(INLINE), inline);
        }

        out.optionalText(set.key() instanceof RunKey run ? run.path() : null);
        out.text(set.mode().name()).number(set.expected()).flag(set.complete()).optionalText(set.brokenBy());
        out.number(set.roster().wires().size());
        set.roster().wires().forEach(wire -> out.text(wire.name()).flag(wire.optional()));
        out.number(set.entries().size());
        set.entries().forEach(entry -> writeEntry(out, entry, slots.apply(entry)));
        Entry last = set.last();
        out.flag(last != null);
        if (last != null) {
            writeEntry(out, last, slots.apply(last));
        }
        if (set.window() != null) {
            out.number(WINDOW).number(set.window().start()).number(set.window().end());
        }
        Map<String, String> noted = new HashMap<>();
        for (Entry entry : set.entries()) {
            if (entry.status() == Status.MISSING && !entry.error().isEmpty()) {
                noted.put(Integer.toString(entry.index()), entry.error());
            }
        }
        return (noted.isEmpty() ? out : out.number(NOTED_FAILURES).texts(noted)).toBytes();
    }

    /** Null if the messages are not inline. A damaged manifest has none either, and fails when its set is restored. */
    static @Nullable List<EntryRow> inlineRows(UUID id, byte[] manifest) {
        try {
            Input in = new Input(manifest);
            Heading.read(in);
            return in.integer() == INLINE ? InlineRows.read(in, id) : null;
        } catch (RuntimeException damaged) {
            return null;
        }
    }

    /** A zero byte after its end marks a manifest whose set is to be sent as it stands. */
    static byte[] toSendAsItStands(byte[] manifest) {
        return Arrays.copyOf(manifest, manifest.length + 1);
    }

    /** The set without its entries. */
    static ClosedSet outline(byte[] manifest, WireIds wireIds) {
        return outline(new Input(manifest), wireIds);
    }

    private static ClosedSet outline(Input in, WireIds wireIds) {
        Heading heading = Heading.read(in);
        int next = in.integer();
        if (next == INLINE) {
            InlineRows.skip(in);
            next = in.integer();
        }
        String path = next == 0 ? null : in.text();
        Mode mode = Mode.valueOf(in.text());
        int expected = in.integer();
        boolean complete = in.flag();
        String brokenBy = in.optionalText();
        List<Wire> wires = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            String name = in.text();
            wires.add(new Wire(wireIds.idOf(name), name, in.flag()));
        }
        WireList roster = new WireList(wires);
        SetKey key = path == null ? heading.key() : new RunKey(heading.key().value(), heading.openedAt(), path, roster);
        return new ClosedSet(
                key,
                mode,
                heading.completedBy(),
                List.of(),
                roster,
                heading.size(),
                expected,
                complete,
                null,
                brokenBy,
                heading.openedAt());
    }

    static ClosedSet read(byte[] manifest, Map<Long, Entry> bySlot, WireIds wireIds) {
        Input in = new Input(manifest);
        ClosedSet outline = outline(in, wireIds);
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
        boolean asItStands = false;
        Window window = null;
        while (in.hasMore()) {
            int mark = in.integer();
            if (mark == WINDOW) {
                window = new Window(in.number(), in.number());
            } else if (mark == NOTED_FAILURES) {
                Map<String, String> noted = in.texts();
                entries.replaceAll(entry -> entry.status() == Status.MISSING
                        ? Entry.missing(entry.source(), noted.get(Integer.toString(entry.index())))
                                .place(entry.index(), 0)
                        : entry);
            } else {
                asItStands = true;
            }
        }
        ClosedSet set = outline.with(entries).with(last, null);
        return (asItStands ? withNothingRequired(set) : set).in(window);
    }

    /** Once every wire is optional, there is nothing left to raise an error for. */
    private static ClosedSet withNothingRequired(ClosedSet set) {
        WireList roster = new WireList(set.roster().wires().stream()
                .map(wire -> new Wire(wire.id(), wire.name(), true))
                .toList());
        List<Entry> entries = new ArrayList<>(set.entries());
        entries.replaceAll(entry -> entry.status() != Status.FAILED || roster.isOptional(entry.source())
                ? entry
                : Entry.absent(entry.source(), Status.MISSING).place(entry.index(), 0));
        boolean complete = set.complete() && entries.stream().noneMatch(entry -> entry.status() == Status.MISSING);
        SetKey key = set.key() instanceof RunKey run
                ? new RunKey(run.toString(), set.openedAt(), run.path(), roster)
                : set.key();
        CompletedBy by = set.completedBy().gaveUp() ? CompletedBy.REQUEST : set.completedBy();
        return new ClosedSet(
                key,
                set.mode(),
                by,
                entries,
                roster,
                set.size(),
                set.expected(),
                complete,
                set.last(),
                null,
                set.openedAt());
    }

    private static void writeEntry(Output out, Entry entry, @Nullable Long slot) {
        out.number(entry.index()).flag(slot != null);
        if (slot != null) {
            out.number(slot);
        } else {
            out.optionalText(entry.source()).text(entry.status().name());
        }
    }

    private static Entry readEntry(Input in, Map<Long, Entry> bySlot) {
        Entry entry = in.flag() ? bySlot.get(in.number()) : Entry.absent(in.optionalText(), Status.valueOf(in.text()));
        if (entry == null) {
            throw new StoreException("one of its rows has been deleted from collect_entry");
        }
        return entry;
    }
}
