package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.OpenSet;
import io.github.camelcollect.internal.engine.TextKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;

/** A row of {@code collect_key}: the numbers that a rule keeps for one key, and where that key's entries are. */
abstract class KeyRow extends OpenSet {
    static final String SELECT = "SELECT id, version, wake_at, state FROM collect_key WHERE ";

    final Shelf shelf;
    final UUID rowId;
    final Lanes lanes;
    /** Whose entries are the open set's. It becomes the id of the closed set. */
    UUID setId = Ids.next();
    /** Whose entries wait for a later set. */
    UUID queueId = Ids.next();

    boolean hasSpare;
    /** 0 while there is no row. */
    long version;
    /** No later than the set is due. It is not moved on as messages come, which spares the index. */
    long wakeAt = NEVER;

    @SuppressWarnings("ArrayRecordComponent")
    record Stored(UUID rowId, long version, long wakeAt, byte[] state) {
        static Stored read(ResultSet row) throws SQLException {
            return new Stored(row.getObject(1, UUID.class), row.getLong(2), row.getLong(3), row.getBytes(4));
        }

        String key() {
            return new Input(state).text();
        }
    }

    KeyRow(Shelf shelf, UUID rowId, String key) {
        super(new TextKey(key));
        this.shelf = shelf;
        this.rowId = rowId;
        lanes = new Lanes(shelf.wireIds());
    }

    final boolean hasWires() {
        return shelf.layout() == Layout.SLOTS;
    }

    final long slotOf(int position) {
        return hasWires() && position >= 0 ? lanes.at(position).slot : position;
    }

    final int positionOf(long slot) {
        return hasWires() && slot >= 0 ? lanes.all().get((int) slot).position : (int) slot;
    }

    final void restore(Stored stored) {
        version = stored.version();
        wakeAt = stored.wakeAt();
        Input in = new Input(stored.state());
        in.text();
        setId = in.id();
        queueId = in.id();
        lanes.read(in);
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
        bytes = shelf.layout() == Layout.BATCH ? amount : 0;
        failuresHeld = (int) (amount - bytes);
        changeValue = in.optionalText();
        dueAt = open ? keptUntil : 0;
        rememberedUntil = open || changeValue != null ? 0 : keptUntil;
    }

    /** Adds the statement that brings the row up to date, and says whether there is one. */
    final boolean save(Writes writes, long now) {
        long before = version;
        if (isVacant()) {
            version = 0;
            wakeAt = NEVER;
            if (before != 0) {
                writes.add(Writes.Sql.DELETE_KEY, rowId, before);
            }
            return before != 0;
        }
        version = Ids.token();
        wakeAt = wakeAt <= now ? keptUntil() : Math.min(wakeAt, keptUntil());
        Object since = Session.Absent.NUMBER.or(open ? openedAt : null);
        if (before == 0) {
            writes.add(
                    Writes.Sql.INSERT_KEY,
                    version,
                    wakeAt,
                    since,
                    state(),
                    rowId,
                    shelf.collector(),
                    shelf.layout().name());
        } else {
            writes.add(Writes.Sql.UPDATE_KEY, version, wakeAt, since, state(), rowId, before);
        }
        return true;
    }

    private byte[] state() {
        Output out = new Output().text(key.toString()).id(setId).id(queueId);
        lanes.write(out);
        out.flag(open).flag(hasSpare).number(openedAt).number(touchedAt).number(keptUntil());
        out.number(filled).number(arrived).number(queued).number(expected).number(extent);
        return out.number(slotOf(lastPosition))
                .number(bytes + failuresHeld)
                .optionalText(changeValue)
                .toBytes();
    }
}
