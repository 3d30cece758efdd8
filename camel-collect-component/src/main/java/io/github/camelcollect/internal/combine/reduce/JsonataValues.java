package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Functions;
import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Utils;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Numbers;
import io.github.camelcollect.internal.data.Plain;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries values into one fold and its result out. Both are copies, because the engine changes and shares what it is
 * given. It computes with doubles, so each decimal is remembered, and one that only passes through comes out whole.
 */
final class JsonataValues {
    private static final int MIN_REMEMBERED = 256;

    private IdentityHashMap<Object, Number> decimals = new IdentityHashMap<>(2);
    private int forgetAt = MIN_REMEMBERED;
    private final Converter converter;

    JsonataValues(Converter converter) {
        this.converter = converter;
    }

    Object in(@Nullable Object value) {
        if (value instanceof Integer || value instanceof String) {
            return value;
        }
        return Objects.requireNonNull(Plain.copy(value, this::leaf));
    }

    /** Now and then forgets the decimals that are not in this value, so that a fold of any length holds no more than its result. */
    void forgetAllBut(Object value) {
        if (decimals.size() < forgetAt) {
            return;
        }
        IdentityHashMap<Object, Number> all = decimals;
        decimals = new IdentityHashMap<>(2);
        forgetAt = MIN_REMEMBERED;
        Plain.copy(value, leaf -> {
            forgetAt += 2;
            Number decimal = all.get(leaf);
            return decimal == null ? null : decimals.put(leaf, decimal);
        });
    }

    private Object leaf(@Nullable Object value) {
        if (!(value instanceof Number number)) {
            try {
                return Objects.requireNonNullElse(Plain.scalar(value, converter), Jsonata.NULL_VALUE);
            } catch (CollectException noText) {
                // That is a fault only if the expression prints it or puts it in the result.
                return Objects.requireNonNull(value);
            }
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
    Object out(@Nullable Object result, EvaluationLimits limits) {
        return Plain.copy(result, leaf -> {
            limits.tick();
            if (Utils.isFunction(leaf) || Functions.isLambda(leaf) || leaf instanceof Jsonata.JLambda) {
                throw new CollectException("Its result holds a function. Call the function, or leave it out.");
            }
            return leaf instanceof Double number
                    ? decimals.getOrDefault(leaf, number)
                    : leaf == Jsonata.NULL_VALUE ? null : Plain.scalar(leaf, converter);
        });
    }
}
