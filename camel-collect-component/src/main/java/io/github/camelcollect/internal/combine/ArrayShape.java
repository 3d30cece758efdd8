package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values as they are, in a list. */
public final class ArrayShape implements Shape {
    @Override
    public Object combine(Input input) {
        List<@Nullable Object> values = new ArrayList<>(input.items().size());
        for (Entry item : input.items()) {
            values.add(item.value());
        }
        return values;
    }
}
