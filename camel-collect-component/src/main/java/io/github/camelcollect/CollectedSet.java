package io.github.camelcollect;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.message.result.SetView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variable {@code collect} of an outgoing message: how its set ended, and each branch by itself. */
@JsonPropertyOrder({
    "id",
    "collector",
    "key",
    "size",
    "completedBy",
    "complete",
    "missing",
    "redelivered",
    "windowStart",
    "windowEnd",
    "results"
})
public interface CollectedSet {
    /** The name of the exchange variable. */
    String VARIABLE = "collect";

    /** Unique, and the same when a stored set is delivered again. */
    String getId();

    /** The name of the collector. */
    String getCollector();

    /** The correlation key; for one run or one split, the id of the exchange that began it. */
    @Nullable
    String getKey();

    /** How many messages the set received, failed ones included. */
    int getSize();

    /**
     * One of {@code wires}, {@code parts}, {@code count}, {@code window}, {@code change}, {@code bytes},
     * {@code predicate}, {@code request}, {@code timeout} and {@code stop}; null while the set is open.
     */
    @Nullable
    String getCompletedBy();

    /** Whether every wire or part was accounted for. */
    boolean isComplete();

    /** The names of the wires, or the indexes of the parts, that were not accounted for. */
    List<Object> getMissing();

    /** Whether this stored set may have been through the route before. */
    boolean isRedelivered();

    /** When a time window begins, or the first event of a session; null for any other set. In JSON it is ISO text. */
    default @Nullable Instant getWindowStart() {
        return null;
    }

    /** The first moment after a time window, or the last event of a session; null for any other set. */
    default @Nullable Instant getWindowEnd() {
        return null;
    }

    /** Every wire, part or message, in the set's order. */
    List<Result> getResults();

    /**
     * What a wire contributed, converted by Jackson; its newest value, if it has several.
     *
     * @return null if the wire failed, was skipped or is missing
     * @throws CollectException if the value does not fit the class, or a set of slots has no such wire
     */
    default <T> @Nullable T get(String wire, Class<T> type) {
        return SetView.valueOf(this, wire, type, Converter.NONE);
    }

    /** What became of one wire, part or message. */
    @JsonPropertyOrder({"source", "index", "path", "status", "payload", "timestamp"})
    interface Result {
        /** The wire's name, or null for a message that came by no wire. */
        @Nullable
        String getSource();

        /** The position of the wire, the part or the message, from 0. */
        int getIndex();

        /** The indexes from the outermost split down to this one, as in {@code 1.0}. */
        String getPath();

        /** One of {@code ok}, {@code failed}, {@code skipped} and {@code missing}. */
        String getStatus();

        /** What the message contributed. */
        @Nullable
        Object getPayload();

        /** When it arrived, or its {@code eventTime} (ISO 8601, UTC); null if it never came. */
        @Nullable
        String getTimestamp();

        /** The branch's exchange variables, if it had any. */
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Map<String, Object> getVariables();

        /** Why the branch failed, if it did. */
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Map<String, Object> getErrorInfo();

        /** The branch's headers that match {@code keepHeaders}, if any do. */
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Map<String, Object> getHeaders();
    }
}
