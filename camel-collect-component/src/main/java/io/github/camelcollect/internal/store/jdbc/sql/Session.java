package io.github.camelcollect.internal.store.jdbc.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection, with the few ways in which it is used. Nothing is committed until {@link #commit}. */
final class Session {

    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final int SILENCE_MILLIS = 10_000;
    private static final int MAX_SKIPPED = 8;

    final Dialect dialect;

    /** Whether this transaction has locked its keys. Some drivers do not say whether a batch has found its rows. */
    boolean hasLockedKeys;

    /** Whether this transaction's writes may last, even if its connection breaks now. */
    boolean mayBeCommitted;

    private final Connection connection;
    private final boolean hadAutoCommit;
    private final int formerTimeout;
    private int formerIsolation = Connection.TRANSACTION_READ_COMMITTED;
    private final String undo;
    private boolean hasBegun;
    private boolean hasWritten;

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private interface Jdbc {
        void run() throws SQLException;
    }

    /** A null with a type, without which PostgreSQL's driver prepares its statement anew. */
    record Null(int type) {}

    private Session(Connection connection) throws SQLException {
        this.connection = connection;
        dialect = Dialect.of(connection.getMetaData().getDatabaseProductName());
        hadAutoCommit = connection.getAutoCommit();
        formerTimeout = connection.getNetworkTimeout();
        connection.setAutoCommit(true);
        connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
        undo = dialect.setUp(this);
        connection.setAutoCommit(false);
        hasBegun = false;
    }

    static Session open(DataSource dataSource) throws SQLException {
        return open(dataSource, MAX_SKIPPED);
    }

    /** A pool that checks nothing lends a dead connection again and again, so that one is held while the next is borrowed. */
    private static Session open(DataSource dataSource, int skips) throws SQLException {
        Connection connection = dataSource.getConnection();
        try {
            return new Session(connection);
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                if (e instanceof SQLException && skips > 0 && connection.isClosed()) {
                    return open(dataSource, skips - 1);
                }
                throw e;
            }
        }
    }

    /** Sets the isolation level until the connection goes back. */
    void readCommitted() {
        unchecked(() -> {
            formerIsolation = connection.getTransactionIsolation();
            changeIsolation(Connection.TRANSACTION_READ_COMMITTED);
        });
    }

    /** The driver's own connection. It is asked for by its type, since a wrapper may answer a plain unwrap with itself. */
    Object unwrap(String type) throws ReflectiveOperationException {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), Session.class.getClassLoader());
        try {
            return connection.unwrap(Class.forName(type, false, loader));
        } catch (SQLException e) {
            throw new ReflectiveOperationException(e);
        }
    }

    /** Starts a transaction, which the same thread must commit or roll back. */
    void begin() {
        hasLockedKeys = false;
        mayBeCommitted = false;
        unchecked(() -> {
            // Some pools close a connection that has been borrowed for long.
            if (connection.isClosed()) {
                throw new SQLException("the connection has been closed");
            }
        });
        dialect.beforeTransaction(this);
    }

    void execute(String sql) {
        hasBegun = true;
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = bind(statement, parameters).executeQuery()) {
            List<T> read = new ArrayList<>();
            while (rows.next()) {
                read.add(reader.read(rows));
            }
            return read;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    Map<String, String> queryMap(String sql, RowReader<Map.Entry<String, String>> reader) {
        return query(sql, reader).stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The one number that a query gives, or 0 for null. */
    long number(String sql, @Nullable Object... parameters) {
        return query(sql, row -> row.getLong(1), parameters).get(0);
    }

    String text(String sql) {
        return query(sql, row -> row.getString(1)).get(0);
    }

    /** Returns how many rows were changed. */
    int update(String sql, @Nullable Object... parameters) {
        hasWritten = true;
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters).execute();
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Does both in one round trip. A statement that commits by itself is a sixth quicker than one after a BEGIN. */
    void updateAndCommit(String sql, @Nullable Object... parameters) {
        boolean alone = !hasBegun;
        unchecked(() -> connection.setAutoCommit(alone));
        mayBeCommitted = true;
        try {
            update(alone ? sql : sql + ";COMMIT", parameters);
        } finally {
            unchecked(() -> {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(false);
                }
            });
        }
    }

    /** Runs a statement for each of these rows. */
    void batch(Write write, List<@Nullable Object[]> rows) {
        hasWritten = true;
        int[] changed;
        try (PreparedStatement statement = connection.prepareStatement(write.sql)) {
            if (rows.size() == 1) {
                changed = new int[] {bind(statement, rows.get(0)).executeUpdate()};
            } else {
                for (@Nullable Object[] row : rows) {
                    bind(statement, row).addBatch();
                }
                changed = statement.executeBatch();
            }
        } catch (SQLException e) {
            throw failure(e);
        }
        if (write.isGuarded()
                && Arrays.stream(changed).anyMatch(count -> count == 0 || (count < 0 && !hasLockedKeys))) {
            throw DatabaseException.conflict();
        }
    }

    Object array(String type, @Nullable Object[] values) {
        try {
            return connection.createArrayOf(type, values);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void commit() {
        mayBeCommitted = hasWritten;
        unchecked(connection::commit);
        end(hasWritten);
    }

    /** Rolls back, and says whether the connection can still be used. */
    boolean rollBack() {
        try {
            connection.rollback();
            return true;
        } catch (SQLException broken) {
            return false;
        } finally {
            end(false);
        }
    }

    private void end(boolean committedWrites) {
        hasBegun = false;
        hasWritten = false;
        unchecked(() -> dialect.afterTransaction(committedWrites));
    }

    boolean isValid() {
        try {
            return connection.isValid(1);
        } catch (SQLException broken) {
            return false;
        }
    }

    /** Gives the connection back as it came, since not every pool resets it. */
    void close() {
        try (connection) {
            connection.rollback();
            connection.setAutoCommit(true);
            execute(undo);
            changeIsolation(formerIsolation);
            connection.setNetworkTimeout(Runnable::run, formerTimeout);
            connection.setAutoCommit(hadAutoCommit);
        } catch (SQLException | DatabaseException broken) {
            LOG.debug("The connection was already broken", broken);
        }
    }

    /**
     * Ends the driver's connection, so that the pool cannot lend it again. The pool learns of that when {@link #close} fails
     * to roll back. Its own wrapper is not aborted, since Agroal's would then never go back.
     */
    void abort() {
        try {
            connection.unwrap(Connection.class).abort(Runnable::run);
        } catch (SQLException broken) {
            LOG.debug("The connection was already broken", broken);
        }
        close();
    }

    private void changeIsolation(int level) throws SQLException {
        if (formerIsolation != Connection.TRANSACTION_READ_COMMITTED) {
            connection.setTransactionIsolation(level);
        }
    }

    private PreparedStatement bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        hasBegun = true;
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            if (value instanceof Null absent) {
                statement.setNull(i + 1, absent.type());
            } else {
                statement.setObject(i + 1, value == null ? null : dialect.parameter(value));
            }
        }
        return statement;
    }

    private void unchecked(Jdbc work) {
        try {
            work.run();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private DatabaseException failure(SQLException cause) {
        return new DatabaseException(dialect.kindOf(cause), cause);
    }
}
