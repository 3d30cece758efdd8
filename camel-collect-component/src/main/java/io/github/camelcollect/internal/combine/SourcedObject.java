package io.github.camelcollect.internal.combine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One object on its way into a merge.
 *
 * @param from the entry that it came in
 */
record SourcedObject(Map<?, ?> fields, Entry from) {

    static List<SourcedObject> allOf(@Nullable Object list, Entry from, String shape) {
        try {
            return objectsOf(list, shape).stream()
                    .map(fields -> new SourcedObject(fields, from))
                    .toList();
        } catch (CollectException e) {
            throw new CombineException("In " + from.describe() + ", " + e.getMessage(), e);
        }
    }

    /** The items of a list, which {@code shape} needs to be objects. Null is an empty list, and any other value a list of one. */
    static List<Map<?, ?>> objectsOf(@Nullable Object list, String shape) {
        List<?> items = list instanceof List<?> all ? all : list == null ? List.of() : List.of(list);
        List<Map<?, ?>> objects = new ArrayList<>(items.size());
        for (Object item : items) {
            Object structure;
            try {
                structure = Values.structure(item);
            } catch (CollectException e) {
                throw new CollectException(
                        "the item at index " + objects.size() + " cannot be read. " + e.getMessage(), e);
            }
            if (!(structure instanceof Map<?, ?> fields)) {
                throw new CollectException("combine=" + shape + " needs lists of objects, but the item at index "
                        + objects.size() + " is " + Values.typeOf(structure)
                        + ". Wrap each item in an object, or set source to the path of the list.");
            }
            objects.add(fields);
        }
        return objects;
    }

    /** Reads a value that is to be such a list, and refuses it if it is not. */
    static @Nullable Object admit(@Nullable Object value, String shape) {
        Object list = Values.structure(value);
        objectsOf(list, shape);
        return list;
    }
}
