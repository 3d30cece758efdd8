package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.engine.StoreException;
import io.github.camelcollect.internal.store.jdbc.sql.DatabaseException.Kind;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** MariaDB, alone or as a Galera cluster, and MySQL 8. */
final class MariaDbDialect implements Dialect {
    private static final String VARIABLES = """
            SHOW VARIABLES WHERE Variable_name IN ('idle_transaction_timeout', 'wait_timeout', 'innodb_lock_wait_timeout',
            'sql_mode', 'wsrep_on', 'wsrep_sync_wait', 'max_allowed_packet')""";
    private static final String APPEND =
            "UPDATE collect_entry SET content = CONCAT(content, ?) WHERE set_id = ? AND slot = ?";
    private static final int CONTENT = 3;

    /**
     * A batch of deletes is a statement for each row, so these delete many at once. Versions and claims are random, so a row that has
     * one of those listed has its own. Without the hint, a small table would be scanned, which waits for each row that is locked.
     */
    private static final Map<Write, String> DELETIONS = Map.of(
            Write.DELETE_KEY, "DELETE t FROM collect_key t FORCE INDEX (PRIMARY) WHERE id IN (?) AND version IN (?)",
            Write.DELETE_CLOSED, "DELETE t FROM collect_closed t FORCE INDEX (PRIMARY) WHERE id IN (?)",
            Write.DELETE_LEASED,
                    "DELETE t FROM collect_closed t FORCE INDEX (PRIMARY) WHERE id IN (?) AND claim IN (?)");

    /** The server would turn a list of 1,000 into a join. */
    private static final int MAX_DELETED = 500;

    private int maxRow;
    private boolean isGalera;

    @Override
    public String setUp(Session session) {
        Map<String, String> former = session.queryMap(VARIABLES, row -> Map.entry(row.getString(1), row.getString(2)));
        maxRow = Integer.parseInt(former.getOrDefault("max_allowed_packet", "")) - 1024;
        isGalera = "ON".equals(former.get("wsrep_on"));
        // A node that freezes in a transaction must lose its locks. MySQL can only limit the silence of a whole
        // connection.
        String silence = former.containsKey("idle_transaction_timeout") ? "idle_transaction_timeout" : "wait_timeout";
        Map<String, String> ours =
                new HashMap<>(Map.of(silence, "5", "innodb_lock_wait_timeout", "8", "sql_mode", "STRICT_ALL_TABLES"));
        if (isGalera) {
            // A transaction then sees all that other nodes have committed before it.
            ours.put("wsrep_sync_wait", "1");
        }
        session.execute(set(ours));
        session.readCommitted();
        former.keySet().retainAll(ours.keySet());
        return set(former);
    }

    private static String set(Map<String, String> variables) {
        StringJoiner sql = new StringJoiner(", ", "SET SESSION ", "");
        variables.forEach(
                (name, value) -> sql.add(name + " = " + (name.equals("sql_mode") ? "'" + value + "'" : value)));
        return sql.toString();
    }

    @Override
    public void check(Session session) {
        if (session.number("SELECT @@innodb_flush_log_at_trx_commit") == 0) {
            throw new UnusableDatabaseException("the database delays its writes, so a crash would lose messages that"
                    + " were acknowledged. Set innodb_flush_log_at_trx_commit=1 on the server.");
        } else if (session.number("SELECT @@log_bin AND @@sql_log_bin AND @@binlog_format = 'STATEMENT'") != 0) {
            throw new UnusableDatabaseException("the database has binlog_format=STATEMENT, with which it refuses the"
                    + " collector's READ COMMITTED transactions. Set binlog_format to ROW or MIXED on the server.");
        }
    }

    @Override
    public Kind kindOf(SQLException failure) {
        return switch (failure.getErrorCode()) {
            case 1020, 1062, 1213 -> Kind.CONFLICT;
            case 1290, 1792, 1836 -> Kind.READ_ONLY;
            case 1044, 1142 -> Kind.DENIED;
            case 1146 -> Kind.MISSING_TABLE;
            default -> "40001".equals(failure.getSQLState()) ? Kind.CONFLICT : Kind.OTHER;
        };
    }

