package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.engine.StoreException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;

/** A statement failed. It is unchecked, as reads happen deep inside the rules. */
public final class DatabaseException extends StoreException {
    private static final long serialVersionUID = 1L;

    final Kind kind;

    enum Kind {
        /** Another node got in the way, so nothing was written and a new attempt may succeed. */
        CONFLICT,
        READ_ONLY,
        DENIED,
        MISSING_TABLE,
        OTHER
    }

    DatabaseException(Kind kind, SQLException failure) {
        super("the database failed: " + describe(failure), failure);
        this.kind = kind;
    }

    static DatabaseException conflict() {
        return new DatabaseException(Kind.CONFLICT, new SQLException("other nodes kept changing the same sets"));
    }

    /** Drivers go on to quote the statement and its values, so this gives only the first line. */
    static String describe(Throwable failure) {
        Throwable first = failure instanceof BatchUpdateException batch && batch.getNextException() != null
                ? batch.getNextException()
                : failure;
        return String.valueOf(first.getMessage()).lines().findFirst().orElse("");
    }
}
