package io.github.camelcollect.internal.engine;

/** What became of a wire or a part. */
public enum Status implements Named {
    OK,
    FAILED,
    SKIPPED,
    MISSING;

    /** Whether a message stands behind this status. */
    public boolean arrived() {
        return this == OK || this == FAILED;
    }
}
