package io.github.camelcollect.internal.combine;

import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One map of all the values' fields. */
public record MergedShape(Merger merger) implements StructuredShape {
    @Override
    public Object combine(Input input) {
        List<SourcedObject> objects = new ArrayList<>(input.items().size());
        for (Entry item : input.items()) {
            if (item.value() instanceof Map<?, ?> fields) {
                objects.add(new SourcedObject(fields, item));
            } else {
                input.warnings()
                        .accept("combine=merged left out " + item.describe() + ", which is "
                                + Values.typeOf(item.value()) + " and not an object.");
            }
        }
        return merger.merge(objects, Set.of());
    }
}
