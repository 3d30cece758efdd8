package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Utils;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Numbers;
import io.github.camelcollect.internal.data.Plain;
import io.github.camelcollect.internal.data.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries values into one fold and its result out. Both are copies, because the engine changes and shares what it is
 * given. It computes with doubles, so each decimal is remembered, and one that only passes through comes out whole.
 */
final class Border {
    private final IdentityHashMap<Object, Number> decimals = new IdentityHashMap<>(2);

    Object in(@Nullable Object value) {
        if (value instanceof Integer || value instanceof String) {
            return value;
        }
        return Objects.requireNonNull(Plain.copy(value, this::leaf));
    }

    private Object leaf(@Nullable Object value) {
        if (!(value instanceof Number number)) {
            return Objects.requireNonNullElse(Plain.scalar(value), Jsonata.NULL_VALUE);
        }
        if (number instanceof BigDecimal || number instanceof BigInteger) {
            Object standIn = number.doubleValue();
            decimals.put(standIn, number);
            return standIn;
        }
        if (!Double.isFinite(number.doubleValue())) {
            return number;
        }
        return Utils.convertNumber(number instanceof Float ? Numbers.decimal(number) : number);
    }

    @Nullable
    Object out(@Nullable Object result, Budget budget) {
        return out(result, budget, 0);
    }

    private @Nullable Object out(@Nullable Object value, Budget budget, int depth) {
        budget.tick();
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> copy = new LinkedHashMap<>();
            map.forEach((key, field) -> copy.put(Values.fieldName(key), out(field, budget, Values.deeper(depth))));
            return copy;
        }
        if (value instanceof List<?> list) {
            List<@Nullable Object> copy = new ArrayList<>(list.size());
            list.forEach(item -> copy.add(out(item, budget, Values.deeper(depth))));
            return copy;
        }
        if (value instanceof Double number) {
            return decimals.getOrDefault(value, number);
        }
        if (Arguments.isFunction(value)) {
            throw new CollectException("Its result holds a function. Call the function, or leave it out.");
        }
        return value == Jsonata.NULL_VALUE ? null : value;
    }
}
