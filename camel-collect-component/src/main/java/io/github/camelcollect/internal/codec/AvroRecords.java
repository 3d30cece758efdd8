package io.github.camelcollect.internal.codec;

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
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.camel.support.LRUCacheFactory;
import org.jspecify.annotations.Nullable;

/**
 * Avro's generic values as their schema and plain values. Avro's own encoding would refuse a record that is not filled in
 * yet, or that holds a date where its schema says a number. This class is loaded only where Avro is.
 *
 * <p>A record, symbol or fixed value is a list that starts with the name of its type. An array starts with null.
 */
final class AvroRecords {
    private static final Map<String, Map<String, Schema>> TYPES_BY_SCHEMA =
            Collections.synchronizedMap(LRUCacheFactory.newLRUCache(100));

    private AvroRecords() {}

    static Object flatten(Object value) {
        return Arrays.asList(((GenericContainer) value).getSchema().toString(), flatten(value, 0));
    }

    static Object restore(Object flat) {
        Map<String, Schema> types = TYPES_BY_SCHEMA.computeIfAbsent((String) ((List<?>) flat).get(0), schema -> {
            Schema.Parser parser = new Schema.Parser();
            parser.parse(schema);
            return parser.getTypes();
        });
        return Objects.requireNonNull(restore(((List<?>) flat).get(1), types));
    }

    private static @Nullable Object flatten(@Nullable Object value, int depth) {
        List<@Nullable Object> flat = new ArrayList<>();
        flat.add(
                value instanceof GenericContainer named && !(value instanceof Collection)
                        ? named.getSchema().getFullName()
                        : null);
        if (value instanceof IndexedRecord record) {
            record.getSchema()
                    .getFields()
                    .forEach(field -> flat.add(flatten(record.get(field.pos()), Values.deeper(depth))));
        } else if (value instanceof Collection<?> items) {
            items.forEach(item -> flat.add(flatten(item, Values.deeper(depth))));
        } else if (value instanceof GenericFixed || value instanceof GenericEnumSymbol) {
            flat.add(value instanceof GenericFixed fixed ? fixed.bytes() : value.toString());
        } else if (value instanceof Map<?, ?> map) {
            return mapValues(map, each -> flatten(each, Values.deeper(depth)));
        } else {
            return value instanceof CharSequence ? value.toString() : value;
        }
        return flat;
    }

    private static @Nullable Object restore(@Nullable Object value, Map<String, Schema> types) {
        if (!(value instanceof List<?> flat)) {
            return value instanceof Map<?, ?> map ? mapValues(map, each -> restore(each, types)) : value;
        }
        List<@Nullable Object> items = new ArrayList<>();
        flat.subList(1, flat.size()).forEach(item -> items.add(restore(item, types)));
        Schema type = flat.get(0) == null ? null : types.get((String) flat.get(0));
        if (type == null) {
            return items;
        } else if (type.getType() == Schema.Type.RECORD) {
            GenericData.Record record = new GenericData.Record(type);
            type.getFields().forEach(field -> record.put(field.pos(), items.get(field.pos())));
            return record;
        }
        return items.get(0) instanceof byte[] bytes
                ? new GenericData.Fixed(type, bytes)
                : new GenericData.EnumSymbol(type, items.get(0));
    }

    private static Map<String, @Nullable Object> mapValues(Map<?, ?> map, UnaryOperator<@Nullable Object> change) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>();
        map.forEach((name, value) -> changed.put(name.toString(), change.apply(value)));
        return changed;
    }
}
