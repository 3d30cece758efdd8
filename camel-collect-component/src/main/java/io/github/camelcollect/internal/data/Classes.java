package io.github.camelcollect.internal.data;

import com.fasterxml.jackson.databind.util.ClassUtil;
import java.util.List;
import java.util.function.Function;

/** Questions about the classes of users' values. */
public final class Classes {
    private Classes() {}

    /** Works out an answer once for each class, without keeping the class loaded. */
    public static <T> ClassValue<T> cache(Function<Class<?>, T> answer) {
        return new ClassValue<>() {
            @Override
            protected T computeValue(Class<?> type) {
                return answer.apply(type);
            }
        };
    }

    /** Whether the type is a subtype of any of these. They go by name, as their library may be absent. */
    public static boolean isAny(Class<?> type, List<String> names) {
        return names.contains(type.getName())
                || ClassUtil.findRawSuperTypes(type, null, false).stream()
                        .map(Class::getName)
                        .anyMatch(names::contains);
    }
}
