package io.github.camelcollect.internal.options.beans;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.spi.UriParam;
import org.apache.camel.util.ReflectionHelper;

/** Reads the options that a bean declares with {@code @UriParam}, so that those fields are their only list. */
public final class OptionBeans {

    private OptionBeans() {}

    public static List<String> names(Class<?> type) {
        return fields(type).stream().map(Field::getName).toList();
    }

    public static List<Field> fields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        ReflectionHelper.doWithFields(type, fields::add);
        fields.removeIf(field -> !field.isAnnotationPresent(UriParam.class));
        return fields;
    }

    /** The options that are set. */
    static Map<String, Object> valuesOf(Object bean) {
        Map<String, Object> values = new LinkedHashMap<>();
        fields(bean.getClass()).forEach(field -> values.put(field.getName(), ReflectionHelper.getField(field, bean)));
        values.values().removeIf(Objects::isNull);
        return values;
    }
}
