package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Parser;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node of a parsed expression. The engine has no hook for changing its tree, so that is reached by reflection. */
record Node(Object symbol) {
    private static final List<String> FIELDS = Arrays.stream(Parser.Symbol.class.getDeclaredFields())
            .map(Field::getName)
            .toList();

    static Node rootOf(Jsonata expression) {
        return new Node(Objects.requireNonNull(read(Jsonata.class, "ast", expression)));
    }

    @Nullable
    Object get(String name) {
        return read(Parser.Symbol.class, name, symbol);
    }

    Node child(String name) {
        return new Node(Objects.requireNonNull(get(name)));
    }

    void set(String name, @Nullable Object value) {
        try {
            field(Parser.Symbol.class, name).set(symbol, value);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    /** This node and every one below it. */
    List<Node> all() {
        List<Node> found = new ArrayList<>();
        gather(symbol, found, Collections.newSetFromMap(new IdentityHashMap<>()));
        return found;
    }

    private static void gather(@Nullable Object value, List<Node> found, Set<Object> seen) {
        if (value instanceof Object[] pair) {
            gather(Arrays.asList(pair), found, seen);
        } else if (value instanceof List<?> list) {
            list.forEach(item -> gather(item, found, seen));
        } else if (value instanceof Parser.Symbol && seen.add(value)) {
            Node node = new Node(value);
            found.add(node);
            FIELDS.forEach(name -> gather(node.get(name), found, seen));
        }
    }

    private static @Nullable Object read(Class<?> type, String name, Object owner) {
        try {
            return field(type, name).get(owner);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static IllegalStateException unsupported(Exception cause) {
        return new IllegalStateException("This version of com.dashjoin:jsonata is not supported. Use 0.9.10.", cause);
    }
}
