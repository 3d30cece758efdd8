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

    /** A list's items. Null is an empty list, and any other value a list of one. */
    static List<?> itemsOf(@Nullable Object value) {
        return value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
    }

    /** The items of a list, which {@code shape} needs to be objects. */
    static List<SourcedObject> allOf(@Nullable Object list, Entry from, String shape) {
        List<?> items = itemsOf(list);
        List<SourcedObject> objects = new ArrayList<>(items.size());
        for (Object item : items) {
            Object structure = item instanceof Map<?, ?> ? item : read(item, from, objects.size());
            if (!(structure instanceof Map<?, ?> fields)) {
                throw new CombineException("combine=" + shape + " needs lists of objects, but "
                        + place(from, objects.size()) + " is " + Values.typeOf(structure)
                        + ". Wrap each item in an object, or set source to the path of the list.");
            }
            objects.add(new SourcedObject(fields, from));
        }
        return objects;
    }

    private static @Nullable Object read(@Nullable Object item, Entry from, int index) {
        try {
            return Values.structure(item);
        } catch (CollectException e) {
            throw new CombineException("The " + place(from, index) + " cannot be read. " + e.getMessage(), e);
        }
    }

    private static String place(Entry from, int index) {
        return "item at index " + index + " of " + from.describe();
    }
}
