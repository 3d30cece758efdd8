package io.github.camelcollect.internal.codec;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.camelcollect.CollectedSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code collect} variable of a message that came from another collector, as it comes back from storage. Each component is
 * named after the getter that it implements, so Jackson is told the name of its property.
 */
public record StoredSetView(
        @JsonProperty("id") String getId,
        @JsonProperty("collector") String getCollector,
        @JsonProperty("key") @Nullable String getKey,
        @JsonProperty("size") int getSize,
        @JsonProperty("completedBy") @Nullable String getCompletedBy,
        @JsonProperty("complete") boolean isComplete,
        @JsonProperty("missing") List<Object> getMissing,
        @JsonProperty("redelivered") boolean isRedelivered,
        @JsonProperty("results") List<Result> getResults,

        @JsonProperty("windowStart") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        String startText,

        @JsonProperty("windowEnd") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        String endText)
        implements CollectedSet {

    @Override
    public @Nullable Instant getWindowStart() {
        return startText == null ? null : Instant.parse(startText);
    }

    @Override
    public @Nullable Instant getWindowEnd() {
        return endText == null ? null : Instant.parse(endText);
    }

    static Object flatten(Object value) {
        CollectedSet set = (CollectedSet) value;
        List<?> results = set.getResults().stream()
                .map(result -> Arrays.asList(
                        result.getSource(),
                        result.getIndex(),
                        result.getPath(),
                        result.getStatus(),
                        result.getPayload(),
                        result.getTimestamp(),
                        Credentials.Named.of(result.getVariables()),
                        result.getErrorInfo(),
                        Credentials.Named.of(result.getHeaders())))
                .toList();
        List<@Nullable Object> fields = new ArrayList<>(Arrays.asList(
                set.getId(),
                set.getCollector(),
                set.getKey(),
                set.getSize(),
                set.getCompletedBy(),
                set.isComplete(),
                set.getMissing(),
                set.isRedelivered(),
                results));
        if (set.getWindowStart() != null) {
            fields.add(set.getWindowStart().toString());
            fields.add(String.valueOf(set.getWindowEnd()));
        }
        return fields;
    }

    static Object restore(Object flat) {
        List<?> fields = (List<?>) flat;
        return new StoredSetView(
                (String) fields.get(0),
                (String) fields.get(1),
                (String) fields.get(2),
                (Integer) fields.get(3),
                (String) fields.get(4),
                (Boolean) fields.get(5),
                List.copyOf((List<?>) fields.get(6)),
                (Boolean) fields.get(7),
                ((List<?>) fields.get(8))
                        .stream().map(StoredSetView::restoreResult).toList(),
                fields.size() > 9 ? (String) fields.get(9) : null,
                fields.size() > 9 ? (String) fields.get(10) : null);
    }

    @SuppressWarnings("unchecked")
    private static Result restoreResult(Object flat) {
        List<?> fields = (List<?>) flat;
        return new StoredResult(
                (String) fields.get(0),
                (Integer) fields.get(1),
                (String) fields.get(2),
                (String) fields.get(3),
                fields.get(4),
                (String) fields.get(5),
                (Map<String, Object>) fields.get(6),
                (Map<String, Object>) fields.get(7),
                (Map<String, Object>) fields.get(8));
    }

    /** Public, like its owner, so that expression languages may call it. */
    public record StoredResult(
            @JsonProperty("source") @Nullable String getSource,
            @JsonProperty("index") int getIndex,
            @JsonProperty("path") String getPath,
            @JsonProperty("status") String getStatus,
            @JsonProperty("payload") @Nullable Object getPayload,
            @JsonProperty("timestamp") @Nullable String getTimestamp,
            @JsonProperty("variables") @Nullable Map<String, Object> getVariables,
            @JsonProperty("errorInfo") @Nullable Map<String, Object> getErrorInfo,
            @JsonProperty("headers") @Nullable Map<String, Object> getHeaders)
            implements Result {

        /** Variables end up in logs, so this shows no payload. */
        @Override
        public String toString() {
            return "result " + getPath + " " + getStatus;
        }
    }
}
