package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.data.AvroValues;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Classes;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.data.Xml;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.BaseStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.support.ObjectHelper;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/**
 * Takes the values of one message as they are at the send, in one pass over each. In
 *
 * <pre>{@code loop(3).process(e -> page.put("n", next())).to("collect:pages")}</pre>
 *
 * the set must hold three pages, and not the last one three times. So what can change is copied, and what ends with the
 * exchange is read. {@link ValueKind} says which a value is.
 *
 * <p>Reading uses up a plain stream or an iterator, which the sender may still need. Each is therefore remembered with
 * its content, and a second pass, made only then, gives the sender a copy of its value with fresh ones in their places.
 */
final class ValueCopier {
    private static final int MAX_ITEMS = 10_000_000;

    /** A route may cast a map or a list to its class, or count on keys that ignore case, so a copy keeps the class. */
    private static final ClassValue<Optional<Constructor<?>>> CONSTRUCTORS = Classes.cache(type -> {
        // A priority queue would lose its comparator.
        boolean plain = !Queue.class.isAssignableFrom(type) || Deque.class.isAssignableFrom(type);
        return Stream.of(type.getConstructors())
                .filter(each -> plain && each.getParameterCount() == 0 && Modifier.isPublic(type.getModifiers()))
                .findFirst();
    });

    private final Exchange sender;
    private final ReadOptions options;

    /** The large shared values that the copies keep alive. */
    private List<RefCount> shared = List.of();

    private @Nullable StreamReader streams;
    private @Nullable IdentityHashMap<Object, Object> usedUp;
    private boolean forSender;
    private boolean sharesObjects;

    /** The size of the copies so far. */
    private long bytes;

    ValueCopier(Exchange sender, ReadOptions options) {
        this.sender = sender;
        this.options = options;
    }

    /** An estimate of the heap that the copies so far take. */
    long bytes() {
        return bytes;
    }

    /** The value as it is now. If that uses up a part of it, {@code replace} is given what the sender should go on with. */
    @Nullable
    Object take(@Nullable Object value, Consumer<@Nullable Object> replace) {
        int before = usedUp == null ? 0 : usedUp.size();
        Object copy = copy(value, 0);
        if (usedUp != null && usedUp.size() > before) {
            forSender = true;
            long kept = bytes;
            try {
                replace.accept(copy(value, 0));
            } finally {
                forSender = false;
                bytes = kept;
            }
        }
        return copy;
    }

    /** Whether a copy still refers to one of the user's objects, inside which nothing was copied. */
    boolean sharesObjects() {
        return sharesObjects;
    }

    StreamReader streams() {
        if (streams == null) {
            streams = new StreamReader(sender, options.source());
        }
        return streams;
    }

    /** Other messages may refer to a large value as well, so it is counted apart, once for all. Says whether this is one. */
    boolean countsApart(Object value, long size) {
        boolean large = size >= SharedValues.MIN_BYTES;
        if (large) {
            keepAlive(Objects.requireNonNull(options.shared()).count(value, size));
        }
        return large;
    }

    void keepAlive(RefCount retained) {
        shared = shared.isEmpty() ? new ArrayList<>(2) : shared;
        shared.add(retained);
    }

    /** The spool files and shared values that the copies keep alive, as one use; null if there are none. */
    @Nullable
    RefCount resources() {
        RefCount files = streams == null ? null : streams.takeFiles();
        if (files != null) {
            keepAlive(files);
        }
        if (shared.size() > 1) {
            List<RefCount> all = shared;
            shared = List.of();
            keepAlive(new RefCount(() -> all.forEach(RefCount::release)));
        }
        return shared.isEmpty() ? null : shared.get(0);
    }

    void release() {
        RefCount resources = resources();
        shared = List.of();
        if (resources != null) {
            resources.release();
        }
    }

    private @Nullable Object copy(@Nullable Object value, int depth) {
        ValueKind kind = ValueKind.of(value);
        Object copy = kind == ValueKind.IMMUTABLE || value == null ? value : copy(value, kind, Values.deeper(depth));
        if (copy != null && !kind.hasItems() && options.shared() != null && !forSender) {
            bytes += HeapSize.of(copy, options.bodies() == ReadOptions.Bodies.KEPT ? this : null, false);
        }
        return copy;
    }

    private @Nullable Object copy(Object value, ValueKind kind, int inner) {
        sharesObjects |= kind == ValueKind.SHARED;
        return switch (kind) {
            case IMMUTABLE, SHARED, LIVE -> value;
            case MAP -> copyMap((Map<?, ?>) value, inner);
            case COLLECTION -> copyCollection((Collection<?>) value, inner);
            case ENTRY ->
                new AbstractMap.SimpleEntry<>(
                        ((Map.Entry<?, ?>) value).getKey(), copy(((Map.Entry<?, ?>) value).getValue(), inner));
            case OPTIONAL -> ((Optional<?>) value).map(content -> copy(content, inner));
            case ARRAY -> copyArray(value, inner);
            case BUFFER ->
                value instanceof ByteBuffer buffer
                        ? ByteBuffer.wrap(Objects.requireNonNull(Bytes.of(buffer)))
                                .order(buffer.order())
                        : ((ByteArrayOutputStream) value).toByteArray();
            case TEXT -> value.toString();
            case MUTABLE_SCALAR -> copyScalar(value);
            case JSON_NODE -> call(value, "deepCopy");
            case XML ->
                value instanceof Node node
                        ? Xml.copy(node)
                        : Values.nodeListOf(Values.nodesOf((NodeList) value).stream()
                                .map(Xml::copy)
                                .toList());
            case AVRO -> AvroValues.copy(value, field -> copy(field, inner));
            case POOLED_BUFFER -> forSender ? value : Bytes.of(call(value, "nioBuffer"));
            case CACHE -> forSender ? value : streams().read(value);
            case STREAM, ITERATOR -> forSender ? reopen(value, inner) : readOnce(value, inner);
        };
    }

