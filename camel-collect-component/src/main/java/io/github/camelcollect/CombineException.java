package io.github.camelcollect;

import org.jspecify.annotations.Nullable;

/** Raised in the collector's route when the values of a set do not fit its shape. */
public final class CombineException extends CollectException {
    private static final long serialVersionUID = 1L;

    public CombineException(String message) {
        super(message);
    }

    public CombineException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
