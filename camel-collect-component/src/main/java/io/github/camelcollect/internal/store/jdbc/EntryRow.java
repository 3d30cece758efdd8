package io.github.camelcollect.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A row of {@code collect_entry}. One without content only notes that its position is accounted for. */
@SuppressWarnings("ArrayRecordComponent")
record EntryRow(long slot, long arrivedAt, byte[] content) {
    /** The slot of the entry that is kept only so that there is a message to copy. */
    static final long SPARE = -1;

    private static final String SELECT = "SELECT slot, arrived_at, content FROM collect_entry WHERE set_id = ?";

    static List<EntryRow> allOf(Session session, UUID setId) throws SQLException {
        return session.query(SELECT, EntryRow::read, setId);
    }

    static Optional<EntryRow> at(Session session, UUID setId, long slot) throws SQLException {
        return session.query(SELECT + " AND slot = ?", EntryRow::read, setId, slot).stream()
                .findFirst();
    }

    boolean isTally() {
        return content.length == 0;
    }

    private static EntryRow read(ResultSet row) throws SQLException {
        return new EntryRow(row.getLong(1), row.getLong(2), row.getBytes(3));
    }
}
