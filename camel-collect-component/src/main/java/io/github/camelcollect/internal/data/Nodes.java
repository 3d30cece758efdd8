package io.github.camelcollect.internal.data;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.POJONode;
import io.github.camelcollect.CollectException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jackson's tree nodes as plain values. */
public final class Nodes {
    private Nodes() {}

    public static boolean isNode(Object value) {
        return value instanceof JsonNode || value.getClass().getName().startsWith("tools.jackson.databind.node.");
    }

    public static @Nullable Object toPlain(Object node) {
        return node instanceof JsonNode jackson2 ? toPlain(jackson2, 0) : fromJackson3(node);
    }

    /** Jackson 3 may not be on the class path, but its nodes print as JSON. */
    private static @Nullable Object fromJackson3(Object node) {
        String json;
        try {
            json = node.toString();
        } catch (RuntimeException e) {
            throw new CollectException(
                    "The Jackson node cannot be read. It may contain itself or be nested too deeply.", e);
        }
        return json.isEmpty() ? null : Json.parse(json);
    }

    private static @Nullable Object toPlain(JsonNode node, int depth) {
        return switch (node.getNodeType()) {
            case OBJECT -> {
                int inner = Values.deeper(depth);
                Map<String, @Nullable Object> map = new LinkedHashMap<>();
                for (Map.Entry<String, JsonNode> field : node.properties()) {
                    map.put(field.getKey(), toPlain(field.getValue(), inner));
                }
                yield map;
            }
            case ARRAY -> {
                int inner = Values.deeper(depth);
                List<@Nullable Object> list = new ArrayList<>(node.size());
                for (JsonNode item : node) {
                    list.add(toPlain(item, inner));
                }
                yield list;
            }
            case STRING -> node.textValue();
            case NUMBER -> node.numberValue();
            case BOOLEAN -> node.booleanValue();
            case BINARY -> ((BinaryNode) node).binaryValue();
            case POJO -> Values.nested(((POJONode) node).getPojo());
            case NULL, MISSING -> null;
        };
    }
}
