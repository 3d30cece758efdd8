package io.github.camelcollect.internal.engine;

/** When a set is complete. */
public enum Mode implements Named {
    SLOTS,
    AUTO,
    COUNT,
    TIME,
    MIXED,
    PROPERTY_CHANGE,
    MANUAL,
    LATEST;

    /** Batches take whatever comes, so nothing is ever owed to them. */
    public boolean isBatch() {
        return !hasWires() && this != AUTO;
    }

    /** Whether a set has one slot for each wire. */
    public boolean hasWires() {
        return this == SLOTS || this == LATEST;
    }
}
