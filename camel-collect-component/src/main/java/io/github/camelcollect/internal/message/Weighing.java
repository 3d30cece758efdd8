package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.Hold;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up what one message takes of the heap, and holds the large values in it that others may share. */
final class Weighing implements HeapSize.Sharing {
    private final SharedValues shared;
    private List<Hold> holds = List.of();

    /** Where in that list the body's holds start and end. */
    private int bodyStart;

    private int bodyEnd;

    Weighing(SharedValues shared) {
        this.shared = shared;
    }

    /** The name of the collector that is to hold the message. */
    String collector() {
        return shared.collector();
    }

    /** For another message to the same collector. */
    Weighing another() {
        return new Weighing(shared);
    }

    /** A value of the message's own, of which only the parts may be shared. */
    long own(@Nullable Object value) {
        return HeapSize.of(value, this, false);
    }

    /** The headers, variables and properties, which copies of an exchange share. */
    long inherited(@Nullable Object[] headerPairs, Map<String, Object> variables, Map<String, Object> properties) {
        long bytes = headerPairs.length == 0 ? 0 : HeapSize.ofArray(4L * headerPairs.length);
        for (int i = 1; i < headerPairs.length; i += 2) {
            bytes += HeapSize.of(headerPairs[i], this, true);
        }
        return bytes + inherited(variables) + inherited(properties);
    }

    @Override
    public boolean countsApart(Object value, long bytes) {
        Hold hold = shared.hold(value, bytes);
        if (hold != null) {
            holds = holds.isEmpty() ? new ArrayList<>(2) : holds;
            holds.add(hold);
        }
        return hold != null;
    }

    /** Notes that the holds since there were this many are the body's. */
    void endBody(int start) {
        bodyStart = start;
        bodyEnd = holds.size();
    }

    int holdCount() {
        return holds.size();
    }

    synchronized void releaseBody() {
        if (bodyStart < bodyEnd && !holds.isEmpty()) {
            List<Hold> ofBody = holds.subList(bodyStart, bodyEnd);
            ofBody.forEach(Hold::release);
            ofBody.clear();
            bodyEnd = bodyStart;
        }
    }

    synchronized void release() {
        holds.forEach(Hold::release);
        holds = List.of();
    }

    private long inherited(Map<String, Object> named) {
        if (named.isEmpty()) {
            return 0;
        }
        long bytes = HeapSize.ofMap(named.size());
        for (Object value : named.values()) {
            bytes += HeapSize.of(value, this, true);
        }
        return bytes;
    }
}
