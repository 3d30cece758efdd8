package io.github.camelcollect.internal.store.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What one commit changes. Changes to one entry cancel out, so that the order of the statements never matters. */
final class Writes {
    /** Up to this many statements go to PostgreSQL as one text. More would fill its cache with one plan for each mix. */
    private static final int MAX_PIPELINED = 12;

    private final Map<Sql, List<@Nullable Object[]>> statements = new EnumMap<>(Sql.class);
    private final Map<UUID, Map<Long, EntryRow>> added = new HashMap<>();
    private long mark;

    /** In the order in which they run. Those that name a version fail the commit if the row no longer has it. */
    enum Sql {
        UPDATE_KEY(
                "UPDATE collect_key SET version = ?, wake_at = ?, opened_at = ?, state = ? WHERE id = ? AND version = ?"),
        DELETE_KEY("DELETE FROM collect_key WHERE id = ? AND version = ?"),
        INSERT_KEY(
                "INSERT INTO collect_key (version, wake_at, opened_at, state, id, collector, layout) VALUES (?, ?, ?, ?, ?, ?, ?)"),
        DELETE_SET("DELETE FROM collect_entry WHERE set_id = ?"),
        DELETE_ENTRY("DELETE FROM collect_entry WHERE set_id = ? AND slot = ?"),
        INSERT_ENTRY("INSERT INTO collect_entry (set_id, slot, arrived_at, content) VALUES (?, ?, ?, ?)"),
        INSERT_CLOSED(
                "INSERT INTO collect_closed (id, collector, closed_at, available_at, claim, attempts, last_error, manifest)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)"),
        MARK("UPDATE collect_node SET last_commit = ? WHERE id = ?");

        final String text;

        Sql(String text) {
            this.text = text;
        }

        private boolean isGuarded() {
            return this == UPDATE_KEY || this == DELETE_KEY;
        }

        /** Only an error stops the statements behind this one, and a failed cast is the way to raise one in plain SQL. */
        private void appendTo(StringBuilder pipeline) {
            if (isGuarded()) {
                pipeline.append("WITH changed AS (")
                        .append(text)
                        .append(
                                " RETURNING 1) SELECT CAST(CASE COUNT(*) WHEN 1 THEN '1'"
                                        + " ELSE 'camel-collect: another node was first, retrying' END AS INTEGER) FROM changed;");
            } else {
                pipeline.append(text).append(';');
            }
        }
    }

    /** Whether another node got in the way, so that nothing was written and a new attempt may succeed. */
    static boolean isConflict(SQLException failure) {
        return Session.isOneOf(failure, "40001", "40P01", "23505", "22P02", "90131");
    }

    void add(Sql sql, @Nullable Object... parameters) {
        statements.computeIfAbsent(sql, unused -> new ArrayList<>()).add(parameters);
    }

    void addEntry(UUID setId, EntryRow row) {
        added.computeIfAbsent(setId, unused -> new LinkedHashMap<>()).put(row.slot(), row);
    }

    /** The entry that this commit is to add, if there is one. */
    @Nullable
    EntryRow addedAt(UUID setId, long slot) {
        return added.getOrDefault(setId, Map.of()).get(slot);
    }

    void removeEntry(UUID setId, long slot) {
        Map<Long, EntryRow> ofSet = added.get(setId);
        if (ofSet == null || ofSet.remove(slot) == null) {
            add(Sql.DELETE_ENTRY, setId, slot);
        }
    }

    void removeSet(UUID setId) {
        added.remove(setId);
        add(Sql.DELETE_SET, setId);
    }

    /** Leaves a trace for {@link #haveLanded} that lasts even if another node delivers the set at once. */
    void mark(UUID node) {
        if (!statements.isEmpty() || !added.isEmpty()) {
            mark = Ids.token();
            add(Sql.MARK, mark, node);
        }
    }

    /** Whether the database shows that a commit whose answer never came did succeed. */
    boolean haveLanded(Session session) throws SQLException {
        if (mark != 0 && session.number("SELECT COUNT(*) FROM collect_node WHERE last_commit = ?", mark) > 0) {
            return true;
        }
        for (Map.Entry<UUID, Map<Long, EntryRow>> set : added.entrySet()) {
            for (EntryRow row : set.getValue().values()) {
                if (!row.isTally()) {
                    return EntryRow.at(session, set.getKey(), row.slot())
                            .filter(found -> found.arrivedAt() == row.arrivedAt()
                                    && Arrays.equals(found.content(), row.content()))
                            .isPresent();
                }
            }
        }
        return false;
    }

    /** Writes all or nothing. A few rows take one round trip to PostgreSQL, the commit included. */
    void commit(Session session) throws SQLException {
        added.forEach((setId, rows) ->
                rows.values().forEach(row -> add(Sql.INSERT_ENTRY, setId, row.slot(), row.arrivedAt(), row.content())));
        int count = 0;
        for (List<@Nullable Object[]> rows : statements.values()) {
            count += rows.size();
        }
        if (session.dialect == Dialect.POSTGRESQL && count > 0 && count <= MAX_PIPELINED) {
            pipeline(session);
        } else {
            batch(session);
        }
        session.commit();
    }

    private void pipeline(Session session) throws SQLException {
        StringBuilder text = new StringBuilder(512);
        List<@Nullable Object> parameters = new ArrayList<>();
        statements.forEach((sql, rows) -> rows.forEach(row -> {
            sql.appendTo(text);
            Collections.addAll(parameters, row);
        }));
        session.update(text.append(session.inTransaction() ? "COMMIT" : "").toString(), parameters.toArray());
    }

    private void batch(Session session) throws SQLException {
        session.begin();
        for (Map.Entry<Sql, List<@Nullable Object[]>> statement : statements.entrySet()) {
            int[] changed = session.updateEach(statement.getKey().text, statement.getValue());
            if (statement.getKey().isGuarded() && Arrays.stream(changed).anyMatch(rows -> rows == 0)) {
                throw new SQLException("another node was first", "40001");
            }
        }
    }
}
