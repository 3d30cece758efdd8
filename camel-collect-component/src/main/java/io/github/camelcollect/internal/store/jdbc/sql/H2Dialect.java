package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.sql.DatabaseException.Kind;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * H2 writes all its tables to the file at each commit. If another connection is changing rows at that moment, a crash leaves
 * their indexes damaged for good. So the file must hold the collectors' tables alone, and their transactions take turns.
 */
final class H2Dialect implements Dialect {
    /** Two data sources may lead to one file, so each lock goes by the file's path. */
    private static final Map<String, ReentrantLock> TURNS = new ConcurrentHashMap<>();

    private static final String OTHER_TABLES = """
            SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE UPPER(TABLE_SCHEMA) NOT IN ('INFORMATION_SCHEMA', 'PG_CATALOG')
            AND TABLE_TYPE = 'BASE TABLE' AND LOWER(TABLE_NAME) NOT IN
            ('collect_key', 'collect_entry', 'collect_closed', 'collect_node', 'collect_origin', 'collect_format') ORDER BY 1""";
    private static final String WRITE_DELAY =
            "SELECT DISTINCT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'";

    /** Null for a database in memory. */
    private @Nullable ReentrantLock turn;

    private @Nullable H2File file;

    @Override
    public String setUp(Session session) {
        String path = session.text("SELECT COALESCE(DATABASE_PATH(), '-')");
        if (!path.equals("-")) {
            refuseOtherTables(session, path);
            turn = TURNS.computeIfAbsent(path, unused -> new ReentrantLock(true));
            file = H2File.of(session);
        }
        String undo = "SET LOCK_TIMEOUT " + session.number("SELECT LOCK_TIMEOUT()");
        session.execute("SET LOCK_TIMEOUT 8000");
        session.readCommitted();
        return undo;
    }

    private static void refuseOtherTables(Session session, String path) {
        List<String> others = session.query(OTHER_TABLES, row -> row.getString(1));
        if (!others.isEmpty()) {
            throw new UnusableDatabaseException(
                    "the H2 file " + path + " also holds other tables, such as " + others.get(0)
                            + ", and a crash could damage them. Give dataSource an H2 file of its own, and move any collect_ tables"
                            + " there with H2's SCRIPT and RUNSCRIPT. Or use PostgreSQL or MariaDB.");
        }
    }

    @Override
    public void check(Session session) {
        try {
            if (!session.query(WRITE_DELAY, row -> row.getString(1)).equals(List.of("0"))) {
                session.execute("SET WRITE_DELAY 0");
            }
        } catch (DatabaseException e) {
            throw e.kind != Kind.DENIED
                    ? e
                    : new UnusableDatabaseException(
                            "H2 delays its writes, so a crash would lose messages that were"
                                    + " acknowledged, and this user may not change that. Connect as an admin, or have one run SET WRITE_DELAY 0.");
        }
    }

    @Override
    public Kind kindOf(SQLException failure) {
        return switch (String.valueOf(failure.getSQLState())) {
            case "40001", "23505", "90131" -> Kind.CONFLICT;
            case "90096", "90040" -> Kind.DENIED;
            case "42S02", "42S03", "42S04" -> Kind.MISSING_TABLE;
            default -> Kind.OTHER;
        };
    }

    @Override
    public boolean takesTurns() {
        return turn != null;
    }

    @Override
    public void beforeTransaction(Session session) {
        if (turn != null) {
            turn.lock();
        }
    }

    @Override
    public void afterTransaction(boolean committedWrites) throws SQLException {
        try {
            if (committedWrites && file != null) {
                file.afterCommit();
            }
        } finally {
            if (turn != null && turn.isHeldByCurrentThread()) {
                turn.unlock();
            }
        }
    }
}
