package io.github.camelcollect.internal.codec;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecord;
import org.apache.camel.support.LRUCacheFactory;
import org.apache.camel.support.ObjectHelper;
import org.jspecify.annotations.Nullable;

/**
 * Avro's values as their schema and plain values. Avro's own encoding would refuse a record that is not filled in yet, or that
 * holds a date where its schema says a number. This class is loaded only where Avro is.
 *
 * <p>A record, symbol or fixed value is a list that starts with the name of its type, and an array starts with null. A value
 * of a generated class has the name of that class too:
 *
 * <pre>
 * ["acme.Pay", 450, ["acme.Unit", "EUR"]]                           a generic record
 * [["acme.Pay", "com.acme.Pay"], 450, [["acme.Unit", ...], "EUR"]]  a generated one
 * </pre>
 */
final class AvroRecords {
    private static final Map<String, Map<String, Schema>> TYPES_BY_SCHEMA =
            Collections.synchronizedMap(LRUCacheFactory.newLRUCache(100));

    private AvroRecords() {}

    static Object flatten(Object value, StoredTypes classes) {
        return Arrays.asList(((GenericContainer) value).getSchema().toString(), flatten(value, classes, 0));
    }

    static Object restore(Object flat, StoredTypes classes) {
        Map<String, Schema> types =
                TYPES_BY_SCHEMA.computeIfAbsent((String) ((List<?>) flat).get(0), AvroRecords::typesIn);
        return Objects.requireNonNull(restore(((List<?>) flat).get(1), types, classes));
    }

    /** The sender had this schema in use, so a default or a name that Avro would refuse is no reason to lose its record. */
    private static Map<String, Schema> typesIn(String schema) {
        try {
            return typesIn(schema, new Schema.Parser());
        } catch (SchemaParseException oddName) {
            // Avro has this parser only since 1.12, so it is not the first choice.
            return typesIn(schema, new Schema.Parser(NameValidator.NO_VALIDATION));
        }
    }

    private static Map<String, Schema> typesIn(String schema, Schema.Parser parser) {
        parser.setValidateDefaults(false).parse(schema);
        return parser.getTypes();
    }

    private static @Nullable Object flatten(@Nullable Object value, StoredTypes classes, int depth) {
        UnaryOperator<@Nullable Object> inner = each -> flatten(each, classes, Values.deeper(depth));
        List<@Nullable Object> flat = new ArrayList<>();
        flat.add(
                value instanceof GenericContainer named && !(value instanceof Collection)
                        ? nameOf(named, classes)
                        : null);
        if (value instanceof IndexedRecord record) {
            record.getSchema().getFields().forEach(field -> flat.add(inner.apply(record.get(field.pos()))));
        } else if (value instanceof Collection<?> items) {
            items.forEach(item -> flat.add(inner.apply(item)));
        } else if (value instanceof GenericFixed || value instanceof GenericEnumSymbol) {
            flat.add(value instanceof GenericFixed fixed ? fixed.bytes() : value.toString());
        } else if (value instanceof Map<?, ?> map) {
            return mapValues(map, inner);
        } else {
            return value instanceof CharSequence ? value.toString() : value;
        }
        return flat;
    }

    private static Object nameOf(GenericContainer value, StoredTypes classes) {
        String type = value.getSchema().getFullName();
        boolean generated = value instanceof SpecificRecord || value instanceof SpecificFixed || value instanceof Enum;
        return generated
                ? List.of(type, classes.load(TextType.typeOf(value).getName()).getName())
                : type;
    }

    private static @Nullable Object restore(@Nullable Object value, Map<String, Schema> types, StoredTypes classes) {
        if (!(value instanceof List<?> flat)) {
            return value instanceof Map<?, ?> map ? mapValues(map, each -> restore(each, types, classes)) : value;
        }
        List<@Nullable Object> items = new ArrayList<>();
        flat.subList(1, flat.size()).forEach(item -> items.add(restore(item, types, classes)));
        if (flat.get(0) instanceof List<?> names) {
            return generated(
                    classes.load((String) names.get(1)),
                    Objects.requireNonNull(types.get((String) names.get(0))),
                    items);
        }
        Schema type = flat.get(0) == null ? null : types.get((String) flat.get(0));
        if (type == null) {
            return items;
        } else if (type.getType() == Schema.Type.RECORD) {
            return fill(new GenericData.Record(type), type, items);
        }
        return items.get(0) instanceof byte[] bytes
                ? new GenericData.Fixed(type, bytes)
                : new GenericData.EnumSymbol(type, items.get(0));
    }

    private static Object generated(Class<?> type, Schema stored, List<@Nullable Object> items) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .filter(symbol -> symbol.toString().equals(items.get(0)))
                    .findFirst()
                    .orElseThrow(() -> new CollectException(type + " no longer has the symbol " + items.get(0)));
        }
        GenericContainer made = ObjectHelper.newInstance(type.asSubclass(GenericContainer.class));
        if (made instanceof SpecificFixed fixed) {
            fixed.bytes((byte[]) items.get(0));
            return fixed;
        }
        return fill((IndexedRecord) made, stored, items);
    }

    /** A deployment may have changed a generated class, so fields are matched by name or alias, and new ones get their default. */
    private static IndexedRecord fill(IndexedRecord record, Schema stored, List<@Nullable Object> items) {
        Map<String, @Nullable Object> left = new LinkedHashMap<>();
        stored.getFields().forEach(field -> left.put(field.name(), items.get(field.pos())));
        for (Schema.Field field : record.getSchema().getFields()) {
            String name = Stream.concat(Stream.of(field.name()), field.aliases().stream())
                    .filter(left::containsKey)
                    .findFirst()
                    .orElse(null);
            if (name != null) {
                record.put(field.pos(), left.remove(name));
            } else if (field.hasDefaultValue()) {
                SpecificData data = SpecificData.getForClass(record.getClass());
                record.put(field.pos(), data.deepCopy(field.schema(), data.getDefaultValue(field)));
            }
        }
        left.values().removeIf(Objects::isNull);
        if (!left.isEmpty()) {
            throw new CollectException("the class " + record.getClass().getName() + " no longer takes its field '"
                    + left.keySet().iterator().next()
                    + "'. Put that back, or give its successor an alias with the old name");
        }
        return record;
    }

    private static Map<String, @Nullable Object> mapValues(Map<?, ?> map, UnaryOperator<@Nullable Object> change) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>();
        map.forEach((name, value) -> changed.put(name.toString(), change.apply(value)));
        return changed;
    }
}
