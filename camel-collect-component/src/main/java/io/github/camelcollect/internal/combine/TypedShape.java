package io.github.camelcollect.internal.combine;

import com.fasterxml.jackson.databind.JavaType;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.TypedValues;
import io.github.camelcollect.internal.data.Values;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * {@code resultType} and {@code itemType}: any shape, with its result converted. The set holds the values as they were
 * sent, so storing them needs no {@code storedTypes}.
 *
 * @param itemDepth how many lists and maps deep the items lie in the result
 * @param itemsAreValues whether each item is one message's value, which can then be tried at its send
 */
public record TypedShape(
        Shape shape,
        @Nullable JavaType resultType,
        @Nullable JavaType itemType,
        int itemDepth,
        boolean itemsAreValues,
        Converter converter)
        implements Shape {
    @Override
    public @Nullable Object decode(@Nullable Object value, Charset declared) {
        return shape.decode(itemType == null ? value : Values.legacyJson(value, declared), declared);
    }

    @Override
    public @Nullable Object admit(@Nullable Object value) {
        Object admitted = shape.admit(value);
        if (itemType != null && itemsAreValues) {
            TypedValues.convert(admitted, itemType, converter);
        }
        return admitted;
    }

    @Override
    public void check(@Nullable String wire, @Nullable Object admitted) {
        shape.check(wire, admitted);
    }

    @Override
    public @Nullable Object combine(Input input) {
        return finish(shape.combine(input));
    }

    @Override
    public @Nullable Accumulator accumulate(Consumer<byte[]> output) {
        return shape.accumulate(output);
    }

    @Override
    public @Nullable Object finish(@Nullable Object untyped) {
        Object result = itemType == null ? untyped : convertItems(untyped, itemType, itemDepth);
        return resultType == null ? result : TypedValues.convert(result, resultType, converter);
    }

    private @Nullable Object convertItems(@Nullable Object container, JavaType type, int depth) {
        if (depth == 0) {
            return TypedValues.convert(container, type, converter);
        }
        if (container instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
            map.forEach((key, inner) -> converted.put(key, convertItems(inner, type, depth - 1)));
            return converted;
        }
        List<@Nullable Object> converted = new ArrayList<>();
        for (Object item : (List<?>) Objects.requireNonNull(container)) {
            try {
                converted.add(convertItems(item, type, depth - 1));
            } catch (CollectException e) {
                throw new CombineException("at item " + converted.size() + ", " + e.getMessage(), e);
            }
        }
        return converted;
    }
}
