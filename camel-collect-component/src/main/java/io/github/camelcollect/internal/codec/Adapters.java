package io.github.camelcollect.internal.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.data.AvroValues;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Nodes;
import io.github.camelcollect.internal.data.Values;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.camel.support.ObjectHelper;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** The types that are stored as simpler ones. */
final class Adapters {
    private static final ObjectMapper NODES = JsonMapper.builder()
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** @param name written in the row, so it never changes */
    record Adapter(
            String name,
            Predicate<Object> accepts,
            Function<Object, @Nullable Object> flatten,
            UnaryOperator<Object> restore) {}

    private Adapters() {}

    static List<Adapter> all(StoredTypes classes) {

        return List.of(
                new Adapter("stream", InputStream.class::isInstance, Bytes::of, bytes -> bytes),
                new Adapter(
                        "buffer", ByteBuffer.class::isInstance, Bytes::of, bytes -> ByteBuffer.wrap((byte[]) bytes)),
                // What a split makes of a map.
                new Adapter(
                        "entry",
                        Map.Entry.class::isInstance,
                        entry ->
                                Arrays.asList(((Map.Entry<?, ?>) entry).getKey(), ((Map.Entry<?, ?>) entry).getValue()),
                        pair -> new AbstractMap.SimpleEntry<>(((List<?>) pair).get(0), ((List<?>) pair).get(1))),
                caseless("org.springframework.util.LinkedCaseInsensitiveMap", classes),
                caseless("org.apache.camel.util.CaseInsensitiveMap", classes),
                new Adapter("set", CollectedSet.class::isInstance, StoredSetView::flatten, StoredSetView::restore),
                new Adapter("jackson2", JsonNode.class::isInstance, Adapters::boxed, box -> {
                    Object plain = ((List<?>) box).get(0);
                    return plain == null ? NullNode.getInstance() : NODES.valueToTree(plain);
                }),
                new Adapter(
                        "jackson3", Nodes::isNode, Adapters::boxed, box -> JsonMapping.Jackson3.nodeOf((List<?>) box)),
                new Adapter(
                        "optional",
                        Optional.class::isInstance,
                        value -> ((Optional<?>) value).stream().toList(),
                        box -> ((List<?>) box).stream().findFirst()),
                new Adapter("dom", Node.class::isInstance, DomNodes::flatten, DomNodes::restore),
                new Adapter(
                        "nodeList",
                        NodeList.class::isInstance,
                        nodes -> Values.nodesOf((NodeList) nodes),
                        nodes -> Values.nodeListOf((List<?>) nodes)),
                // Lambdas, since a method reference would load Avro, which may be absent.
                new Adapter(
                        "avro",
                        value -> AvroValues.isAvro(value.getClass()),
                        value -> AvroRecords.flatten(value, classes),
                        flat -> AvroRecords.restore(flat, classes)));
    }

    /** The rows of camel-sql and Camel's headers ignore the case of their keys, which a plain map would not. */
    private static Adapter caseless(String type, StoredTypes classes) {
        return new Adapter(
                type,
                value -> value.getClass().getName().equals(type),
                map -> new LinkedHashMap<>((Map<?, ?>) map),
                plain -> mapOf(classes.find(type), (Map<?, ?>) plain));
    }

    @SuppressWarnings("unchecked")
    private static Object mapOf(Class<?> type, Map<?, ?> entries) {
        Map<Object, Object> map = ObjectHelper.newInstance(type.asSubclass(Map.class));
        map.putAll(entries);
        return map;
    }

    /** A node may stand for null. */
    private static Object boxed(Object node) {
        return Collections.singletonList(Nodes.toPlain(node));
    }
}
