package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Parser.Symbol;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Corrects three constructs that are syntax, and so cannot be replaced as functions can. The engine has no hook for
 * that, so its parsed tree is changed by reflection, once, before any thread evaluates it.
 *
 * <ul>
 *   <li>{@code text ~> /x/} would match with no time limit. Each literal becomes a {@link RegexFunction}.
 *   <li>{@code order ~> |lines|{...}|} would copy its input by way of text, which rounds numbers. It is given an empty
 *       object to copy instead, and fills that with an exact copy before it looks at it.
 *   <li>{@code $match(?, /x/)} would leave the omitted limit open too, for {@code $map} to fill with the index. The
 *       function is wrapped in one that takes only the arguments that are written.
 * </ul>
 */
final class SyntaxTree {
    private static final String TRANSFORM =
            "function($collectGiven) { $collectEmpty($collectGiven) ~> |($collectFill($, $collectGiven))|0| }";

    private SyntaxTree() {}

    static void correct(Jsonata expression) {
        for (Object node : nodesOf(expression)) {
            if (get(node, "value") instanceof Pattern pattern) {
                set(node, "value", RegexFunction.of(pattern));
            } else if ("transform".equals(get(node, "type"))) {
                copyExactly(node);
            } else if ("partial".equals(get(node, "type"))) {
                fixArity(node);
            }
        }
    }

    static boolean usesVariable(Jsonata expression, String name) {
        return nodesOf(expression).stream()
                .anyMatch(node -> "variable".equals(get(node, "type")) && name.equals(get(node, "value")));
    }

    private static Set<Object> nodesOf(Jsonata expression) {
        Set<Object> nodes = Collections.newSetFromMap(new IdentityHashMap<>());
        gather(get(expression, "ast"), nodes);
        return nodes;
    }

    private static void copyExactly(Object transform) {
        Object function = parse(TRANSFORM);
        Object inner = child(child(function, "body"), "rhs");
        children(child(inner, "pattern"), "expressions").add(child(transform, "pattern"));
        List.of("update", "delete", "position").forEach(name -> set(inner, name, get(transform, name)));
        List.of("type", "arguments", "body").forEach(name -> set(transform, name, get(function, name)));
    }

    private static void fixArity(Object partial) {
        String names = IntStream.range(0, children(partial, "arguments").size())
                .mapToObj(i -> "$a" + i)
                .collect(Collectors.joining(","));
        Object wrapping = parse("function($f) { function(%1$s) { $f(%1$s) } }(0)".formatted(names));
        children(wrapping, "arguments").set(0, child(partial, "procedure"));
        set(partial, "procedure", wrapping);
    }

    private static void gather(@Nullable Object value, Set<Object> nodes) {
        if (value instanceof Object[] pair) {
            gather(Arrays.asList(pair), nodes);
        } else if (value instanceof List<?> list) {
            list.forEach(item -> gather(item, nodes));
        } else if (value instanceof Symbol && nodes.add(value)) {
            for (Field field : Symbol.class.getDeclaredFields()) {
                gather(get(value, field.getName()), nodes);
            }
        }
    }

    private static Object parse(String text) {
        return child(Jsonata.jsonata(text), "ast");
    }

    private static Object child(Object node, String name) {
        return Objects.requireNonNull(get(node, name));
    }

    @SuppressWarnings("unchecked")
    private static List<Object> children(Object node, String name) {
        return (List<Object>) child(node, name);
    }

    private static @Nullable Object get(Object node, String name) {
        return field(node, name).get(node);
    }

    private static void set(Object node, String name, @Nullable Object value) {
        field(node, name).set(node, value);
    }

    private static VarHandle field(Object node, String name) {
        Class<?> type = node instanceof Symbol ? Symbol.class : Jsonata.class;
        try {
            return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
                    .unreflectVarHandle(type.getDeclaredField(name));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This version of com.dashjoin:jsonata is not supported. Use 0.9.10.", e);
        }
    }
}
