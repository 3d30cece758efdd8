package io.github.camelcollect.internal.store.jdbc.sql;

import static io.github.camelcollect.internal.store.jdbc.sql.BulkStatement.Column.BYTES;
import static io.github.camelcollect.internal.store.jdbc.sql.BulkStatement.Column.ID;
import static io.github.camelcollect.internal.store.jdbc.sql.BulkStatement.Column.NUMBER;
import static io.github.camelcollect.internal.store.jdbc.sql.BulkStatement.Column.TEXT;

/** The statements that the {@link Repository} gathers and writes in bulk, in the order in which they run. */
enum Write {
    UPDATE_KEY(
            "UPDATE collect_key SET version = ?, wake_at = ?, opened_at = ?, state = ? WHERE id = ? AND version = ?",
            true,
            NUMBER,
            NUMBER,
            NUMBER,
            BYTES,
            ID,
            NUMBER),
    DELETE_KEY("DELETE FROM collect_key WHERE id = ? AND version = ?", true, ID, NUMBER),
    INSERT_KEY(
            "INSERT INTO collect_key (version, wake_at, opened_at, state, id, collector, layout) VALUES (?, ?, ?, ?, ?, ?, ?)",
            false,
            NUMBER,
            NUMBER,
            NUMBER,
            BYTES,
            ID,
            TEXT,
            TEXT),
    DELETE_ENTRIES("DELETE FROM collect_entry WHERE set_id = ?", false, ID),
    DELETE_ENTRY("DELETE FROM collect_entry WHERE set_id = ? AND slot = ?", false, ID, NUMBER),
    MOVE_ENTRY(
            "UPDATE collect_entry SET set_id = ?, slot = ?, arrived_at = ? WHERE set_id = ? AND slot = ?",
            true,
            ID,
            NUMBER,
            NUMBER,
            ID,
            NUMBER),
    INSERT_ENTRY(
            "INSERT INTO collect_entry (set_id, slot, arrived_at, content) VALUES (?, ?, ?, ?)",
            false,
            ID,
            NUMBER,
            NUMBER,
            BYTES),
    /** For MariaDB alone. */
    APPEND_CONTENT(
            "UPDATE collect_entry SET content = CONCAT(content, ?) WHERE set_id = ? AND slot = ?",
            false,
            BYTES,
            ID,
            NUMBER),
    INSERT_CLOSED(
            "INSERT INTO collect_closed (available_at, claim, attempts, last_error, id, collector, closed_at, manifest) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            false,
            NUMBER,
            NUMBER,
            NUMBER,
            TEXT,
            ID,
            TEXT,
            NUMBER,
            BYTES),
    UPDATE_CLOSED(
            "UPDATE collect_closed SET available_at = ?, claim = ?, attempts = ?, last_error = ? WHERE id = ?",
            false,
            NUMBER,
            NUMBER,
            NUMBER,
            TEXT,
            ID),
    DELETE_CLOSED("DELETE FROM collect_closed WHERE id = ?", false, ID),
    INSERT_NODE(
            "INSERT INTO collect_node (definition, alive_until, id, collector, layout) VALUES (?, ?, ?, ?, ?)",
            false,
            TEXT,
            NUMBER,
            ID,
            TEXT,
            TEXT),
    UPDATE_NODE("UPDATE collect_node SET definition = ?, alive_until = ? WHERE id = ?", false, TEXT, NUMBER, ID),
    DELETE_NODE("DELETE FROM collect_node WHERE id = ?", false, ID),
    MARK_COMMIT("UPDATE collect_node SET last_commit = ? WHERE id = ?", false, NUMBER, ID);

    @SuppressWarnings("ImmutableEnumChecker")
    final BulkStatement statement;

    Write(String sql, boolean guarded, BulkStatement.Column... columns) {
        statement = new BulkStatement(sql, guarded, columns);
    }
}
