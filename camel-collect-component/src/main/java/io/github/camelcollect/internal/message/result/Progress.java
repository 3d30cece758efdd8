package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.internal.engine.Arrival;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How far a split has come, for its sender. It reads as a map and as a bean, whichever a route's language prefers. */
public final class Progress extends AbstractMap<String, @Nullable Object> {

    private final int received;
    private final int expected;
    private final boolean iterating;

    public Progress(int received, int expected, boolean iterating) {
        this.received = received;
        this.expected = expected;
        this.iterating = iterating;
    }

    /** How many parts are accounted for. */
    public int getReceived() {
        return received;
    }

    /** How many there are, or null while that is not known. */
    public @Nullable Integer getExpected() {
        return expected == Arrival.UNKNOWN ? null : expected;
    }

    /** Whether the set is still open. */
    public boolean isIterating() {
        return iterating;
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("received", received);
        fields.put("expected", getExpected());
        fields.put("iterating", iterating);
        return Collections.unmodifiableMap(fields).entrySet();
    }
}
