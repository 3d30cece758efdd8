package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One map of all the values' fields. */
public record MergedShape(Merger merger) implements StructuredShape {
    private static final String NEED = "combine=merged needs a JSON object";

    /** Null, blank text and an empty list have no fields to add. */
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        Object structure = Values.structure(value);
        Object read = structure != null && Values.isText(structure) ? Json.parseScalar(structure, NEED) : structure;
        if (read == null || read instanceof Map || (read instanceof List<?> list && list.isEmpty())) {
            return structure;
        }
        throw new CollectException(NEED + ", and this is " + Values.typeOf(read)
                + ". Wrap it in an object, or use combine=object. To go on without it, set onFail=omit.");
    }

    @Override
    public Object combine(Input input) {
        List<SourcedObject> objects = new ArrayList<>(input.items().size());
        for (Entry item : input.items()) {
            // A set that was opened under another shape may hold anything.
            if (admit(item.value()) instanceof Map<?, ?> fields) {
                objects.add(new SourcedObject(fields, item));
            }
        }
        return merger.merge(objects, Set.of());
    }
}
