package io.github.camelcollect.internal.engine;

/** What becomes of a second message for a filled slot. */
public enum OnDuplicate implements Named {
    REPLACE,
    QUEUE,
    KEEP_FIRST,
    FAIL
}
