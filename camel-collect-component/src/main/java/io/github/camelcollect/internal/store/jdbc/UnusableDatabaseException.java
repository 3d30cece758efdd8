package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.CollectException;

/** The database answers but cannot hold sets, and waiting will not change that. */
final class UnusableDatabaseException extends CollectException {
    private static final long serialVersionUID = 1L;

    UnusableDatabaseException(String message) {
        super(message);
    }
}
