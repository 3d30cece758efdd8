package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Functions;
import com.dashjoin.jsonata.JException;
import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Utils;
import io.github.camelcollect.internal.data.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The arguments of one call. Java's null is JSONata's <em>undefined</em>. */
record Arguments(String function, List<?> values) {

    @Nullable
    Object get(int index) {
        return index < values.size() ? values.get(index) : null;
    }

    <T> @Nullable T optional(int index, Class<T> type) {
        return get(index) == null ? null : required(index, type);
    }

    <T> T required(int index, Class<T> type) {
        Object value = get(index);
        if (!type.isInstance(value)) {
            throw misfit();
        }
        return type.cast(value);
    }

    String text() {
        return required(0, String.class);
    }

    /** The first argument as a list; a value that is none is a list of one. */
    List<?> list() {
        return get(0) instanceof List<?> list ? list : Collections.singletonList(get(0));
    }

    <T> List<T> listOf(Class<T> type) {
        List<T> items = new ArrayList<>(list().size());
        for (Object item : list()) {
            if (!type.isInstance(item)) {
                throw wrongItems();
            }
            items.add(type.cast(item));
        }
        return items;
    }

    /** An optional count of matches or pieces. */
    int limit(int index) {
        Number limit = optional(index, Number.class);
        if (limit != null && limit.doubleValue() < 0) {
            throw Faults.raise("the limit of $" + function + " is negative");
        }
        return limit == null ? Integer.MAX_VALUE : (int) Math.ceil(limit.doubleValue());
    }

    JException wrongItems() {
        return Faults.raise("$" + function + " cannot take a list of "
                + list().stream().map(Arguments::typeOf).distinct().collect(Collectors.joining(" and ")));
    }

    JException misfit() {
        return Faults.raise("$" + function + " cannot take "
                + (values.isEmpty()
                        ? "no arguments"
                        : values.stream().map(Arguments::typeOf).collect(Collectors.joining(", "))));
    }

    private static String typeOf(@Nullable Object value) {
        if (isFunction(value)) {
            return "a function";
        }
        return value == null ? "no value" : Values.typeOf(value == Jsonata.NULL_VALUE ? null : value);
    }

    static boolean isFunction(@Nullable Object value) {
        return Utils.isFunction(value) || Functions.isLambda(value) || value instanceof Jsonata.JLambda;
    }

    /** Calls a function that was passed as an argument. */
    static @Nullable Object apply(Object function, @Nullable Object... arguments) {
        try {
            return Functions.funcApply(function, new ArrayList<>(Arrays.asList(arguments)));
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
