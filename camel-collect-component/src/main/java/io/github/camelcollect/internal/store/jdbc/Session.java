package io.github.camelcollect.internal.store.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A connection, with the few ways in which it is used. Outside {@link #begin} each statement commits by itself. */
final class Session {
    private static final int SILENCE_MILLIS = 10_000;
    private static final int ROWS_PER_FETCH = 500;

    final Dialect dialect;
    private final Connection connection;
    private final @Nullable H2Header h2Header;
    private final List<Undo> undos = new ArrayList<>();
    private boolean closed;
    private long lastHeard;

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private record Undo(String sql, List<String> parameters) {}

    private Session(Connection connection) throws SQLException {
        this.connection = connection;
        dialect = Dialect.of(connection);
        h2Header = dialect == Dialect.H2 ? H2Header.of(connection) : null;
    }

    /** Borrows a connection and makes sure of the tables. */
    static Session open(DataSource dataSource) throws SQLException {
        Connection connection = dataSource.getConnection();
        Session session = null;
        try {
            session = new Session(connection);
            connection.setAutoCommit(true);
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            session.setPatience(1);
            session.dialect.prepare(session);
            Schema.ensure(session);
            return session;
        } catch (SQLException | RuntimeException e) {
            if (session == null) {
                connection.close();
            } else {
                session.close();
            }
            throw e;
        }
    }

    static boolean isOneOf(SQLException failure, String... states) {
        return Arrays.asList(states).contains(failure.getSQLState());
    }

    void begin() throws SQLException {
        connection.setAutoCommit(false);
        lastHeard = System.nanoTime();
    }

    /** Called during long work in a transaction, which the database would otherwise take for a frozen node's and end. */
    boolean showLife() throws SQLException {
        boolean overdue = System.nanoTime() - lastHeard > TimeUnit.SECONDS.toNanos(1) && inTransaction();
        if (overdue) {
            number("SELECT 1");
            lastHeard = System.nanoTime();
        }
        return overdue;
    }

    /** Sets for how many times longer than usual the database may be silent. */
    void setPatience(int times) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, times * SILENCE_MILLIS);
    }

    boolean inTransaction() throws SQLException {
        return !closed && !connection.getAutoCommit();
    }

    void commit() throws SQLException {
        if (inTransaction()) {
            connection.commit();
            connection.setAutoCommit(true);
            secureCommits();
        }
    }

    void rollBack() throws SQLException {
        if (inTransaction()) {
            connection.rollback();
            connection.setAutoCommit(true);
        }
    }

    /** Rolls back, and says whether the connection can still be used. */
    boolean recover() {
        try {
            rollBack();
            return connection.isValid(1);
        } catch (SQLException broken) {
            return false;
        }
    }

    <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(ROWS_PER_FETCH);
            try (ResultSet rows = bind(statement, parameters).executeQuery()) {
                List<T> read = new ArrayList<>();
                while (rows.next()) {
                    read.add(reader.read(rows));
                }
                return read;
            }
        }
    }

    /** The one number that a query gives; 0 for null. */
    long number(String sql, @Nullable Object... parameters) throws SQLException {
        return query(sql, row -> row.getLong(1), parameters).get(0);
    }

    int update(String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters).execute();
            secureCommits();
            return statement.getUpdateCount();
        }
    }

    /** Runs a statement once for each row of parameters, and returns how many rows each run changed. */
    int[] updateEach(String sql, Collection<@Nullable Object[]> rows) throws SQLException {
        if (rows.isEmpty()) {
            return new int[0];
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (@Nullable Object[] row : rows) {
                bind(statement, row).addBatch();
            }
            return statement.executeBatch();
        }
    }

    /** A parameter for {@code = ANY(?)}. */
    Object array(Collection<UUID> ids) throws SQLException {
        return connection.createArrayOf("uuid", ids.toArray(UUID[]::new));
    }

    /** Notes how to put a setting back, as the connection's next user would notice it. */
    void undoOnClose(String sql, String... parameters) {
        undos.add(new Undo(sql, List.of(parameters)));
    }

    void close() {
        try (connection) {
            rollBack();
            for (Undo undo : undos) {
                update(undo.sql(), undo.parameters().toArray());
            }
        } catch (SQLException broken) {
            LoggerFactory.getLogger(Session.class).debug("The connection was already broken", broken);
        }
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    private void secureCommits() throws SQLException {
        if (h2Header != null && !inTransaction()) {
            h2Header.rewrite();
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            if (parameters[i] instanceof Absent absent) {
                statement.setNull(i + 1, absent.type);
            } else {
                statement.setObject(i + 1, parameters[i]);
            }
        }
        return statement;
    }

    /** A null with a type, without which PostgreSQL's driver prepares its statement anew. */
    enum Absent {
        NUMBER(Types.BIGINT),
        TEXT(Types.VARCHAR);

        private final int type;

        Absent(int type) {
            this.type = type;
        }

        Object or(@Nullable Object value) {
            return value == null ? this : value;
        }
    }
}
