package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values as they are, in a list. */
public final class ArrayShape implements Shape {
    @Override
    public Object combine(Input input) {
        return valuesOf(input.items());
    }

    public static List<@Nullable Object> valuesOf(List<Entry> items) {
        List<@Nullable Object> values = new ArrayList<>(items.size());
        for (int i = 0; i < items.size(); i++) {
            values.add(items.get(i).value());
        }
        return values;
    }
}
