package io.github.camelcollect.internal.data;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.ser.AnyGetterWriter;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import io.github.camelcollect.CollectException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.transform.Source;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** The properties of users' records and beans, under the names that Jackson would write, with their values as they are. */
final class Beans {
    /** The packages of the JDK and of libraries, whose getters lead to their workings and not to data. */
    private static final List<String> PLATFORM = List.of(
            "java.",
            "tools.jackson.",
            "com.dashjoin.",
            "io.netty.",
            "io.vertx.",
            "org.apache.avro.",
            "javax.",
            "jdk.",
            "sun.",
            "com.sun.",
            "org.apache.camel.",
            "org.apache.xerces.");

    private static final ClassValue<Optional<Map<String, BeanPropertyWriter>>> PROPERTIES =
            Classes.cache(type -> isPlatformClass(type) ? Optional.empty() : propertiesOf(type));

    private static final ClassValue<Optional<AnnotatedMember>> JSON_VALUES =
            Classes.cache(type -> isPlatformClass(type) ? Optional.empty() : jsonValueOf(type));

    private Beans() {}

    /** What stands for the value in JSON: that of its {@code @JsonValue}, or else the value itself. */
    static @Nullable Object jsonValue(Object value) {
        AnnotatedMember accessor = JSON_VALUES.get(value.getClass()).orElse(null);
        return accessor == null ? value : accessor.getValue(value);
    }

    private static boolean isPlatformClass(Class<?> type) {
        return Stream.of(Throwable.class, InputStream.class, Node.class, NodeList.class, Source.class)
                        .anyMatch(kind -> kind.isAssignableFrom(type))
                || AvroValues.isAvro(type)
                || PLATFORM.stream().anyMatch(type.getName()::startsWith);
    }

    private static Optional<AnnotatedMember> jsonValueOf(Class<?> type) {
        BeanDescription bean = Json.MAPPER.getSerializationConfig().introspect(Json.MAPPER.constructType(type));
        Optional<AnnotatedMember> accessor = Optional.ofNullable(bean.findJsonValueAccessor());
        accessor.ifPresent(member -> member.fixAccess(true));
        return accessor;
    }

    private static Optional<Map<String, BeanPropertyWriter>> propertiesOf(Class<?> type) {
        JsonSerializer<?> serializer;
        try {
            serializer = Json.MAPPER.getSerializerProviderInstance().findValueSerializer(type);
        } catch (JsonMappingException e) {
            throw new CollectException(
                    "The properties of " + type.getName() + " cannot be read: " + e.getOriginalMessage(), e);
        }
        if (!(serializer instanceof BeanSerializerBase)) {
            return Optional.empty();
        }
        Map<String, BeanPropertyWriter> properties = new LinkedHashMap<>();
        serializer
                .properties()
                .forEachRemaining(writer -> properties.put(writer.getName(), (BeanPropertyWriter) writer));
        // Any annotation makes a bean of a class with nothing to read, and all its values would be one key.
        return properties.isEmpty() && !type.isRecord() ? Optional.empty() : Optional.of(properties);
    }

    static boolean isBean(Object value) {
        return PROPERTIES.get(value.getClass()).isPresent();
    }

    /** A new map of the properties, or null if the value is no record or bean. */
    static @Nullable Map<Object, @Nullable Object> toMap(Object bean) {
        Map<String, BeanPropertyWriter> properties =
                PROPERTIES.get(bean.getClass()).orElse(null);
        if (properties == null) {
            return null;
        }
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        for (BeanPropertyWriter property : properties.values()) {
            Object value = get(bean, property);
            if (value instanceof Map<?, ?> others && property instanceof AnyGetterWriter) {
                map.putAll(others);
            } else if (value != null || !(property.willSuppressNulls() || property instanceof AnyGetterWriter)) {
                map.put(property.getName(), value);
            }
        }
        return map;
    }

    /** One property's value, found without calling the other getters; null where that cannot tell. */
    static @Nullable Object property(Object bean, String name) {
        BeanPropertyWriter property =
                PROPERTIES.get(bean.getClass()).orElse(Map.of()).get(name);
        return property == null || property instanceof AnyGetterWriter ? null : get(bean, property);
    }

    private static @Nullable Object get(Object bean, BeanPropertyWriter property) {
        try {
            return property.get(bean);
        } catch (Exception e) {
            throw new CollectException(
                    "The property '" + property.getName() + "' of "
                            + bean.getClass().getName() + " cannot be read.",
                    e);
        }
    }
}
