package io.github.camelcollect.internal.codec;

import io.github.camelcollect.CollectedSet;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code collect} variable of a message that came from another collector, as it comes back from storage. */
public final class StoredSetView implements CollectedSet {
    private final List<?> fields;

    private StoredSetView(List<?> fields) {
        this.fields = fields;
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
                        Credentials.without(result.getVariables()),
                        result.getErrorInfo(),
                        Credentials.without(result.getHeaders())))
                .toList();
        return Arrays.asList(
                set.getId(),
                set.getCollector(),
                set.getKey(),
                set.getSize(),
                set.getCompletedBy(),
                set.isComplete(),
                set.getMissing(),
                set.isRedelivered(),
                results);
    }

    static Object restore(Object fields) {
        return new StoredSetView((List<?>) fields);
    }

    @Override
    public String getId() {
        return (String) fields.get(0);
    }

    @Override
    public String getCollector() {
        return (String) fields.get(1);
    }

    @Override
    public @Nullable String getKey() {
        return (String) fields.get(2);
    }

    @Override
    public int getSize() {
        return (Integer) fields.get(3);
    }

    @Override
    public @Nullable String getCompletedBy() {
        return (String) fields.get(4);
    }

    @Override
    public boolean isComplete() {
        return (Boolean) fields.get(5);
    }

    @Override
    public List<Object> getMissing() {
        return List.copyOf((List<?>) fields.get(6));
    }

    @Override
    public boolean isRedelivered() {
        return (Boolean) fields.get(7);
    }

    @Override
    public List<Result> getResults() {
        return ((List<?>) fields.get(8))
                .stream()
                        .<Result>map(result -> new StoredResult((List<?>) result))
                        .toList();
    }

    /** Public, like its owner, so that expression languages may call it. */
    public static final class StoredResult implements Result {
        private final List<?> fields;

        private StoredResult(List<?> fields) {
            this.fields = fields;
        }

        @Override
        public @Nullable String getSource() {
            return (String) fields.get(0);
        }

        @Override
        public int getIndex() {
            return (Integer) fields.get(1);
        }

        @Override
        public String getPath() {
            return (String) fields.get(2);
        }

        @Override
        public String getStatus() {
            return (String) fields.get(3);
        }

        @Override
        public @Nullable Object getPayload() {
            return fields.get(4);
        }

        @Override
        public @Nullable String getTimestamp() {
            return (String) fields.get(5);
        }

        @Override
        public @Nullable Map<String, Object> getVariables() {
            return map(6);
        }

        @Override
        public @Nullable Map<String, Object> getErrorInfo() {
            return map(7);
        }

        @Override
        public @Nullable Map<String, Object> getHeaders() {
            return map(8);
        }

        @SuppressWarnings("unchecked")
        private @Nullable Map<String, Object> map(int field) {
            return (Map<String, Object>) fields.get(field);
        }
    }
}
