package io.github.camelcollect.internal.data;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Avro's values. Avro is optional, so nothing but {@link #isAvro} may be called until that has said yes. */
public final class AvroValues {
    private static final ClassValue<Boolean> IS_AVRO =
            Classes.cache(type -> Classes.isAny(type, List.of("org.apache.avro.generic.GenericContainer")));

    private AvroValues() {}

    /** Whether this is the class of a record, an array, a symbol or a fixed value. */
    public static boolean isAvro(Class<?> type) {
        return IS_AVRO.get(type);
    }

    /** A record as a map of its fields, to any depth, with Avro's text as strings and its buffers as bytes. */
    static @Nullable Object toPlain(@Nullable Object value, int depth) {
        if (value instanceof IndexedRecord record) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            for (Schema.Field field : record.getSchema().getFields()) {
                fields.put(field.name(), toPlain(record.get(field.pos()), Values.deeper(depth)));
            }
            return fields;
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            map.forEach((name, field) -> fields.put(name.toString(), toPlain(field, Values.deeper(depth))));
            return fields;
        }
        if (value instanceof Collection<?> items) {
            List<@Nullable Object> list = new ArrayList<>(items.size());
            items.forEach(item -> list.add(toPlain(item, Values.deeper(depth))));
            return list;
        }
        if (value instanceof GenericFixed fixed) {
            return fixed.bytes().clone();
        }
        return value instanceof CharSequence || value instanceof GenericEnumSymbol
                ? value.toString()
                : value instanceof ByteBuffer ? Bytes.of(value) : value;
    }

    /** A copy that a reader which reuses its record cannot change. {@code copyField} copies what the record holds. */
    public static Object copy(Object value, UnaryOperator<@Nullable Object> copyField) {
        if (!(value instanceof GenericData.Record record)) {
            return GenericData.get().deepCopy(((GenericContainer) value).getSchema(), value);
        }
        GenericData.Record copy = new GenericData.Record(record.getSchema());
        for (Schema.Field field : record.getSchema().getFields()) {
            copy.put(field.pos(), copyField.apply(record.get(field.pos())));
        }
        return copy;
    }
}
