package io.github.camelcollect;

/** The words that a collector puts on exchanges, for Java code that reads them. */
public final class CollectConstants {
    /** The exchange property that a part has after its send: {@code received}, {@code expected} and {@code iterating}. */
    public static final String PROGRESS = "CamelCollectProgress";

    /** The {@linkplain CollectedSet.Result#getStatus status} of a wire or part that delivered. */
    public static final String STATUS_OK = "ok";

    /** Its branch ended in an error, or reported one. */
    public static final String STATUS_FAILED = "failed";

    /** Its run ended without reaching it. */
    public static final String STATUS_SKIPPED = "skipped";

    /** It had not come when the set ended. */
    public static final String STATUS_MISSING = "missing";

    /** {@linkplain CollectedSet#getCompletedBy What ended a set} whose wires were all accounted for. */
    public static final String COMPLETED_BY_WIRES = "wires";

    /** Its parts were all accounted for. */
    public static final String COMPLETED_BY_PARTS = "parts";

    /** It reached {@code count} or {@code maxSetSize}. */
    public static final String COMPLETED_BY_COUNT = "count";

    /** Its {@code window} ended. */
    public static final String COMPLETED_BY_WINDOW = "window";

    /** The value of {@code changeOn} changed. */
    public static final String COMPLETED_BY_CHANGE = "change";

    /** The next message would have passed {@code maxBytes}. */
    public static final String COMPLETED_BY_BYTES = "bytes";

    /** The {@code completionPredicate} held. */
    public static final String COMPLETED_BY_PREDICATE = "predicate";

    /** An action or an operator asked for it. */
    public static final String COMPLETED_BY_REQUEST = "request";

    /** With {@code endWithSource}, the poll or split that its messages came from has ended. */
    public static final String COMPLETED_BY_SOURCE = "source";

    /** Its {@code timeout} or {@code deadline} passed. */
    public static final String COMPLETED_BY_TIMEOUT = "timeout";

    /** Camel stopped. */
    public static final String COMPLETED_BY_STOP = "stop";

    /** The {@linkplain CollectHeaders#DISCARD_REASON reason for discarding} a message whose place a newer one took. */
    public static final String DISCARD_REPLACED = "replaced";

    /** The message's slot was taken, with {@code onDuplicate=keepFirst}. */
    public static final String DISCARD_DUPLICATE = "duplicate";

    /** The message's set had left. */
    public static final String DISCARD_LATE = "late";

    /** The message's {@code eventTime} was more than five minutes ahead of the clock. */
    public static final String DISCARD_FUTURE = "future";

    /** The message's set was reset. */
    public static final String DISCARD_RESET = "reset";

    /** The message's set was not sent, for want of a wire. */
    public static final String DISCARD_SKIPPED = "skipped";

    /** The set was given up on, with {@code onTimeout=discard}. */
    public static final String DISCARD_TIMEOUT = "timeout";

    /** The collector's route failed on the set, and nothing handled that. */
    public static final String DISCARD_FAILED = "failed";

    /** Camel stopped before the collector's route could take the set. */
    public static final String DISCARD_STOPPED = "stopped";

    /** The message's set was sent, but the shape had no place for its value. */
    public static final String DISCARD_LEFT_OUT = "leftOut";

    /** The message is an item of a list that was sent with {@code each}, and a send of it alone would have failed. */
    public static final String DISCARD_REFUSED = "refused";

    /** The database has had the message before. It is only counted, and does not go to {@code discardUri}. */
    public static final String DISCARD_REPEATED = "repeated";

    private CollectConstants() {}
}
