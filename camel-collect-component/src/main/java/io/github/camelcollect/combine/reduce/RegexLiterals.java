package io.github.camelcollect.combine.reduce;

import com.dashjoin.jsonata.Jsonata;
import com.dashjoin.jsonata.Parser;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link Regex} in place of each pattern in a parsed expression. The engine would run {@code text ~> /x/} with no
 * time limit, and it has no hook for that, so its tree is reached by reflection.
 */
final class RegexLiterals {
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    private RegexLiterals() {}

    static void replaceIn(Jsonata expression) {
        try {
            Field tree = Jsonata.class.getDeclaredField("ast");
            tree.setAccessible(true);
            new RegexLiterals().visit(tree.get(expression));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This version of com.dashjoin:jsonata is not supported. Use 0.9.10.", e);
        }
    }

    private void visit(@Nullable Object node) throws IllegalAccessException {
        if (node instanceof Object[] pair) {
            visit(Arrays.asList(pair));
        } else if (node instanceof List<?> list) {
            for (Object item : list) {
                visit(item);
            }
        } else if (node instanceof Parser.Symbol && seen.add(node)) {
            for (Field field : Parser.Symbol.class.getDeclaredFields()) {
                field.setAccessible(true);
                Object child = field.get(node);
                if (child instanceof Pattern pattern) {
                    field.set(
                            node,
                            new Regex(Pattern.compile(pattern.pattern(), pattern.flags() | Pattern.UNICODE_CASE)));
                } else {
                    visit(child);
                }
            }
        }
    }
}
