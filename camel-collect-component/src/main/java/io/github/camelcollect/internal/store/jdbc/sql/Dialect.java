package io.github.camelcollect.internal.store.jdbc.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** All that differs between the databases. Each connection has its own, which remembers what it has learnt of the server. */
interface Dialect {
    static Dialect of(String product) {
        return switch (product) {
            case "H2" -> new H2Dialect();
            case "PostgreSQL" -> new PostgresDialect();
            case "MariaDB", "MySQL" -> new MariaDbDialect();
            default ->
                throw new UnusableDatabaseException(
                        "the dataSource is " + product
                                + ", and sets can be stored only in PostgreSQL, MariaDB, MySQL or H2. Point dataSource at one of those.");
        };
    }

    /** Gives a connection that was just borrowed its settings, and returns the statement that puts them back. */
    String setUp(Session session);

    /** Refuses a database in which sets would not be safe. It is called whenever there was no connection to it. */
    default void check(Session session) {}

    DatabaseException.Kind kindOf(SQLException failure);

    /** Whether transactions cannot overlap, so that a second connection would be of no use. */
    default boolean takesTurns() {
        return false;
    }

    default void beforeTransaction(Session session) {}

    default void afterTransaction(boolean committedWrites) throws SQLException {}

    /**
     * Runs each statement for each of its rows.
     *
     * @param commitIsNext whether nothing else will be written, so that the commit may go in the same round trip
     */
    default void write(Session session, Map<Write, List<@Nullable Object[]>> writes, boolean commitIsNext) {
        writes.forEach(session::batch);
    }

    /** The condition that a column holds one of these ids. It adds its parameters to the list. */
    default String oneOf(Session session, List<UUID> ids, List<Object> parameters) {
        parameters.addAll(ids);
        return "IN (?" + ", ?".repeat(ids.size() - 1) + ")";
    }

    /** A value as the driver is to be given it. */
    default Object parameter(Object value) {
        return value;
    }

    default String literal(UUID id) {
        return "'" + id + "'";
    }

    default UUID id(ResultSet row, int column) throws SQLException {
        return row.getObject(column, UUID.class);
    }

    /** The default avoids {@code LIMIT}, which H2 refuses in its Oracle and SQL Server modes. */
    default String page(int offset, int limit) {
        return " OFFSET " + offset + " ROWS FETCH FIRST " + limit + " ROWS ONLY";
    }

    /** What follows {@code FOR UPDATE} to pass over locked rows. Where transactions take turns, there are none. */
    default String skipLocked() {
        return takesTurns() ? "" : " SKIP LOCKED";
    }

    /** The query for the time in microseconds since the epoch. */
    default String clock() {
        return "SELECT CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)";
    }

    default String currentSchema() {
        return "CURRENT_SCHEMA";
    }

    /** The name of the script that creates the tables. */
    default String script() {
        return "schema.sql";
    }

    /** Keeps other nodes from creating the tables until this transaction ends. */
    default void lockSchema(Session session) {}
}
