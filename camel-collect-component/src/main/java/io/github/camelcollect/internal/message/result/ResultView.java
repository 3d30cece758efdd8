package io.github.camelcollect.internal.message.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.support.PatternHelper;
import org.jspecify.annotations.Nullable;

/** One of the {@code results} in the variable {@code collect}. Public so that Simple and other languages can read it. */
public final class ResultView implements CollectedSet.Result {
    private final ClosedSet set;
    private final Entry entry;
    private final SetWriter writer;

    ResultView(ClosedSet set, Entry entry, SetWriter writer) {
        this.set = set;
        this.entry = entry;
        this.writer = writer;
    }

    @Override
    public @Nullable String getSource() {
        return entry.source();
    }

    @Override
    public int getIndex() {
        return entry.index();
    }

    @Override
    public String getPath() {
        return set.pathOf(entry);
    }

    @Override
    public String getStatus() {
        return entry.status().label();
    }

    @Override
    public @Nullable Object getPayload() {
        return entry.value();
    }

    @Override
    public @Nullable String getTimestamp() {
        return entry.status() == Status.MISSING ? null : entry.isoTimestamp();
    }

    @Override
    public @Nullable Map<String, Object> getVariables() {
        Map<String, Object> variables = entry.variables();
        return variables.isEmpty() ? null : Collections.unmodifiableMap(variables);
    }

    @Override
    public @Nullable Map<String, Object> getErrorInfo() {
        return entry.details().errorInfo();
    }

    @Override
    public @Nullable Map<String, Object> getHeaders() {
        Map<String, Object> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        entry.forEachHeader((name, value) -> {
            if (writer.keepHeaders().stream().anyMatch(pattern -> PatternHelper.matchPattern(name, pattern))) {
                kept.put(name, value);
            }
        });
        return kept.isEmpty() ? null : kept;
    }

    // Jackson takes these four over the getters. They hold users' values, which a plain mapper may not be able to
    // write.

    @JsonProperty("payload")
    @Nullable
    Object writablePayload() {
        return Values.writable(getPayload(), writer.converter());
    }

    @JsonProperty("variables")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Object writableVariables() {
        return Values.writable(getVariables(), writer.converter());
    }

    @JsonProperty("errorInfo")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Object writableErrorInfo() {
        return Values.writable(getErrorInfo(), writer.converter());
    }

    @JsonProperty("headers")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Object writableHeaders() {
        return Values.writable(getHeaders(), writer.converter());
    }

    @Override
    public String toString() {
        return entry.describe() + " " + getStatus() + (entry.status() == Status.FAILED ? ": " + entry.error() : "");
    }
}
