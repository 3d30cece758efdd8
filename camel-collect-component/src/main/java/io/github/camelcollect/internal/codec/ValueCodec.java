package io.github.camelcollect.internal.codec;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.codec.Adapters.Adapter;
import io.github.camelcollect.internal.data.AvroValues;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.LogText;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

/** Values to bytes and back, as the types they were. Each starts with a tag; the tags are part of the stored format. */
final class ValueCodec {
    private static final int HEAP_PER_VALUE = 48;

    private static final int NULL = 0;
    private static final int STRING = 1;
    private static final int BOOLEAN = 2;
    private static final int INTEGER = 3;
    private static final int LONG = 4;
    private static final int DOUBLE = 5;
    private static final int BYTES = 6;
    private static final int TEXT = 7;
    private static final int COLLECTION = 8;
    private static final int MAP = 9;
    private static final int ARRAY = 10;
    private static final int JSON = 11;
    private static final int ADAPTED = 12;
    private static final String BY_APPLICATION = "objectMapper";

    private final StoredTypes storedTypes;
    private final List<Adapter> adapters;

    ValueCodec(StoredTypes storedTypes) {
        this.storedTypes = storedTypes;
        adapters = Adapters.all(storedTypes);
    }

    void write(Output out, @Nullable Object value) {
        write(out, value, null, 0);
    }

    /**
     * Writes a value without the fields that are withheld, whatever holds them.
     *
     * @throws Credentials.InsideWhole if one is in an object that cannot do without it
     */
    void write(Output out, @Nullable Object value, @Nullable Predicate<String> withheld) {
        write(out, value, withheld, 0);
    }

    /** Whether a value that could not be written failed for its own class, and not for something in it. */
    boolean refusesClassOf(Object value) {
        return !(value instanceof Map
                        || value instanceof Collection
                        || value.getClass().isArray()
                        || storedTypes.lists(value.getClass().getName()))
                && adapters.stream().noneMatch(adapter -> adapter.accepts().test(value));
    }

    private void write(Output out, @Nullable Object value, @Nullable Predicate<String> withheld, int depth) {
        if (value == null) {
            out.number(NULL);
        } else if (value instanceof String text) {
            out.number(STRING).text(text);
        } else if (value instanceof Boolean flag) {
            out.number(BOOLEAN).flag(flag);
        } else if (value instanceof Integer number) {
            out.number(INTEGER).number(number);
        } else if (value instanceof Long number) {
            out.number(LONG).number(number);
        } else if (value instanceof Double number) {
            out.number(DOUBLE).number(Double.doubleToRawLongBits(number));
        } else if (value instanceof byte[] bytes) {
            out.number(BYTES).bytes(bytes);
        } else if (depth >= Values.MAX_DEPTH) {
            throw new CollectException("it contains itself, or is nested more than " + Values.MAX_DEPTH + " deep");
        } else {
            writeObject(out, value, withheld, depth + 1);
        }
    }

    private void writeObject(Output out, Object value, @Nullable Predicate<String> withheld, int depth) {
        Class<?> type = TextType.typeOf(value);
        TextType<?> textType = TextType.named(type.getName());
        if (textType != null) {
            out.number(TEXT).text(type.getName()).text(textType.textOf(value));
            return;
        }
        for (Adapter adapter : adapters) {
            if (adapter.accepts().test(value)) {
                // These are flattened to lists, in which the names of their fields no longer show.
                if (withheld != null
                        && (value instanceof Map.Entry || value instanceof Node || AvroValues.isAvro(type))) {
                    Credentials.refuseInside(value, withheld, depth);
                }
                // The payloads of an earlier set are bodies, which are stored whole.
                out.number(ADAPTED).text(adapter.name());
                write(out, adapter.flatten().apply(value), value instanceof CollectedSet ? null : withheld, depth);
                return;
            }
        }
        boolean usersOwn = storedTypes.lists(type.getName()) && !type.isAnonymousClass();
        if (value instanceof Credentials.Named named) {
            writeMap(out, named, Credentials::isNamed, depth);
        } else if (value instanceof Map<?, ?> map
                && (!usersOwn || fieldsOf(map, withheld).size() < map.size())) {
            writeMap(out, map, withheld, depth);
        } else if (value instanceof Collection<?> items && !usersOwn) {
            writeItems(out.number(COLLECTION).number(Container.of(items).code), items.toArray(), withheld, depth);
        } else if (type.isArray()) {
            Class<?> element = storedTypes.load(type.getComponentType().getName());
            writeItems(out.number(ARRAY).text(element.getName()), value, withheld, depth);
        } else {
            byte[] json = storedTypes.write(type, value);
            if (withheld != null) {
                Credentials.refuseInside(Json.parse(json), withheld, 0);
            }
            // As an adapted value, so that a node that knows no objectMapper says so.
            (storedTypes.hasApplicationsMapper() ? out.number(ADAPTED).text(BY_APPLICATION) : out.number(JSON))
                    .text(type.getName())
                    .bytes(json);
        }
    }

