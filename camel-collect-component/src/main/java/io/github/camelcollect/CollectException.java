package io.github.camelcollect;

import org.jspecify.annotations.Nullable;

/** A send or a set that a collector could not accept or deliver. The message names the cause and the fix. */
public class CollectException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CollectException(String message) {
        super(message);
    }

    public CollectException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
