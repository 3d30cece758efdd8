package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.Classes;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.data.Xml;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Attr;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/**
 * Estimates how much of the heap a value takes, for values that {@link ValueCopier} does not go through. The work is
 * bounded: of a long list or a large graph of objects only a sample is looked at.
 */
public final class HeapSize {
    private static final int MAX_SAMPLES = 64;
    private static final int MAX_VISITS = 1000;
    private static final int MAX_DEPTH = 24;
    private static final int OBJECT = 24;
    private static final int SHORT_TEXT = 256;
    private static final int XML_NODE = 100;
    private static final int EXCHANGE = 800;

    /** G1 gives an array of half a region or more whole regions to itself, of which a heap has about 2,048. */
    private static final long REGION = Math.min(
            32 << 20, Math.max(1 << 20, Long.highestOneBit(Runtime.getRuntime().maxMemory() >> 11)));

    /** A string has no other way of telling that it takes one byte for each character. */
    private static final Class<?> NARROW_TEXT = "a".chars().spliterator().getClass();

    /** A message may refer to these, but they would be there without it. */
    private static final List<String> INFRASTRUCTURE = List.of(
            "java.",
            "javax.",
            "jdk.",
            "sun.",
            "com.sun.",
            "org.apache.camel.",
            "org.apache.avro.Schema",
            "org.apache.kafka.clients.",
            "org.springframework.",
            "org.hibernate.",
            "org.slf4j.",
            "ch.qos.logback.",
            "io.netty.",
            "io.vertx.");

