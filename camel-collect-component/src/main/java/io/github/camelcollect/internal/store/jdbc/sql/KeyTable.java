package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.Scope;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** The statements on {@code collect_key}, which has the state of each key and its open set. */
public final class KeyTable extends Table {
    private static final String KEYS = "id, version, wake_at, opened_at, state FROM collect_key WHERE ";
    private static final String OPEN_KEYS = "SELECT " + KEYS + "collector = ? AND layout = ? AND opened_at >= ?";
    private static final String BY_AGE = " ORDER BY collector, layout, opened_at, id";

    public record DueKey(UUID id, long wakeAt) {}

    KeyTable(Repository repository) {
        super(repository);
    }

    /** Locks and reads those of these keys that exist. All nodes lock in one order. */
    public Map<UUID, KeyRow> lock(Collection<UUID> ids) {
        session().hasLockedKeys = true;
        return byId("SELECT " + KEYS + "id IN (?) ORDER BY id FOR UPDATE", ids, this::keyRow);
    }

    public boolean hasAny(Collection<UUID> ids) {
        return !queryIn("SELECT id FROM collect_key WHERE id IN (?)", ids, this::id)
                .isEmpty();
    }

    public List<KeyRow> find(UUID id) {
        return session().query("SELECT " + KEYS + "id = ?", this::keyRow, id);
    }

    /** A page of the keys with an open set, oldest first. */
    public List<KeyRow> findOpen(Scope scope, int offset, int limit) {
        String sql = OPEN_KEYS + BY_AGE + page(offset, limit);
        return session().query(sql, this::keyRow, scope.collector(), scope.layout(), Long.MIN_VALUE);
    }

    /** The page that follows a row, even if the rows before it have gone. */
    public List<KeyRow> findOpenAfter(Scope scope, KeyRow last, int limit) {
        String sql = OPEN_KEYS + " AND (opened_at > ? OR id > ?)" + BY_AGE + page(0, limit);
        return session()
                .query(
                        sql,
                        this::keyRow,
                        scope.collector(),
                        scope.layout(),
                        last.openedAt(),
                        last.openedAt(),
                        last.id());
    }

    /** The first keys that wake between two times. Between never and never are the open sets that have no time. */
    public Function<Scope, List<DueKey>> findDue(List<Scope> scopes, long from, long to, int limit) {
        String sql = "id, wake_at FROM collect_key WHERE collector = ? AND layout = ? AND wake_at BETWEEN ? AND ?"
                + (from == Long.MAX_VALUE ? " AND opened_at IS NOT NULL" : "") + " ORDER BY collector, layout, wake_at"
                + page(0, limit);
        return forEach(
                scopes,
                sql,
                scope -> List.of(scope.collector(), scope.layout(), from, to),
                row -> new DueKey(id(row), row.getLong(2)));
    }

    /** How many sets are open in each layout. */
    public Function<String, List<Map.Entry<String, Long>>> countOpen(List<String> collectors) {
        String sql = "layout, COUNT(opened_at) FROM collect_key WHERE collector = ? GROUP BY layout";
        return forEach(collectors, sql, List::of, row -> Map.entry(row.getString(1), row.getLong(2)));
    }

    /** The commit is a conflict if the key has a row by then. */
    public void insert(Scope in, KeyRow key) {
        add(
                Write.INSERT_KEY,
                key.version(),
                key.wakeAt(),
                key.openedAt(),
                key.state(),
                key.id(),
                in.collector(),
                in.layout());
    }

    /** The commit is a conflict unless the row still has its former version. */
    public void update(KeyRow row, long formerVersion) {
        add(Write.UPDATE_KEY, row.version(), row.wakeAt(), row.openedAt(), row.state(), row.id(), formerVersion);
    }

    public void delete(UUID id, long formerVersion) {
        add(Write.DELETE_KEY, id, formerVersion);
    }

    private KeyRow keyRow(ResultSet row) throws SQLException {
        return new KeyRow(id(row), row.getLong(2), row.getLong(3), row.getObject(4, Long.class), row.getBytes(5));
    }
}
