package io.github.camelcollect.internal.engine;

/** When a set is complete. */
public enum Mode implements Named {
    SLOTS,
    AUTO,
    COUNT,
    TIME,
    MIXED,
    PROPERTY_CHANGE,
    MANUAL;

    /** Batches take whatever comes, so nothing is ever owed to them. */
    public boolean isBatch() {
        return this != SLOTS && this != AUTO;
    }
}
