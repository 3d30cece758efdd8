package io.github.camelcollect.internal.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import io.github.camelcollect.internal.data.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Exact copies for {@code $clone} and the transform operator. The engine copies by way of text, which rounds numbers, so
 * a transform is given an empty object or list to copy, and fills that before it looks at it.
 */
final class Copies {
    private static final String TRANSFORM =
            "function($collectGiven) { $collectEmpty($collectGiven) ~> |($collectFill($, $collectGiven))|0| }";

    private Copies() {}

    static void defineIn(Jsonata expression) {
        expression.registerFunction("collectEmpty", new Jsonata.JFunction((input, args) -> empty(args.get(0)), null));
        expression.registerFunction(
                "collectFill", new Jsonata.JFunction((input, args) -> fill(args.get(0), args.get(1), 0), null));
    }

    /** Turns a transform into a function that does the same to an exact copy. */
    @SuppressWarnings("unchecked")
    static void rewrite(Node transform) {
        Node function = Node.rootOf(Jsonata.jsonata(TRANSFORM));
        Node inner = function.child("body").child("rhs");
        List<Object> beforePattern =
                (List<Object>) Objects.requireNonNull(inner.child("pattern").get("expressions"));
        beforePattern.add(transform.child("pattern").symbol());
        List.of("update", "delete", "position").forEach(name -> inner.set(name, transform.get(name)));
        List.of("type", "arguments", "body").forEach(name -> transform.set(name, function.get(name)));
    }

    static @Nullable Object of(@Nullable Object value) {
        return fill(empty(value), value, 0);
    }

    private static @Nullable Object empty(@Nullable Object like) {
        return like instanceof Map ? new LinkedHashMap<>() : like instanceof List ? new ArrayList<>() : like;
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Object fill(@Nullable Object copy, @Nullable Object original, int depth) {
        Budget.current().tick();
        if (original instanceof Map<?, ?> fields && copy != null) {
            fields.forEach((name, field) ->
                    ((Map<Object, @Nullable Object>) copy).put(name, fill(empty(field), field, Values.deeper(depth))));
        } else if (original instanceof List<?> items && copy != null) {
            items.forEach(item -> ((List<@Nullable Object>) copy).add(fill(empty(item), item, Values.deeper(depth))));
        }
        return copy;
    }
}
