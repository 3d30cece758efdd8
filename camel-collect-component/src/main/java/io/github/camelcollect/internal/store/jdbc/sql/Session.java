package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.store.jdbc.sql.BulkStatement.Column;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection, with the few ways in which it is used. Nothing is committed until {@link #commit}. */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final int SILENCE_MILLIS = 10_000;

    final Dialect dialect;

    private final Connection connection;
    private final boolean hadAutoCommit;
    private final int formerIsolation;
    private final int formerTimeout;
    private final @Nullable H2File h2File;

    private Dialect.Setup setup = new Dialect.Setup("SELECT 1", StandardCharsets.UTF_8, 0);
    private boolean hasBegun;
    private boolean hasWritten;
    private @Nullable Lock held;

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private interface Jdbc<T> {
        T run() throws SQLException;
    }

    /** A null with a type, without which PostgreSQL's driver prepares its statement anew. */
    private record Null(int type) {}

    private Session(Connection connection) throws SQLException {
        this.connection = connection;
        dialect = Dialect.of(connection.getMetaData().getDatabaseProductName());
        hadAutoCommit = connection.getAutoCommit();
        formerTimeout = connection.getNetworkTimeout();
        connection.setAutoCommit(true);
        connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
        formerIsolation = connection.getTransactionIsolation();
        h2File = dialect == Dialect.H2 ? H2File.of(connection) : null;
    }

    static Session open(DataSource dataSource) throws SQLException {
        Connection connection = dataSource.getConnection();
        try {
            Session session = new Session(connection);
            session.changeIsolation(Connection.TRANSACTION_READ_COMMITTED);
            session.setup = session.dialect.setUp(session);
            connection.setAutoCommit(false);
            session.hasBegun = false;
            return session;
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** Starts a transaction, which the same thread must commit or roll back. */
    void begin() {
        if (h2File != null) {
            h2File.writing.lock();
            held = h2File.writing;
        }
    }

    int maxContent() {
        return setup.maxContent();
    }

    void execute(String sql) {
        hasBegun = true;
        unchecked(() -> {
            try (Statement statement = connection.createStatement()) {
                return statement.execute(sql);
            }
        });
    }

    <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        return unchecked(() -> {
            try (PreparedStatement statement = connection.prepareStatement(sql);
                    ResultSet rows = bind(statement, parameters).executeQuery()) {
                List<T> read = new ArrayList<>();
                while (rows.next()) {
                    read.add(reader.read(rows));
                }
                return read;
            }
        });
    }

    /** Runs a query whose last parameter, written as {@code IN (?)}, is a list of ids. */
    <T> List<T> queryIn(String sql, Collection<UUID> ids, RowReader<T> reader, Object... earlierParameters) {
        if (ids.isEmpty()) {
            return List.of();
        }
        boolean asArray = dialect == Dialect.POSTGRESQL;
        Object[] parameters = Stream.concat(
                        Stream.of(earlierParameters),
                        asArray ? Stream.of(array(Column.ID, ids.toArray(UUID[]::new))) : ids.stream())
                .toArray();
        String list = asArray ? "= ANY(?)" : "IN (?" + ", ?".repeat(ids.size() - 1) + ")";
        return query(sql.replace("IN (?)", list), reader, parameters);
    }

    /** The one number that a query gives; 0 for null. */
    long number(String sql, @Nullable Object... parameters) {
        return query(sql, row -> row.getLong(1), parameters).get(0);
    }

    String text(String sql) {
        return query(sql, row -> row.getString(1)).get(0);
    }

    /** Returns how many rows were changed. */
    int update(String sql, @Nullable Object... parameters) {
        hasWritten = true;
        return unchecked(() -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                bind(statement, parameters).execute();
                return statement.getUpdateCount();
            }
        });
    }

    /**
     * Runs each statement for each of its rows. PostgreSQL gets them all in one round trip, with the commit if it is next.
     *
     * @param locked whether guarded rows are known to be there, for drivers that do not say what a batch has changed
     */
    void write(Map<BulkStatement, List<@Nullable Object[]>> statements, boolean locked, boolean commitIsNext) {
        if (dialect != Dialect.POSTGRESQL) {
            statements.forEach((statement, rows) -> batch(statement, rows, locked));
            return;
        }
        List<@Nullable Object> parameters = new ArrayList<>();
        statements.forEach((statement, rows) -> Collections.addAll(
                parameters, rows.size() == 1 ? typed(statement, rows.get(0)) : arrays(statement, rows)));
        statements.forEach((statement, rows) -> {
            if (statement.guarded) {
                parameters.add((long) rows.size());
            }
        });
        // A statement that commits by itself is a sixth quicker than one between a BEGIN and a COMMIT.
        boolean alone = commitIsNext && !hasBegun;
        setAutoCommit(alone);
        try {
            update(BulkStatement.joined(statements) + (commitIsNext && !alone ? ";COMMIT" : ""), parameters.toArray());
        } finally {
            setAutoCommit(false);
        }
    }

    void commit() {
        unchecked(() -> {
            connection.commit();
            if (hasWritten && h2File != null) {
                h2File.afterCommit();
            }
            return true;
        });
        hasBegun = false;
        hasWritten = false;
        end();
    }

    /** Rolls back, and says whether the connection can still be used. */
    boolean rollBack() {
        try {
            connection.rollback();
            hasBegun = false;
            return true;
        } catch (SQLException broken) {
            return false;
        } finally {
            end();
        }
    }

    private void end() {
        if (held != null) {
            held.unlock();
            held = null;
        }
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
            execute(setup.undo());
            changeIsolation(formerIsolation);
            connection.setNetworkTimeout(Runnable::run, formerTimeout);
            connection.setAutoCommit(hadAutoCommit);
        } catch (SQLException | DatabaseException broken) {
            LOG.debug("The connection was already broken", broken);
        }
    }

    /** Ends the connection itself, so that the pool cannot lend it again. The pool learns that as closing it fails. */
    void abort() {
        try {
            connection.abort(Runnable::run);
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

    private void setAutoCommit(boolean on) {
        unchecked(() -> {
            if (!connection.isClosed()) {
                connection.setAutoCommit(on);
            }
            return true;
        });
    }

    private void batch(BulkStatement bulk, List<@Nullable Object[]> rows, boolean locked) {
        hasWritten = true;
        int[] changed = rows.size() == 1
                ? new int[] {update(bulk.sql, typed(bulk, rows.get(0)))}
                : unchecked(() -> {
                    try (PreparedStatement statement = connection.prepareStatement(bulk.sql)) {
                        for (@Nullable Object[] row : rows) {
                            bind(statement, typed(bulk, row)).addBatch();
                        }
                        return statement.executeBatch();
                    }
                });
        if (bulk.guarded && Arrays.stream(changed).anyMatch(count -> count == 0 || (count < 0 && !locked))) {
            throw DatabaseException.conflict();
        }
    }

    private static @Nullable Object[] typed(BulkStatement statement, @Nullable Object[] row) {
        Arrays.setAll(row, i -> row[i] == null ? new Null(statement.columns.get(i).jdbcType) : row[i]);
        return row;
    }

    private Object[] arrays(BulkStatement statement, List<@Nullable Object[]> rows) {
        Object[] arrays = new Object[statement.columns.size()];
        for (int i = 0; i < arrays.length; i++) {
            Column column = statement.columns.get(i);
            @Nullable Object[] values = column.newArray.apply(rows.size());
            for (int row = 0; row < values.length; row++) {
                Object value = rows.get(row)[i];
                values[row] = value instanceof String text ? storable(text) : value;
            }
            arrays[i] = array(column, values);
        }
        return arrays;
    }

    private Object array(Column column, @Nullable Object[] values) {
        return unchecked(() -> connection.createArrayOf(column.postgresType, values));
    }

    private PreparedStatement bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        hasBegun = true;
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            if (value instanceof Null absent) {
                statement.setNull(i + 1, absent.type());
            } else if (value instanceof UUID id) {
                statement.setObject(i + 1, dialect.parameter(id));
            } else {
                statement.setObject(i + 1, value instanceof String text ? storable(text) : value);
            }
        }
        return statement;
    }

    /** Escapes what the database's encoding lacks, since one such character would fail a commit that many share. */
    String storable(String text) {
        if (setup.charset().equals(StandardCharsets.UTF_8)) {
            return text;
        }
        CharsetEncoder encoder = setup.charset().newEncoder();
        return text.chars()
                .mapToObj(c -> encoder.canEncode((char) c) ? Character.toString(c) : "\\u%04x".formatted(c))
                .collect(Collectors.joining());
    }

    private static <T> T unchecked(Jdbc<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }
}
