package io.github.camelcollect.internal.store.jdbc.sql;

/** The statements that the {@link Repository} gathers and writes in bulk, in the order in which they run. */
enum Write {
    UPDATE_KEY(
            "UPDATE collect_key SET version = ?, wake_at = ?, opened_at = ?, state = ? WHERE id = ? AND version = ?"),
    DELETE_KEY("DELETE FROM collect_key WHERE id = ? AND version = ?"),
    INSERT_KEY(insert("collect_key", "version, wake_at, opened_at, state, id, collector, layout")),
    DELETE_ENTRIES("DELETE FROM collect_entry WHERE set_id = ?"),
    DELETE_ENTRY("DELETE FROM collect_entry WHERE set_id = ? AND slot = ?"),
    MOVE_ENTRY("UPDATE collect_entry SET set_id = ?, slot = ?, arrived_at = ? WHERE set_id = ? AND slot = ?"),
    INSERT_ENTRY(insert("collect_entry", "set_id, slot, arrived_at, content")),
    INSERT_CLOSED(
            insert("collect_closed", "available_at, claim, attempts, last_error, id, collector, closed_at, manifest")),
    UPDATE_CLOSED("UPDATE collect_closed SET available_at = ?, claim = ?, attempts = ?, last_error = ? WHERE id = ?"),
    DELETE_CLOSED("DELETE FROM collect_closed WHERE id = ?"),
    DELETE_LEASED("DELETE FROM collect_closed WHERE id = ? AND claim = ?"),
    INSERT_ORIGIN(insert("collect_origin", "id, log_id, place, marks")),
    UPDATE_ORIGIN("UPDATE collect_origin SET place = ?, marks = ? WHERE id = ? AND place = ? AND marks = ?"),
    DELETE_ORIGIN("DELETE FROM collect_origin WHERE id = ? AND place = ?"),
    INSERT_NODE(insert("collect_node", "definition, alive_until, id, collector, layout")),
    UPDATE_NODE("UPDATE collect_node SET definition = ?, alive_until = ? WHERE id = ?"),
    DELETE_NODE("DELETE FROM collect_node WHERE id = ?"),
    MARK_COMMIT("UPDATE collect_node SET last_commit = ? WHERE id = ?");

    final String sql;

    Write(String sql) {
        this.sql = sql;
    }

    /** Whether a row that is not found means that another node has changed it, so that the commit is a conflict. */
    boolean isGuarded() {
        return this == UPDATE_KEY || this == DELETE_KEY || this == MOVE_ENTRY || this == UPDATE_ORIGIN;
    }

    private static String insert(String table, String columns) {
        return "INSERT INTO " + table + " (" + columns + ") VALUES (" + columns.replaceAll("\\w+", "?") + ")";
    }
}
