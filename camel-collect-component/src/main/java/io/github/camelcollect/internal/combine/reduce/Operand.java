package io.github.camelcollect.internal.combine.reduce;

import static io.github.camelcollect.internal.combine.reduce.SyntaxTree.child;
import static io.github.camelcollect.internal.combine.reduce.SyntaxTree.children;
import static io.github.camelcollect.internal.combine.reduce.SyntaxTree.get;

import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.FieldPath;
import io.github.camelcollect.internal.data.Values;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in the payload that every step of a fold uses in one way, whatever the result so far. A value that does not fit there
 * would fail its whole set, so its send is refused. {@code $A + payload.n} needs a number at {@code n}, and
 * {@code $A + $sum([payload.n])} a number or nothing. What is behind a condition, a filter or an assignment is not looked at.
 *
 * @param required whether the step gives no value if nothing is there
 */
record Operand(FieldPath path, Need need, boolean required) {
    enum Need {
        ANYTHING("anything"),
        NUMBER("a number, or $number() around one that is text"),
        NUMBERS("numbers"),
        NUMBER_AS_TEXT("a number, or the text of one with no blanks around it, as $trim() gives it"),
        OBJECTS("an object");

        private final String words;

        Need(String words) {
            this.words = words;
        }
    }

    /** Finds the operands below a node of the syntax tree, whose own value has to meet this need. */
    static void find(Object node, Need need, boolean required, Consumer<Operand> found) {
        if (!isPlain(node)) {
            return;
        }
        String value = String.valueOf(get(node, "value"));
        switch (String.valueOf(get(node, "type"))) {
            case "path" -> {
                List<Object> steps = children(node, "steps");
                if (need != Need.ANYTHING
                        && steps.stream().allMatch(step -> isPlain(step) && "name".equals(get(step, "type")))
                        && "payload".equals(get(steps.get(0), "value"))) {
                    List<Object> names = steps.stream()
                            .skip(1)
                            .map(step -> child(step, "value"))
                            .toList();
                    found.accept(new Operand(new FieldPath(names), need, required));
                }
            }
            case "block" -> {
                if (children(node, "expressions").size() == 1) {
                    find(children(node, "expressions").get(0), need, required, found);
                }
            }
            case "binary" -> {
                if (value.matches("[-+*/%]")) {
                    List.of("lhs", "rhs").forEach(side -> find(child(node, side), Need.NUMBER, required, found));
                }
            }
            case "function" -> children(node, "arguments").forEach(each -> find(each, needOf(node), false, found));
            case "unary" -> {
                if (value.equals("[")) {
                    children(node, "expressions").forEach(item -> find(item, need, false, found));
                } else if (value.equals("{")) {
                    children(node, "lhsObject").stream()
                            .map(Object[].class::cast)
                            .filter(field -> "string".equals(get(field[0], "type")))
                            .forEach(field -> find(field[1], Need.ANYTHING, false, found));
                }
            }
            default -> {}
        }
    }

    private static boolean isPlain(Object node) {
        return Stream.of("predicate", "stages", "group", "focus", "index").allMatch(part -> get(node, part) == null);
    }

    private static Need needOf(Object call) {
        return switch (String.valueOf(get(child(call, "procedure"), "value"))) {
            case "sum", "min", "max", "average" -> Need.NUMBERS;
            case "number" -> Need.NUMBER_AS_TEXT;
            case "merge" -> Need.OBJECTS;
            default -> Need.ANYTHING;
        };
    }

    /** Refuses a payload with which the step is sure to fail. JSONata maps a path over a list, so there nothing is sure. */
    void check(@Nullable Object payload) {
        Object value = payload;
        for (int i = 0; i < path.steps().size() && !(value instanceof List); i++) {
            value = value instanceof Map<?, ?> fields
                    ? Values.nested(FieldPath.child(fields, path.steps().get(i)))
                    : FieldPath.ABSENT;
        }
        if (value == FieldPath.ABSENT ? required : !fits(value)) {
            String place = " at payload" + (path.isEmpty() ? "" : "." + path);
            throw new CombineException("The reduce expression failed at this message, which has "
                    + (value == FieldPath.ABSENT
                            ? "nothing" + place
                                    + ". It gave no value. For a field that may be absent, write $A + $sum([payload.n])."
                            : Values.typeOf(value) + place + " where it needs " + need.words
                                    + ". Filter such messages out."));
        }
    }

    private boolean fits(@Nullable Object value) {
        if (value instanceof Number) {
            return need != Need.OBJECTS;
        }
        return switch (need) {
            case NUMBER -> value instanceof List<?> list && (list.size() <= 1 || !path.isEmpty());
            case NUMBER_AS_TEXT ->
                value instanceof String text ? TextFunctions.isNumber(text) : !(value instanceof Map);
            default -> value == null || value instanceof List || (need == Need.OBJECTS && value instanceof Map);
        };
    }
}
