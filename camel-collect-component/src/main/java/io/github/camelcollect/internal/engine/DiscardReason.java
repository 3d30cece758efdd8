package io.github.camelcollect.internal.engine;

/** Why a message or a set did not go through the collector's route. A database stores these by their order, so a new one goes last. */
public enum DiscardReason implements Named {
    /** A newer message took its slot or index, or its key in {@code combine=object}. */
    REPLACED,
    /** Its slot was taken, with {@code onDuplicate=keepFirst}, or its part was folded. */
    DUPLICATE,
    /** Its set had already left. */
    LATE,
    /** Its {@code eventTime} is ahead of the clock. */
    FUTURE,
    /** An action or an operator emptied its set. */
    RESET,
    /** A required wire of its set was skipped. */
    SKIPPED,
    /** Its set was given up on, with {@code onTimeout=discard}. */
    TIMEOUT,
    /** The collector's route failed on the set, and nothing handled that. */
    FAILED,
    /** Camel stopped while the collector's route was not running, or was stuck on an earlier set. */
    STOPPED,
    /** Its set was sent, but the shape had no place for its value. */
    LEFT_OUT,
    /** It is an item of a list that was sent with {@code each}, and a send of it alone would have failed. */
    REFUSED,
    /** The database has had it before. It is only counted, and does not go to {@code discardUri}. */
    REPEATED
}
