package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list of objects, each with the time of its arrival, unless it has a {@code timestamp} of its own.
 *
 * @param wrapper the field that holds a value which is no object
 */
public record TimestampedShape(String wrapper) implements StructuredShape {
    @Override
    public Object combine(Input input) {
        List<Object> rows = new ArrayList<>(input.items().size());
        for (Entry item : input.items()) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            row.put("timestamp", item.isoTimestamp());
            if (item.value() instanceof Map<?, ?> fields) {
                fields.forEach((key, value) -> row.put(Values.fieldName(key), value));
            } else {
                row.put(wrapper, item.value());
            }
            rows.add(row);
        }
        return rows;
    }
}
