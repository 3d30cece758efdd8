package io.github.camelcollect.internal.options;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.spi.UriParam;

/** Reads the options that a bean declares with {@code @UriParam}, so that those fields are their only list. */
public final class OptionBeans {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                    .flatMap(level -> Arrays.stream(level.getDeclaredFields()))
                    .filter(field -> field.isAnnotationPresent(UriParam.class))
                    .toList();
            fields.forEach(field -> field.setAccessible(true));
            return fields;
        }
    };

    private OptionBeans() {}

    public static List<String> names(Class<?> type) {
        return FIELDS.get(type).stream().map(Field::getName).toList();
    }

    static List<Field> fields(Class<?> type) {
        return FIELDS.get(type);
    }

    /** The options that are set. */
    static Map<String, Object> valuesOf(Object bean) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Field field : FIELDS.get(bean.getClass())) {
            try {
                Object value = field.get(bean);
                if (value != null) {
                    values.put(field.getName(), value);
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError(field + " was made accessible", e);
            }
        }
        return values;
    }
}
