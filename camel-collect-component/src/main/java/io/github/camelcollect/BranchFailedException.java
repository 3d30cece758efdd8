package io.github.camelcollect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Raised in the collector's route for a set with a failed wire or part. The whole set is on the exchange. */
public final class BranchFailedException extends CollectException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String key;
    private final List<Object> failed;

    public BranchFailedException(String message, @Nullable String key, List<Object> failed) {
        super(message);
        this.key = key;
        this.failed = List.copyOf(failed);
    }

    /** The key of the set, or null if it has none. */
    public @Nullable String getKey() {
        return key;
    }

    /** The names of the wires, or the indexes of the parts, that failed. */
    public List<Object> getFailed() {
        return failed;
    }
}
