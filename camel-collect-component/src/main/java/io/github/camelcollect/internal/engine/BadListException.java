package io.github.camelcollect.internal.engine;

import io.github.camelcollect.CollectException;
import org.jspecify.annotations.Nullable;

/** The option {@code each} found no list, or an item that is refused. */
public final class BadListException extends CollectException {
    private static final long serialVersionUID = 1L;

    public BadListException(String message) {
        super(message);
    }

    public BadListException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
