package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Bytes;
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
    /** Text that is no JSON is most often an error page in place of the answer, so it must not pass as a value. */
    @Override
    public @Nullable Object admit(@Nullable Object value) {
        Object structure = Values.structure(value);
        if (structure != null && isText(structure) && !Json.isBlank(structure)) {
            try {
                Json.parse(structure);
            } catch (CollectException e) {
                throw new CollectException("combine=merged needs a JSON object, and this is " + Values.typeOf(structure)
                        + " that is not JSON. Unmarshal it before the send, or check what the branch answered.");
            }
        }
        return structure;
    }

    @Override
    public Object combine(Input input) {
        List<SourcedObject> objects = new ArrayList<>(input.items().size());
        for (Entry item : input.items()) {
            if (item.value() instanceof Map<?, ?> fields) {
                objects.add(new SourcedObject(fields, item));
            } else if (!isEmpty(item.value())) {
                input.leaveOut(item, "merged", "an object");
            }
        }
        return merger.merge(objects, Set.of());
    }

    private static boolean isEmpty(@Nullable Object value) {
        return value == null || (isText(value) && Json.isBlank(value));
    }

    private static boolean isText(Object value) {
        return !(value instanceof Map) && (value instanceof CharSequence || Bytes.isBinary(value));
    }
}
