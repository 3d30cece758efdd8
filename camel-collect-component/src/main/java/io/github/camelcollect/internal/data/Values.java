package io.github.camelcollect.internal.data;

import io.github.camelcollect.CollectException;
import java.lang.reflect.Array;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** What a value means, whichever form it came in. A stream must be one that {@code reset()} rewinds. */
public final class Values {
    public static final int MAX_DEPTH = 500;

    private Values() {}

    /**
     * The value as a {@link Map} or {@link List} if it has structure, JSON held as text, bytes or a stream included.
     * Any other value comes back unchanged, but for a scalar Jackson node, which is unwrapped.
     *
     * @throws CollectException if the JSON is broken or passes a limit
     */
    public static @Nullable Object structure(@Nullable Object value) {
        if (value == null || value instanceof Number || value instanceof Map<?, ?>) {
            return value;
        }
        return !isText(value) ? nested(value) : Json.isStructured(value) ? Json.parse(value) : value;
    }

    /** Whether the value is text, bytes or a stream. */
    public static boolean isText(@Nullable Object value) {
        return value instanceof String
                || Bytes.isBinary(value)
                || (!(value instanceof Map) && value instanceof CharSequence);
    }

    /** JSON held as bytes in a legacy charset as a {@link Map} or {@link List}, and any other value unchanged. */
    public static @Nullable Object legacyJson(@Nullable Object value, Charset declared) {
        return Bytes.isBinary(value)
                        && Bytes.decodeLegacy(value, declared) instanceof String text
                        && Json.isStructured(text)
                ? Json.parse(text)
                : value;
    }

    /** As {@link #structure}, for a value inside another: there, text stays text. */
    public static @Nullable Object nested(@Nullable Object value) {
        if (value == null
                || value instanceof String
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Map<?, ?>
                || value instanceof List<?>
                || Bytes.isBinary(value)) {
            return value;
        }
        if (value instanceof Collection<?> collection) {
            return new ArrayList<>(collection);
        }
        if (value instanceof char[] letters) {
            return new String(letters);
        }
        if (value.getClass().isArray()) {
            List<@Nullable Object> list = new ArrayList<>(Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) {
                list.add(Array.get(value, i));
            }
            return list;
        }
        if (value instanceof Optional<?> optional) {
            return nested(optional.orElse(null));
        }
        if (value instanceof Map.Entry<?, ?> field) {
            return Collections.singletonMap(field.getKey(), field.getValue());
        }
        if (Nodes.isNode(value)) {
            return Nodes.toPlain(value);
        }
        if (AvroValues.isAvro(value.getClass())) {
            return AvroValues.toPlain(value, 0);
        }
        Map<?, ?> properties = Beans.toMap(value);
        if (properties != null) {
            return properties;
        }
        Object standIn = Beans.jsonValue(value);
        return standIn == value ? value : nested(standIn);
    }

    /** What a map, a collection, an array of objects or an optional holds, as it is; null for any other value. */
    public static @Nullable Collection<?> contentsOf(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.values();
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        return value instanceof Object[] array
                ? Arrays.asList(array)
                : value instanceof Collection<?> items ? items : null;
    }

    /** Whether the value is one of the user's own records or beans. */
    public static boolean isBean(@Nullable Object value) {
        return value != null && Beans.isBean(value);
    }

    /**
     * The text by which keys compare: {@code 7}, {@code 7.0}, {@code "7"} and its bytes meet. Structures are JSON, unless
     * they are beans that the converter knows.
     *
     * @throws CollectException if the value has no text but its identity
     */
    public static @Nullable String text(@Nullable Object value, Converter converter) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof Integer || value instanceof Long) {
            return value.toString();
        }
        Object plain = printable(value, converter);
        if (plain instanceof Number number) {
            return Numbers.canonical(number);
        }
        if (plain instanceof Map<?, ?> || plain instanceof List<?>) {
            return Json.write(plain, converter);
        }
        byte[] bytes = Bytes.of(plain);
        if (bytes != null) {
            // Decoding would make different binary keys the same.
            String decoded = Bytes.decode(bytes);
            return decoded.indexOf(Bytes.UNDECODABLE) < 0
                    ? decoded
                    : "0x" + HexFormat.of().formatHex(bytes);
        }
        boolean noNodes = plain instanceof NodeList nodes && isNodeList(nodes) && nodes.getLength() == 0;
        return plain == null || noNodes ? null : ScalarText.of(plain, converter);
    }

    /** As {@link #nested}, but a bean that the converter knows is its text. */
    public static @Nullable Object printable(@Nullable Object value, Converter converter) {
        String converted = value != null && !(value instanceof String) && isBean(value)
                ? converter.convert(String.class, value)
                : null;
        return converted == null ? nested(value) : converted;
    }

    /** Whether the value is an XPath result, and not a node, which may be the list of its children too. */
    public static boolean isNodeList(@Nullable Object value) {
        return value instanceof NodeList && !(value instanceof Node);
    }

    public static List<Node> nodesOf(NodeList nodes) {
        return IntStream.range(0, nodes.getLength()).mapToObj(nodes::item).toList();
    }

    public static NodeList nodeListOf(List<?> nodes) {
        return new NodeList() {
            @Override
            public @Nullable Node item(int index) {
                return index >= 0 && index < nodes.size() ? (Node) nodes.get(index) : null;
            }

            @Override
            public int getLength() {
                return nodes.size();
            }
        };
    }

    /** Whether only a converter can read the value, which is what {@link #nested} gave. */
    public static boolean isOpaque(@Nullable Object value) {
        return !(value == null
                || value instanceof String
                || value instanceof Number
                || value instanceof Map
                || value instanceof List
                || Bytes.isBinary(value)
                || ScalarText.hasOwnText(value));
    }

    /** A map's key as the name of a field. */
    public static String fieldName(@Nullable Object key) {
        return key instanceof String name ? name : String.valueOf(text(key, Converter.NONE));
    }

    /** A copy that any Jackson mapper can write without modules. In place of a value that has none stands the reason. */
    public static @Nullable Object writable(@Nullable Object value, Converter converter) {
        return orReason(() -> Plain.copy(value, leaf -> orReason(() -> Plain.scalar(leaf, converter))));
    }

    private static @Nullable Object orReason(Supplier<@Nullable Object> value) {
        try {
            return value.get();
        } catch (CollectException e) {
            return e.getMessage();
        }
    }

    /** Names a value's type for a message, as in {@code a list} or {@code a number (Integer)}. */
    public static String typeOf(@Nullable Object value) {
        if (value == null) {
            return "null";
        }
        if (value instanceof Map<?, ?> || value instanceof List<?>) {
            return value instanceof List<?> ? "a list" : "an object";
        }
        String type = value.getClass().getSimpleName();
        if (value instanceof CharSequence || Bytes.isBinary(value)) {
            return (value instanceof CharSequence ? "text (" : "bytes (") + type + ")";
        }
        return (value instanceof Number ? "a number (" : value instanceof Boolean ? "a boolean (" : "a value (") + type
                + ")";
    }

    /** The depth of the next level of a walk, which ends here if the value never does. */
    public static int deeper(int depth) {
        if (depth >= MAX_DEPTH) {
            throw new CollectException(
                    "The value contains itself, or is nested more than " + MAX_DEPTH + " levels deep.");
        }
        return depth + 1;
    }
}