    /**
     * A driver may send a whole batch as one packet, in which each byte may take two. So a batch holds a third of a packet.
     * On Galera it holds one row, since a batch that loses a conflict there can report success for rows that were rolled back.
     */
    @Override
    public void write(Session session, Map<Write, List<@Nullable Object[]>> writes, boolean commitIsNext) {
        writes.forEach((write, rows) -> {
            String deletion = DELETIONS.get(write);
            if (deletion != null && rows.size() > 1) {
                for (int first = 0; first < rows.size(); first += MAX_DELETED) {
                    delete(session, write, deletion, rows.subList(first, Math.min(first + MAX_DELETED, rows.size())));
                }
                return;
            }
            int first = 0;
            long bytes = 0;
            for (int next = 0; next < rows.size(); next++) {
                long size = sizeOf(rows.get(next));
                if (next > first && (isGalera || bytes + size > maxRow / 3)) {
                    batch(session, write, rows.subList(first, next));
                    first = next;
                    bytes = 0;
                }
                bytes += size;
            }
            batch(session, write, rows.subList(first, rows.size()));
        });
    }

    private static void delete(Session session, Write write, String sql, List<@Nullable Object[]> rows) {
        List<@Nullable Object> byColumn = new ArrayList<>();
        for (int column = 0; column < rows.get(0).length; column++) {
            for (@Nullable Object[] row : rows) {
                byColumn.add(row[column]);
            }
        }
        int deleted = session.update(sql.replace("?", "?" + ",?".repeat(rows.size() - 1)), byColumn.toArray());
        if (write.isGuarded() && deleted != rows.size()) {
            throw DatabaseException.conflict();
        }
    }

    /** A large message is alone in its batch, and is written a piece at a time. */
    private void batch(Session session, Write write, List<@Nullable Object[]> rows) {
        @Nullable Object[] row = rows.get(0);
        int piece = maxRow / 3;
        if (write == Write.INSERT_ENTRY && row[CONTENT] instanceof byte[] content && content.length > piece) {
            session.update(write.sql, row[0], row[1], row[2], new byte[0]);
            for (int from = 0; from < content.length; from += piece) {
                session.update(
                        APPEND,
                        Arrays.copyOfRange(content, from, Math.min(from + piece, content.length)),
                        row[0],
                        row[1]);
            }
        } else {
            session.batch(write, rows);
        }
    }

    /** Refuses a row that could not be read back. */
    private long sizeOf(@Nullable Object[] row) {
        long size = 0;
        for (Object value : row) {
            size += value instanceof byte[] bytes
                    ? bytes.length
                    : value instanceof String text ? 3L * text.length() : 20;
        }
        if (size > maxRow) {
            throw new StoreException("the message or its set takes " + size + " bytes, and the database takes at most "
                    + maxRow + ". Raise its max_allowed_packet, or send a reference to the data.");
        }
        return size;
    }

    @Override
    public Object parameter(Object value) {
        return value instanceof UUID id
                ? ByteBuffer.allocate(16)
                        .putLong(id.getMostSignificantBits())
                        .putLong(id.getLeastSignificantBits())
                        .array()
                : value;
    }

    @Override
    public String literal(UUID id) {
        return "x'" + id.toString().replace("-", "") + "'";
    }

    @Override
    public UUID id(ResultSet row, int column) throws SQLException {
        ByteBuffer bytes = ByteBuffer.wrap(row.getBytes(column));
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    @Override
    public String page(int offset, int limit) {
        return " LIMIT " + limit + " OFFSET " + offset;
    }

    /** Each server runs only the comment that is meant for it, and MariaDB before 10.6 neither. */
    @Override
    public String skipLocked() {
        return " /*M!100600 SKIP LOCKED */ /*!80001 SKIP LOCKED */";
    }

    @Override
    public String clock() {
        return "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))";
    }

    @Override
    public String currentSchema() {
        return "DATABASE()";
    }

    @Override
    public String script() {
        return "schema-mariadb.sql";
    }
}
