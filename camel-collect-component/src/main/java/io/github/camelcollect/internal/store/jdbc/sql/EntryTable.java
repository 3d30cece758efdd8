package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The statements on {@code collect_entry}, which has the messages of the sets. */
public final class EntryTable extends Table {
    /** The set under which large contents wait between their upload and the commit that moves them into their own. */
    public static final UUID UPLOADS = new UUID(0, 0);

    /** The set whose entries are the ids of deleted sets that still have rows. */
    static final UUID GARBAGE = new UUID(0, 1);

    private static final String ENTRIES = "SELECT set_id, slot, arrived_at, OCTET_LENGTH(content), CASE WHEN"
            + " OCTET_LENGTH(content) <= ? THEN content ELSE SUBSTRING(content, 1, " + HEAD
            + ") END FROM collect_entry WHERE ";

    EntryWrites writes = new EntryWrites();

    EntryTable(Repository repository) {
        super(repository);
    }

    /** All entries of sets that are known to have few. Of a content longer than {@code maxLength}, only the head. */
    public List<EntryRow> findAll(Collection<UUID> setIds, int maxLength) {
        return queryIn(ENTRIES + "set_id IN (?)", setIds, this::entryRow, maxLength);
    }

    /** A page of a set's entries, from a slot on. */
    public List<EntryRow> findPage(UUID setId, long fromSlot, int limit, int maxLength) {
        String sql = ENTRIES + "set_id = ? AND slot >= ? ORDER BY set_id, slot" + page(0, limit);
        return session().query(sql, this::entryRow, maxLength, setId, fromSlot);
    }

    public Optional<EntryRow> find(UUID setId, long slot, int maxLength) {
        return session().query(ENTRIES + "set_id = ? AND slot = ?", this::entryRow, maxLength, setId, slot).stream()
                .findFirst();
    }

    public List<Long> findSlots(UUID setId) {
        return session().query("SELECT slot FROM collect_entry WHERE set_id = ?", row -> row.getLong(1), setId);
    }

    /** The whole content of a row, which this transaction may be about to move. */
    public byte[] contentOf(EntryRow row) {
        EntryRow stored = writes.asStored(row);
        // Unless the key is locked, another node may have delivered the set since.
        return row.isWhole()
                ? row.content()
                : find(stored.setId(), stored.slot(), Integer.MAX_VALUE)
                        .orElseThrow(DatabaseException::conflict)
                        .content();
    }

    /** What this transaction is to change in the table. */
    public EntryWrites writes() {
        return writes;
    }

    /** The slots and lengths of a set's first entries. */
    List<Map.Entry<Long, Integer>> findLengths(UUID setId, int limit) {
        String sql = "SELECT slot, OCTET_LENGTH(content) FROM collect_entry WHERE set_id = ? ORDER BY set_id, slot"
                + page(0, limit);
        return session().query(sql, row -> Map.entry(row.getLong(1), row.getInt(2)), setId);
    }

    void deleteUploadsBefore(long time) {
        session().update("DELETE FROM collect_entry WHERE set_id = ? AND arrived_at < ?", UPLOADS, time);
    }

    private EntryRow entryRow(ResultSet row) throws SQLException {
        return new EntryRow(id(row), row.getLong(2), row.getLong(3), row.getInt(4), row.getBytes(5));
    }
}
