package io.github.camelcollect.internal.data;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Deep copies made of maps with text keys and lists. */
public final class Plain {
    private Plain() {}

    /** A copy that holds only what JSON has, and byte arrays. */
    static @Nullable Object json(@Nullable Object value, Converter converter) {
        return copy(value, leaf -> scalar(leaf, converter));
    }

    /** A copy in which {@code leaf} stands in for whatever is no object or list, null included. */
    public static @Nullable Object copy(@Nullable Object value, UnaryOperator<@Nullable Object> leaf) {
        return copy(value, leaf, 0);
    }

    private static @Nullable Object copy(@Nullable Object value, UnaryOperator<@Nullable Object> leaf, int depth) {
        Object structure = Values.nested(value);
        if (structure instanceof Map<?, ?> map) {
            int inner = Values.deeper(depth);
            Map<String, @Nullable Object> copy = new LinkedHashMap<>();
            for (Map.Entry<?, ?> field : map.entrySet()) {
                copy.put(Values.fieldName(field.getKey()), copy(field.getValue(), leaf, inner));
            }
            return copy;
        }
        if (structure instanceof List<?> list) {
            int inner = Values.deeper(depth);
            List<@Nullable Object> copy = new ArrayList<>(list.size());
            for (Object item : list) {
                copy.add(copy(item, leaf, inner));
            }
            return copy;
        }
        return leaf.apply(structure);
    }

    /** A value without structure as null, a boolean, a number, a byte array or text. */
    public static @Nullable Object scalar(@Nullable Object value, Converter converter) {
        if (value == null || value instanceof String || value instanceof Boolean || value instanceof Number) {
            return value;
        }
        return Bytes.isBinary(value) ? Bytes.of(value) : Values.text(value, converter);
    }
}
