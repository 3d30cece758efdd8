package io.github.camelcollect.internal.engine;

import io.github.camelcollect.CollectException;
import org.jspecify.annotations.Nullable;

/** The database could not take or give a set. The message may well be good, so its source must not pass over it. */
public class StoreException extends CollectException {
    private static final long serialVersionUID = 1L;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
