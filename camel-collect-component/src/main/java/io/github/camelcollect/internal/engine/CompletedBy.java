package io.github.camelcollect.internal.engine;

/** What ended a set. */
public enum CompletedBy implements Named {
    WIRES,
    PARTS,
    COUNT,
    WINDOW,
    CHANGE,
    BYTES,
    PREDICATE,
    REQUEST,
    /** The poll or split that its messages came from has ended. */
    SOURCE,
    TIMEOUT,
    STOP,
    /** The memory budget has cut the batch short. */
    MEMORY;

    @Override
    public String label() {
        return this == MEMORY ? BYTES.label() : Named.super.label();
    }

    /** Whether the collector stopped waiting, as opposed to being told that the set is whole. */
    public boolean gaveUp() {
        return this == TIMEOUT || this == STOP;
    }
}
