package io.github.camelcollect.internal.codec;

import io.github.camelcollect.CollectException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The kinds of collection and map that come back from storage. Another kind comes back as the nearest of these. */
@SuppressWarnings("JdkObsolete")
enum Container {
    ARRAY_LIST('a', ArrayList::new),
    LINKED_LIST('l', LinkedList::new),
    ARRAY_DEQUE('d', ArrayDeque::new),
    LINKED_SET('s', LinkedHashSet::new),
    TREE_SET('t', TreeSet::new),
    LINKED_MAP('m', LinkedHashMap::new),
    TREE_MAP('o', TreeMap::new),
    CASELESS_MAP('i', () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER)),
    CONCURRENT_MAP('c', ConcurrentHashMap::new),
    PROPERTIES('p', Properties::new);

    private static final List<Container> ALL = List.of(values());

    /** Part of the stored format. */
    final char code;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Supplier<Object> factory;

    Container(char code, Supplier<Object> factory) {
        this.code = code;
        this.factory = factory;
    }

    static Container of(Collection<?> items) {
        if (items instanceof Set) {
            return items instanceof SortedSet<?> sorted && sorted.comparator() == null ? TREE_SET : LINKED_SET;
        }
        return items instanceof LinkedList ? LINKED_LIST : items instanceof ArrayDeque ? ARRAY_DEQUE : ARRAY_LIST;
    }

    static Container of(Map<?, ?> map) {
        if (map instanceof SortedMap<?, ?> sorted) {
            Comparator<?> order = sorted.comparator();
            return order == null ? TREE_MAP : order.equals(String.CASE_INSENSITIVE_ORDER) ? CASELESS_MAP : LINKED_MAP;
        }
        return map instanceof ConcurrentHashMap ? CONCURRENT_MAP : map instanceof Properties ? PROPERTIES : LINKED_MAP;
    }

    static Object create(int code) {
        for (Container kind : ALL) {
            if (kind.code == code) {
                return kind.factory.get();
            }
        }
        throw new CollectException("the stored row is damaged");
    }
}