    private static final ClassValue<Layout> LAYOUTS = Classes.cache(type -> {
        List<Field> fields = Stream.<Class<?>>iterate(
                        type, each -> each != null && !isInfrastructure(each), Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
                .toList();
        return new Layout(
                // What has to be closed, such as a connection or a session, belongs to whoever opened it.
                !type.isEnum() && !isInfrastructure(type) && !AutoCloseable.class.isAssignableFrom(type),
                OBJECT + 6L * fields.size(),
                fields.stream()
                        .filter(field -> !field.getType().isPrimitive() && field.trySetAccessible())
                        .toList());
    });

    private final @Nullable ValueCopier shared;
    private @Nullable Set<Object> seen;
    private int visits;
    private boolean onlyContainers;

    /** Whether the value is one of a sample, and so stands for others too. */
    private boolean sampling;

    private record Layout(boolean isData, long ownBytes, List<Field> references) {}

    private HeapSize(@Nullable ValueCopier shared) {
        this.shared = shared;
    }

    public static long of(@Nullable Object value) {
        return of(value, null, false);
    }

    /** @param inherited whether other messages may have the value itself, and not only what is inside it */
    static long of(@Nullable Object value, @Nullable ValueCopier shared, boolean inherited) {
        long small = ofSmall(value, inherited);
        return small >= 0 ? small : new HeapSize(shared).visit(value, inherited ? 1 : 0);
    }

    /** The size of an inherited value without its texts and numbers. */
    static long ofContainers(@Nullable Object value, ValueCopier shared) {
        HeapSize size = new HeapSize(shared);
        size.onlyContainers = true;
        return size.visit(value, 1);
    }

    /** The size of a number, or of a text that is not worth counting apart; -1 for any other value. */
    static long ofSmall(@Nullable Object value, boolean inherited) {
        if (value instanceof String text) {
            return text.length() <= SHORT_TEXT || !inherited ? ofText(text) : -1;
        }
        return value == null
                ? 0
                : value instanceof Integer || value instanceof Long || value instanceof Double ? OBJECT : -1;
    }

    static long ofText(String text) {
        boolean narrow =
                text.length() > SHORT_TEXT && text.chars().spliterator().getClass() == NARROW_TEXT;
        return OBJECT + ofArray(narrow ? text.length() : 2L * text.length());
    }

    /** A map without its keys and values. */
    static long ofMap(int size) {
        return 80 + 48L * size;
    }

    /** The maps of one kind of record share their short names, whereas those of a large map are data. */
    static long ofKey(@Nullable Object key, int mapSize) {
        return key instanceof String name && name.length() <= MAX_SAMPLES && mapSize <= MAX_SAMPLES ? 0 : of(key);
    }

    /** A collection without its items. */
    static long ofCollection(Collection<?> items) {
        return items instanceof RandomAccess ? OBJECT + ofArray(4L * items.size()) : ofMap(items.size());
    }

    static long ofArray(long content) {
        long bytes = OBJECT + content;
        return bytes < REGION / 2 ? bytes : (bytes + REGION - 1) / REGION * REGION;
    }

    private long visit(@Nullable Object value, int depth) {
        if (value == null || depth > MAX_DEPTH || (onlyContainers && ValueKind.of(value) == ValueKind.IMMUTABLE)) {
            return 0;
        }
        visits++;
        long bytes = measure(value, depth + 1);
        return depth > 0 && !sampling && shared != null && shared.countsApart(value, bytes) ? 0 : bytes;
    }

    private long measure(Object value, int depth) {
        if (value instanceof String text) {
            return ofText(text);
        }
        try {
            return switch (ValueKind.of(value)) {
                case IMMUTABLE, MUTABLE_SCALAR ->
                    value instanceof Number || value instanceof Boolean ? OBJECT : 2 * OBJECT;
                case TEXT -> OBJECT + ofArray(2L * ((CharSequence) value).length());
                case MAP, COLLECTION -> ofContent(value, depth);
                case ENTRY -> OBJECT + visit(((Map.Entry<?, ?>) value).getValue(), depth);
                case OPTIONAL -> OBJECT + visit(((Optional<?>) value).orElse(null), depth);
                case ARRAY ->
                    value instanceof Object[] items
                            ? ofContent(Arrays.asList(items), depth)
                            : ofArray((long) Array.getLength(value) * widthOf(value));
                case BUFFER ->
                    ofArray(
                            value instanceof ByteBuffer buffer
                                    ? buffer.capacity()
                                    : ((ByteArrayOutputStream) value).size());
                case XML ->
                    value instanceof Node node
                            ? ofNode(node, depth)
                            : ofAll(Values.nodesOf((NodeList) value), node -> visit(node, depth));
                case CACHE ->
                    ofArray(value instanceof StreamCache cache && cache.inMemory() ? cache.length() : SHORT_TEXT);
                case LIVE -> 0;
                default -> ofObject(value, depth);
            };
        } catch (RuntimeException | IllegalAccessException changedMeanwhile) {
            return OBJECT;
        }
    }

    private long ofObject(Object value, int depth) throws IllegalAccessException {
        if (value instanceof EarlierSet set) {
            return set.bytes();
        }
        Message message = value instanceof Exchange exchange
                ? exchange.getMessage()
                : value instanceof Message given ? given : null;
        Layout layout = LAYOUTS.get(value.getClass());
        if ((message == null && !layout.isData()) || !isNew(value, depth)) {
            return 0;
        }
        if (message != null) {
            return EXCHANGE + visit(message.getBody(), depth) + visit(message.getHeaders(), depth);
        }
        if (value instanceof Map || value instanceof Collection) {
            return ofContent(value, depth);
        }
        long bytes = layout.ownBytes();
        for (Field field : layout.references()) {
            bytes += visit(field.get(value), depth);
        }
        return bytes;
    }

    /** Most values are one flat object, which needs no set of those seen. */
    private boolean isNew(Object value, int depth) {
        if (seen == null && depth > 1) {
            seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
        }
        return seen == null || seen.add(value);
    }

    private long ofContent(Object container, int depth) {
        if (container instanceof Map<?, ?> map) {
            return ofMap(map.size())
                    + ofAll(
                            map.entrySet(),
                            field -> (onlyContainers ? 0 : ofKey(field.getKey(), map.size()))
                                    + visit(field.getValue(), depth));
        }
        Collection<?> items = (Collection<?>) container;
        return ofCollection(items) + ofAll(items, item -> visit(item, depth));
    }

    private long ofNode(Node node, int depth) {
        synchronized (Xml.lockOf(node)) {
            List<Node> parts = Xml.partsOf(node);
            return (node instanceof Attr ? 2L : 1L) * XML_NODE
                    + (parts.isEmpty() ? of(node.getNodeValue()) : ofAll(parts, part -> visit(part, depth)));
        }
    }

    /** The sum over all items, going by the first ones. */
    private <T extends @Nullable Object> long ofAll(Collection<T> items, ToLongFunction<T> size) {
        boolean before = sampling;
        sampling |= items.size() > MAX_SAMPLES;
        long bytes = 0;
        int sampled = 0;
        for (Iterator<T> each = items.iterator();
                each.hasNext() && sampled < (visits < MAX_VISITS ? MAX_SAMPLES : 1);
                sampled++) {
            bytes += size.applyAsLong(each.next());
        }
        sampling = before;
        return sampled == 0 ? 0 : bytes * items.size() / sampled;
    }

    private static int widthOf(Object array) {
        return array instanceof byte[] || array instanceof boolean[]
                ? 1
                : array instanceof char[] || array instanceof short[]
                        ? 2
                        : array instanceof int[] || array instanceof float[] ? 4 : 8;
    }

    private static boolean isInfrastructure(Class<?> type) {
        return INFRASTRUCTURE.stream().anyMatch(type.getName()::startsWith);
    }
}
