package io.github.camelcollect.internal.store.jdbc.sql;

import io.github.camelcollect.CollectException;

/** The database answers but cannot hold sets, and waiting will not change that. */
public final class UnusableDatabaseException extends CollectException {
    private static final long serialVersionUID = 1L;

    UnusableDatabaseException(String message) {
        super(message);
    }
}
