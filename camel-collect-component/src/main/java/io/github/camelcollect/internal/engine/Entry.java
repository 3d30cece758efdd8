package io.github.camelcollect.internal.engine;

import io.github.camelcollect.CollectException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One message in a set, or the note that a wire or part sent none. */
public final class Entry {
    /** The value of an entry that adds no item. */
    public static final Object NOTHING = new Lack(null);

    private final @Nullable String source;
    private final Status status;
    private final @Nullable Object value;
    private final Snapshot message;
    private final Details details;
    private int index;
    private long timestamp;

    /**
     * What only some entries have.
     *
     * @param errorInfo why a failed entry failed; its {@code error} is the text to show
     * @param label the entry's key in {@code combine=object}
     * @param sortKey the value of {@code sortBy}
     * @param matchOn the wire's own {@code matchOn}
     * @param parentPath the enclosing levels of a part from elsewhere, as in {@code 1.0}
     * @param waiter the sender that waits, with {@code await=true}
     */
    public record Details(
            @Nullable Map<String, Object> errorInfo,
            @Nullable String label,
            @Nullable Object sortKey,
            @Nullable String matchOn,
            @Nullable String parentPath,
            @Nullable Waiter waiter) {
        public static final Details NONE = new Details(null, null, null, null, null, null);
    }

    /** Waits to hear what becomes of one or more messages. */
    public interface Waiter {
        /** One more message is held, of which {@link #finished} will be told once. */
        void expect();

        /**
         * A message did not get through the route.
         *
         * @param meant whether it was discarded as the options ask
         */
        void lost(CollectException why, boolean meant);

        void finished();

        /** Whether the sender gets the message with which the route ends. */
        default boolean takesReply() {
            return false;
        }
    }

    /** Stands for no value. With a complaint, it is that of a message which has nothing at its {@code source}. */
    public record Lack(@Nullable String complaint) {}

    public Entry(@Nullable String source, Status status, @Nullable Object value, Snapshot message, Details details) {
        this.source = source;
        this.status = status;
        this.value = value;
        this.message = message;
        this.details = details;
    }

    /** A wire or part that was skipped or is missing. */
    public static Entry absent(@Nullable String source, Status status) {
        return new Entry(source, status, NOTHING, Snapshot.EMPTY, Details.NONE);
    }

    /** A wire or part that has not come. It has an error if its message failed on the way, and was not delivered again. */
    public static Entry missing(@Nullable String source, @Nullable String error) {
        return error == null
                ? absent(source, Status.MISSING)
                : new Entry(
                        source,
                        Status.MISSING,
                        NOTHING,
                        Snapshot.EMPTY,
                        new Details(Map.of("error", error, "silent", true), null, null, null, null, null));
    }

    /** Records where and when the entry joined its set. */
    public Entry place(int index, long timestamp) {
        this.index = index;
        this.timestamp = timestamp;
        return this;
    }

    /** A copy at another index. */
    Entry movedTo(int newIndex) {
        return newIndex == index ? this : new Entry(source, status, value, message, details).place(newIndex, timestamp);
    }

    /** A copy for the next set, which its sender does not wait for. */
    Entry carriedTo(int newIndex) {
        Details rest = details.waiter == null
                ? details
                : new Details(
                        details.errorInfo, details.label, details.sortKey, details.matchOn, details.parentPath, null);
        return new Entry(source, status, value, message, rest).place(newIndex, timestamp);
    }

    public Entry withValue(@Nullable Object copy) {
        return new Entry(source, status, copy, message, details).place(index, timestamp);
    }

    /** The wire's name, or null if the message came by no wire. */
    public @Nullable String source() {
        return source;
    }

    public Status status() {
        return status;
    }

    /** Whether this stands for a message, and is not just the note that none came. */
    public boolean hasMessage() {
        return status.arrived() || !message.equals(Snapshot.EMPTY);
    }

    /** Whether a branch sent this, as opposed to tracking having inferred it. */
    public boolean isReported() {
        Map<String, Object> errorInfo = details.errorInfo();
        return hasMessage() && (errorInfo == null || !Objects.equals(errorInfo.get("silent"), true));
    }

    /** Whether a source, a file or a sender waits until the collector is done with this. */
    boolean hasDependents() {
        return message.source() != null || message.holdsResources() || details.waiter() != null;
    }

    public boolean hasValue() {
        return !(value instanceof Lack);
    }

    /** Refuses a message that has nothing at its {@code source}. Only a marker that ends a set is spared this. */
    public void requireValue() {
        if (value instanceof Lack lack && lack.complaint() != null) {
            throw new CollectException(lack.complaint());
        }
    }

    /** What the message contributes; null also when it contributes nothing. */
    public @Nullable Object value() {
        return hasValue() ? value : null;
    }

    public Snapshot message() {
        return message;
    }

    public Details details() {
        return details;
    }

    /** In a closed set, the wire's, part's or message's own position. In an open one, a wire has its id here. */
    public int index() {
        return index;
    }

    /** When it arrived, in microseconds since the epoch. */
    public long timestamp() {
        return timestamp;
    }

    public String isoTimestamp() {
        return Instant.ofEpochSecond(0, timestamp * 1000).toString();
    }

    /** The text of a failure. */
    public String error() {
        Map<String, Object> errorInfo = details.errorInfo();
        return errorInfo == null ? "" : String.valueOf(errorInfo.get("error"));
    }

    /** Names the entry in a message, as in {@code wire 'cover' (index 1)}. */
    public String describe() {
        return source == null ? "the message at index " + index : "wire '" + source + "' (index " + index + ")";
    }
}
