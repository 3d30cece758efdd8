package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Functions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments of one function call, which its signature has checked. Java's null is JSONata's <em>undefined</em>. */
record Call(List<?> arguments) {
    @Nullable
    Object get(int index) {
        return index < arguments.size() ? arguments.get(index) : null;
    }

    Object required(int index) {
        return Objects.requireNonNull(get(index), "an argument has no value");
    }

    String text(int index) {
        return (String) required(index);
    }

    double number(int index, double otherwise) {
        return get(index) instanceof Number number ? number.doubleValue() : otherwise;
    }

    /** The first argument as a list; a value that is none is a list of one. */
    @SuppressWarnings("unchecked")
    <T> List<T> list(Class<T> items) {
        return get(0) instanceof List<?> list ? (List<T>) list : List.of(items.cast(required(0)));
    }

    /** Calls the function that is the argument at this index. */
    @Nullable
    Object apply(int index, Object... values) {
        try {
            return Functions.funcApply(required(index), new ArrayList<>(Arrays.asList(values)));
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
