package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code $merge} returns for large objects, so that a fold of merges is linear. Each is one version of a shared
 * history: the newest is extended in place, and no older one sees it.
 */
final class GrowingMap extends AbstractMap<Object, Object> {
    private final History history;
    private final int version;
    private final int size;

    private record Write(
            int version, Object value, @Nullable Write earlier) {}

    private static final class History {
        final Map<Object, Write> writes = new HashMap<>();
        final List<Object> keys = new ArrayList<>();
        int version;
        int overwritten;

        void write(Object key, Object value) {
            Write earlier = writes.get(key);
            writes.put(key, new Write(version, value, earlier));
            if (earlier == null) {
                keys.add(key);
            } else {
                overwritten++;
            }
        }
    }

    private GrowingMap(History history) {
        this.history = history;
        this.version = history.version;
        this.size = history.keys.size();
    }

    static GrowingMap of(List<Map<?, ?>> objects) {
        // Starting afresh once old values outnumber live ones keeps the history no larger than twice the object.
        History shared = objects.get(0) instanceof GrowingMap first
                        && first.version == first.history.version
                        && first.history.overwritten <= first.size
                ? first.history
                : null;
        History history = shared == null ? new History() : shared;
        history.version++;
        objects.subList(shared == null ? 0 : 1, objects.size()).forEach(object -> object.forEach(history::write));
        return new GrowingMap(history);
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        Write write = history.writes.get(key);
        while (write != null && write.version() > version) {
            write = write.earlier();
        }
        return write == null ? null : write.value();
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
        Map<Object, Object> fields = new LinkedHashMap<>();
        history.keys
                .subList(0, size)
                .forEach(key -> fields.put(key, Objects.requireNonNullElse(get(key), Jsonata.NULL_VALUE)));
        return Collections.unmodifiableMap(fields).entrySet();
    }
}
