package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.data.Xml;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.support.LRUCacheFactory;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

/**
 * The copies of large headers, variables and properties. Such a value is mostly a table that every message refers to, and a copy
 * for each would take its whole size again. So the last copy serves until the sender changes the value.
 */
final class SharedCopies {
    /** The latest copy of each value, by the identity hash of the value. It lasts only while a message has it. */
    private static final Map<Integer, WeakReference<Object>> LATEST =
            Collections.synchronizedMap(LRUCacheFactory.newLRUCache(1000));

    private SharedCopies() {}

    static @Nullable Object of(@Nullable Object value, Supplier<@Nullable Object> newCopy) {
        WeakReference<Object> known = LATEST.get(System.identityHashCode(value));
        Object last = known == null ? null : known.get();
        Object copy;
        try {
            copy = isCopy(last, value, 0) ? last : null;
        } catch (RuntimeException changedMeanwhile) {
            copy = null;
        }
        copy = copy == null ? newCopy.get() : copy;
        LATEST.put(System.identityHashCode(value), new WeakReference<>(copy));
        return copy;
    }

    /** Whether an earlier copy is what a copy of the value would be now. Where that cannot be told, it is not. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isCopy(@Nullable Object copy, @Nullable Object value, int depth) {
        if (copy == value || copy == null || value == null) {
            return copy == value;
        }
        int inner = Values.deeper(depth);
        return switch (ValueKind.of(value)) {
            case MAP -> copy instanceof Map<?, ?> map && hasCopies(map, (Map<?, ?>) value, inner);
            case COLLECTION, ARRAY, OPTIONAL -> {
                Collection<?> copies = Values.contentsOf(copy);
                Collection<?> items = Values.contentsOf(value);
                yield (copies == null || items == null)
                        ? Objects.deepEquals(copy, value)
                        : areCopies(copies, items, inner);
            }
            case TEXT -> copy.equals(value.toString());
            case XML -> copy instanceof Node node && value instanceof Node given && Xml.isEqual(node, given);
            case SHARED, LIVE -> false;
            default -> copy.equals(value);
        };
    }

    /** A hashed copy of another capacity has another order, so the fields are looked up. */
    private static boolean hasCopies(Map<?, ?> copy, Map<?, ?> map, int depth) {
        for (Map.Entry<?, ?> field : map.entrySet()) {
            Object key = ValueKind.of(field.getKey()) == ValueKind.TEXT
                    ? field.getKey().toString()
                    : field.getKey();
            Object copied = copy.get(key);
            if (!isCopy(copied, field.getValue(), depth) || (copied == null && !copy.containsKey(key))) {
                return false;
            }
        }
        return copy.size() == map.size();
    }

    private static boolean areCopies(Collection<?> copies, Collection<?> values, int depth) {
        boolean same = copies.size() == values.size();
        for (Iterator<?> copy = copies.iterator(), value = values.iterator(); same && value.hasNext(); ) {
            same = isCopy(copy.next(), value.next(), depth);
        }
        return same;
    }
}
