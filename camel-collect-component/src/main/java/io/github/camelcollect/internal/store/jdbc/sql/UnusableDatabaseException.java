package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.internal.engine.StoreException;

/** The database answers but cannot hold sets, and waiting will not change that. */
public final class UnusableDatabaseException extends StoreException {
    private static final long serialVersionUID = 1L;

    UnusableDatabaseException(String message) {
        super(message);
    }
}