    private static List<Map.Entry<?, ?>> fieldsOf(Map<?, ?> map, @Nullable Predicate<String> withheld) {
        List<Map.Entry<?, ?>> fields = new ArrayList<>(map.entrySet());
        if (withheld != null) {
            fields.removeIf(field -> field.getKey() instanceof CharSequence name && withheld.test(name.toString()));
        }
        return fields;
    }

    private void writeMap(Output out, Map<?, ?> map, @Nullable Predicate<String> withheld, int depth) {
        List<Map.Entry<?, ?>> fields = fieldsOf(map, withheld);
        out.number(MAP).number(Container.of(map).code).number(fields.size());
        for (Map.Entry<?, ?> field : fields) {
            write(out, field.getKey(), withheld, depth);
            int start = out.size();
            try {
                write(out, field.getValue(), withheld, depth);
            } catch (Credentials.InsideWhole e) {
                if (!(map instanceof Credentials.Named)) {
                    throw e;
                }
                out.truncate(start);
                out.number(NULL);
            }
        }
    }

    private void writeItems(Output out, Object array, @Nullable Predicate<String> withheld, int depth) {
        int length = Array.getLength(array);
        out.number(length);
        for (int i = 0; i < length; i++) {
            write(out, Array.get(array, i), withheld, depth);
        }
    }

    @Nullable
    Object read(Input in) {
        return read(in, 0);
    }

    private @Nullable Object read(Input in, int depth) {
        in.countHeap(HEAP_PER_VALUE);
        return switch (depth > Values.MAX_DEPTH ? -1 : in.integer()) {
            case NULL -> null;
            case STRING -> in.text();
            case BOOLEAN -> in.flag();
            case INTEGER -> in.integer();
            case LONG -> in.number();
            case DOUBLE -> Double.longBitsToDouble(in.number());
            case BYTES -> in.bytes();
            case TEXT -> readText(in);
            case COLLECTION -> readCollection(in, depth + 1);
            case MAP -> readMap(in, depth + 1);
            case ARRAY -> readArray(in, depth + 1);
            case JSON -> readJson(in, false);
            case ADAPTED -> readAdapted(in, depth + 1);
            default -> throw new CollectException("the stored row is damaged");
        };
    }

    private static Object readText(Input in) {
        String name = in.text();
        TextType<?> type = TextType.named(name);
        if (type == null) {
            throw unknown(name);
        }
        return type.parse().apply(in.text());
    }

    @SuppressWarnings("unchecked")
    private Object readCollection(Input in, int depth) {
        Collection<@Nullable Object> items = (Collection<@Nullable Object>) Container.create(in.integer());
        for (int left = in.count(); left > 0; left--) {
            items.add(read(in, depth));
        }
        return items;
    }

    @SuppressWarnings("unchecked")
    private Object readMap(Input in, int depth) {
        Map<@Nullable Object, @Nullable Object> map =
                (Map<@Nullable Object, @Nullable Object>) Container.create(in.integer());
        for (int left = in.count(); left > 0; left--) {
            map.put(read(in, depth), read(in, depth));
        }
        return map;
    }

    private Object readArray(Input in, int depth) {
        Object array = Array.newInstance(storedTypes.load(in.text()), in.count());
        for (int i = 0; i < Array.getLength(array); i++) {
            Array.set(array, i, read(in, depth));
        }
        return array;
    }

    private Object readJson(Input in, boolean byApplication) {
        String className = in.text();
        byte[] json = in.bytes();
        in.countHeap(json.length);
        return storedTypes.read(className, json, byApplication);
    }

    private Object readAdapted(Input in, int depth) {
        String name = in.text();
        if (name.equals(BY_APPLICATION)) {
            return readJson(in, true);
        }
        Adapter adapter = adapters.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> unknown(name));
        try {
            return adapter.restore().apply(Objects.requireNonNull(read(in, depth)));
        } catch (NoClassDefFoundError e) {
            throw new CollectException(
                    "the stored type '" + name + "' needs a library that is not on this node's class path", e);
        }
    }

    private static CollectException unknown(String type) {
        return new CollectException("the stored type '" + LogText.printable(type) + "' is unknown to this node");
    }
}