    private Object copyMap(Map<?, ?> map, int depth) {
        Map<@Nullable Object, @Nullable Object> copy = emptyLike(map);
        for (Map.Entry<?, ?> field : map.entrySet()) {
            Object key = field.getKey();
            bytes += HeapSize.ofKey(key, map.size());
            copy.put(ValueKind.of(key) == ValueKind.TEXT ? key.toString() : key, copy(field.getValue(), depth));
        }
        bytes += HeapSize.ofMap(copy.size());
        return copy;
    }

    private Object copyCollection(Collection<?> items, int depth) {
        Collection<@Nullable Object> copy = emptyLike(items);
        for (Object item : items) {
            copy.add(copy(item, depth));
        }
        bytes += HeapSize.ofCollection(copy);
        return copy;
    }

    private Object copyArray(Object array, int depth) {
        Class<?> type = array.getClass().getComponentType();
        if (!type.isPrimitive()) {
            Object[] items = ((List<?>) copyCollection(Arrays.asList((Object[]) array), depth)).toArray();
            // A stream has become bytes, which an array of streams cannot hold.
            boolean fit = Stream.of(items).allMatch(item -> item == null || type.isInstance(item));
            return fit ? Arrays.copyOf(items, items.length, ((Object[]) array).getClass()) : items;
        }
        int length = Array.getLength(array);
        Object copy = Array.newInstance(type, length);
        System.arraycopy(array, 0, copy, 0, length);
        bytes += HeapSize.of(copy);
        return copy;
    }

    private Object readOnce(Object value, int depth) {
        usedUp = usedUp == null ? new IdentityHashMap<>(2) : usedUp;
        Object content = usedUp.get(value);
        if (content == null) {
            if (value instanceof BaseStream<?, ?> stream) {
                try (stream) {
                    content = readItems(stream.iterator(), depth);
                }
            } else {
                content = value instanceof Iterator<?> items
                        ? readItems(items, depth)
                        : streams().read(value);
            }
            usedUp.put(value, content);
        }
        return content;
    }

    /** Each item is copied before the next is asked for, as a reader may give the same row each time. */
    private List<@Nullable Object> readItems(Iterator<?> items, int depth) {
        List<@Nullable Object> list = new ArrayList<>();
        while (items.hasNext()) {
            if (list.size() == MAX_ITEMS || bytes > MemoryBudget.DEFAULT_LIMIT) {
                throw new CollectorFullException("its iterator has more than "
                        + (list.size() == MAX_ITEMS
                                ? MAX_ITEMS + " items"
                                : MemoryBudget.print(MemoryBudget.DEFAULT_LIMIT))
                        + ". Split it before it is collected.");
            }
            list.add(copy(items.next(), depth));
        }
        bytes += HeapSize.ofCollection(list);
        return list;
    }

    private Object reopen(Object value, int depth) {
        Object content = Objects.requireNonNull(Objects.requireNonNull(usedUp).get(value));
        if (content instanceof List<?> kept) {
            List<?> items = (List<?>) copyCollection(kept, depth);
            return value instanceof BaseStream ? items.stream() : items.iterator();
        }
        return streams().reopen(content);
    }

    @SuppressWarnings("unchecked")
    private static Map<@Nullable Object, @Nullable Object> emptyLike(Map<?, ?> map) {
        // A HashMap's copy is linked, since one of another capacity would have another order.
        if (map.getClass() == LinkedHashMap.class || map.getClass() == HashMap.class) {
            return new LinkedHashMap<>(map.size() * 4 / 3 + 1);
        }
        if (map instanceof SortedMap<?, ?> sorted && map.getClass().getName().startsWith("java.")) {
            return new TreeMap<>((Comparator<Object>) sorted.comparator());
        }
        return (Map<@Nullable Object, @Nullable Object>) newInstance(map, LinkedHashMap::new);
    }

    @SuppressWarnings("unchecked")
    private static Collection<@Nullable Object> emptyLike(Collection<?> items) {
        if (items.getClass() == ArrayList.class) {
            return new ArrayList<>(items.size());
        }
        if (items instanceof SortedSet<?> sorted) {
            return new TreeSet<>((Comparator<Object>) sorted.comparator());
        }
        return items instanceof Set
                ? new LinkedHashSet<>()
                : (Collection<@Nullable Object>) newInstance(items, ArrayList::new);
    }

    private static Object newInstance(Object like, Supplier<Object> otherwise) {
        Constructor<?> constructor = CONSTRUCTORS.get(like.getClass()).orElse(null);
        try {
            return constructor == null ? otherwise.get() : constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw cannotCopy(like, e);
        }
    }

    @SuppressWarnings("JavaUtilDate")
    private static Object copyScalar(Object value) {
        if (value instanceof Number counter) {
            return counter instanceof AtomicInteger
                    ? new AtomicInteger(counter.intValue())
                    : new AtomicLong(counter.longValue());
        }
        return value instanceof Date date ? date.clone() : ((Calendar) value).clone();
    }

    /** Calls a method of a library that may not be there to compile against. */
    private static Object call(Object value, String method) {
        try {
            return ObjectHelper.invokeMethodSafe(method, value);
        } catch (ReflectiveOperationException e) {
            throw cannotCopy(value, e);
        }
    }

    private static CollectException cannotCopy(Object value, Exception cause) {
        return new CollectException(
                "A value of " + value.getClass().getName()
                        + " cannot be copied, and may contain itself. If nothing changes it after the send, set copy=false.",
                cause);
    }
}
