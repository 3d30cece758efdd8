package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.CollectException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Arrays;

/** A statement failed. It is unchecked, as reads happen deep inside the rules. */
public final class DatabaseException extends CollectException {
    private static final long serialVersionUID = 1L;

    private final SQLException failure;

    DatabaseException(SQLException failure) {
        super("the database failed: " + describe(failure), failure);
        this.failure = failure;
    }

    static DatabaseException conflict() {
        return new DatabaseException(new SQLException("other nodes kept changing the same sets", "40001"));
    }

    /** Only the first line, as drivers go on to quote the statement and its values. */
    static String describe(Throwable failure) {
        Throwable first = failure instanceof BatchUpdateException batch && batch.getNextException() != null
                ? batch.getNextException()
                : failure;
        return String.valueOf(first.getMessage()).lines().findFirst().orElse("");
    }

    /** Whether another node got in the way, so that nothing was written and a new attempt may succeed. */
    boolean isConflict() {
        return hasState("40001", "40P01", "23505", "22P02", "90131") || hasMariaDbCode(1020, 1062);
    }

    boolean isReadOnly() {
        return hasState("25006") || hasMariaDbCode(1290, 1836);
    }

    boolean isDenied() {
        return hasState("42501", "90096", "3F000") || hasMariaDbCode(1044, 1142);
    }

    boolean isMissingTable() {
        return hasState("42P01", "42S02", "42S03", "42S04");
    }

    private boolean hasState(String... states) {
        return Arrays.asList(states).contains(failure.getSQLState());
    }

    private boolean hasMariaDbCode(int... codes) {
        return Arrays.stream(codes).anyMatch(code -> code == failure.getErrorCode());
    }
}
