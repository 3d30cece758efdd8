package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Window;
import io.github.camelcollect.internal.engine.rule.KeyTime;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.jdbc.lease.InlineRows;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a row of {@code collect_key} holds: the numbers that a rule keeps for one key, and where that key's entries are. */
abstract class KeyState extends OpenSet {
    final KeyedSets owner;
    final UUID rowId;
    final WireSlots wires;

    /** Whose entries are the open set's. It becomes the id of the closed set. */
    UUID setId = Ids.next();

    /** Whose entries wait for a later set. */
    UUID queueId = Ids.next();

    boolean hasSpare;

    /** Whether the open set's entries are in {@code collect_entry}, and not {@linkplain InlineRows inline}. */
    boolean isInTable;

    /** 0 while there is no row. */
    long version;

    /** No later than the set is due. It is not moved on as messages come, which spares the index. */
    long wakeAt = NEVER;

    KeyState(KeyedSets owner, UUID rowId, String key) {
        super(new TextKey(key));
        this.owner = owner;
        this.rowId = rowId;
        wires = new WireSlots(owner.context.wireIds());
    }

    static String keyOf(KeyRow row) {
        return new Input(row.state()).text();
    }

    final boolean hasWires() {
        return owner.layout == SetLayout.SLOTS;
    }

    final long slotOf(int position) {
        return hasWires() && position >= 0 ? wires.at(position).slot : position;
    }

    final int positionOf(long slot) {
        return hasWires() && slot >= 0 ? wires.all().get((int) slot).position : (int) slot;
    }

    /** Returns the entries that are inline. */
    final List<EntryRow> restore(KeyRow row) {
        version = row.version();
        wakeAt = row.wakeAt();
        Input in = new Input(row.state());
        in.text();
        setId = in.id();
        queueId = in.id();
        wires.read(in);
        open = in.flag();
        hasSpare = in.flag();
        openedAt = in.number();
        touchedAt = in.number();
        long keptUntil = in.number();
        filled = in.integer();
        arrived = in.integer();
        queued = in.integer();
        expected = in.integer();
        extent = in.integer();
        lastPosition = positionOf(in.number());
        long amount = in.number();
        bytes = owner.layout == SetLayout.BATCH ? amount : 0;
        failuresHeld = (int) (amount - bytes);
        changeValue = in.optionalText();
        dueAt = open ? keptUntil : 0;
        rememberedUntil = open || changeValue != null ? 0 : keptUntil;
        notedFailures = in.hasMore() ? in.texts() : Map.of();
        sent = in.hasMore() && in.flag();
        terms = in.hasMore() ? new PerMessageLimits(in.number(), in.number(), in.number()) : PerMessageLimits.NONE;
        for (int left = in.hasMore() ? in.count() : 0; left > 0; left--) {
            sticky = new HashSet<>(sticky);
            sticky.add(in.text());
        }
        time = in.hasMore() && in.flag() ? readTime(in) : null;
        boolean isInline = in.hasMore() && in.flag();
        isInTable = open && !isInline;
        return isInline ? InlineRows.read(in, setId) : List.of();
    }

    /** Brings the row up to date, and says whether that takes a statement. */
    final boolean save(Repository repository, long now) {
        long before = version;
        if (isVacant()) {
            version = 0;
            wakeAt = NEVER;
            if (before != 0) {
                repository.keys.delete(rowId, before);
            }
            return before != 0;
        }
        version = Ids.token();
        wakeAt = wakeAt <= now ? keptUntil() : Math.min(wakeAt, keptUntil());
        List<EntryRow> inline =
                open && !isInTable ? repository.entries.writes().takeBack(setId, InlineRows.MAX_OPEN_BYTES) : null;
        isInTable = open && inline == null;
        KeyRow row = new KeyRow(rowId, version, wakeAt, open ? openedAt : null, state(inline));
        if (before == 0) {
            repository.keys.insert(owner.scope, row);
        } else {
            repository.keys.update(row, before);
        }
        return true;
    }

    private byte[] state(@Nullable List<EntryRow> inline) {
        Output out = new Output().text(key.toString()).id(setId).id(queueId);
        wires.write(out);
        out.flag(open).flag(hasSpare).number(openedAt).number(touchedAt).number(keptUntil());
        out.number(filled).number(arrived).number(queued).number(expected).number(extent);
        out.number(slotOf(lastPosition)).number(bytes + failuresHeld).optionalText(changeValue);
        // Format 1 may end here, or after the limits.
        out.texts(notedFailures)
                .flag(sent)
                .number(terms.count())
                .number(terms.timeout())
                .number(terms.lifetime());
        out.number(sticky.size());
        sticky.forEach(out::text);
        out.flag(time != null);
        if (time != null) {
            write(out, time);
        }
        out.flag(inline != null);
        if (inline != null) {
            InlineRows.write(out, inline);
        }

        return out.toBytes();
    }

    private static void write(Output out, KeyTime time) {
        Consumer<Window> write = window -> out.number(window.start()).number(window.end());
        out.number(time.highest()).number(time.taken()).flag(time.first() != null);
        Optional.ofNullable(time.first()).ifPresent(write);
        out.number(time.left().size());
        time.left().forEach(write);
    }

    private static KeyTime readTime(Input in) {
        Supplier<Window> read = () -> new Window(in.number(), in.number());
        return new KeyTime(
                in.number(),
                in.number(),
                in.flag() ? read.get() : null,
                Stream.generate(read).limit(in.count()).toList());
    }
}
