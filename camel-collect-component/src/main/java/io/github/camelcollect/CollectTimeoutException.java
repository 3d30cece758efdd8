package io.github.camelcollect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Raised in the collector's route for a set that was given up on. What did arrive is on the exchange. */
public final class CollectTimeoutException extends CollectException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String key;
    private final List<Object> missing;

    public CollectTimeoutException(String message, @Nullable String key, List<Object> missing) {
        super(message);
        this.key = key;
        this.missing = List.copyOf(missing);
    }

    /** The key of the set, or null if it has none. */
    public @Nullable String getKey() {
        return key;
    }

    /** The names of the wires, or the indexes of the parts, that never came. */
    public List<Object> getMissing() {
        return missing;
    }
}
