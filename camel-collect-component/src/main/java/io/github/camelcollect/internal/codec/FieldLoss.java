package io.github.camelcollect.internal.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.util.ClassUtil;
import io.github.camelcollect.internal.data.Classes;
import io.github.camelcollect.internal.data.Nodes;
import io.github.camelcollect.internal.data.Values;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the field of an application's object that did not survive a trip through JSON, by comparing the object with what
 * came back. Jackson says nothing when it skips a read-only property, or makes an {@code Animal} of a {@code Dog}. Fields
 * that are transient, or that Jackson's annotations ignore, are meant to be lost.
 */
final class FieldLoss {
    /** The elements of an unordered set must be searched for, so only so many are. */
    private static final int MAX_SEARCHED = 16;

    private static final SerializationConfig EVERY_FIELD = JsonMapper.builder()
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .build()
            .getSerializationConfig();

    private static final ClassValue<List<Field>> FIELDS = Classes.cache(FieldLoss::fieldsOf);

    private final IdentityHashMap<Object, Object> compared = new IdentityHashMap<>();
    private final Set<String> fieldNames = new HashSet<>();

    private FieldLoss() {}

    /** The path of the first field that was lost, as in {@code .lines.price}; null if none was. */
    static @Nullable String between(@Nullable Object given, @Nullable Object returned) {
        return new FieldLoss().compare(given, returned);
    }

    /** The names of the fields in a value and in all that it holds. */
    static Set<String> fieldNamesIn(Object value) {
        FieldLoss walk = new FieldLoss();
        walk.compare(value, value);
        return walk.fieldNames;
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable String compare(@Nullable Object given, @Nullable Object returned) {
        if (given == null || returned == null) {
            return given == null ? null : "";
        } else if (isScalar(given)) {
            // A field of type Object may give a number back as another type, and that is up to the mapper.
            return given.getClass() != returned.getClass() || Objects.deepEquals(given, returned) ? null : "";
        } else if (Nodes.isNode(given) || compared.put(given, returned) == returned) {
            return null;
        }
        Collection<?> items = Values.contentsOf(given);
        if (items == null) {
            return isJdks(given.getClass())
                    ? null
                    : given.getClass() == returned.getClass() ? compareFields(given, returned) : "";
        }
        Collection<?> returnedItems = Values.contentsOf(returned);
        String lost = returnedItems == null || returnedItems.size() != items.size()
                ? ""
                : compareItems(items, returnedItems, isUnordered(returned));
        return lost == null && given.getClass() == returned.getClass() ? compareFields(given, returned) : lost;
    }

    private @Nullable String compareFields(Object given, Object returned) {
        for (Field field : FIELDS.get(given.getClass())) {
            fieldNames.add(field.getName());
            try {
                String lost = compare(field.get(given), field.get(returned));
                if (lost != null) {
                    return "." + field.getName() + lost;
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError(field + " was made accessible", e);
            }
        }
        return null;
    }

    private @Nullable String compareItems(Collection<?> given, Collection<?> returned, boolean unordered) {
        Iterator<?> inOrder = returned.iterator();
        int searched = 0;
        for (Object item : given) {
            String lost = compare(item, inOrder.next());
            if (lost != null
                    && (!unordered
                            || (searched++ < MAX_SEARCHED
                                    && returned.stream().allMatch(other -> between(item, other) != null)))) {
                return lost;
            }
        }
        return null;
    }

    private static boolean isUnordered(Object container) {
        return !(container instanceof List || container instanceof Object[]);
    }

    /** Times with a zone are left out, since most mappers give them back in UTC. */
    private static boolean isScalar(Object value) {
        Class<?> type = value.getClass();
        return value instanceof String
                || value instanceof Enum
                || ClassUtil.primitiveType(type) != null
                || (type.isArray() && type.getComponentType().isPrimitive())
                || (TextType.named(type.getName()) != null
                        && !(value instanceof OffsetDateTime
                                || value instanceof ZonedDateTime
                                || value instanceof StringBuilder));
    }

    private static boolean isJdks(Class<?> type) {
        return type.getModule().isNamed() && type.getModule().getName().startsWith("java.");
    }

    private static List<Field> fieldsOf(Class<?> type) {
        if (isJdks(type)) {
            return List.of();
        }
        BeanDescription bean = EVERY_FIELD.introspect(EVERY_FIELD.constructType(type));
        JsonIgnoreProperties.Value ignored = EVERY_FIELD.getDefaultPropertyIgnorals(type, bean.getClassInfo());
        Set<String> written = new HashSet<>();
        for (BeanPropertyDefinition property : bean.findProperties()) {
            if (property.couldSerialize()
                    && (ignored == null
                            || !ignored.findIgnoredForSerialization().contains(property.getName()))) {
                written.add(property.hasField() ? property.getField().getName() : property.getInternalName());
            }
        }
        return Stream.<Class<?>>iterate(type, level -> level != null && !isJdks(level), Class::getSuperclass)
                .flatMap(level -> Stream.of(level.getDeclaredFields()))
                .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                .filter(field -> written.contains(field.getName()) && field.trySetAccessible())
                .toList();
    }
}
