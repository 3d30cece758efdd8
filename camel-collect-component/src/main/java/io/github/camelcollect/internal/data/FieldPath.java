package io.github.camelcollect.internal.data;

import io.github.camelcollect.CollectException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place inside a value, such as {@code a.b[0]}. It steps through whatever {@link Values#structure} reads.
 *
 * @param steps names as strings, indexes as integers
 */
public record FieldPath(List<Object> steps) {
    /** What {@link #read} gives where nothing is, as opposed to a null that is there. */
    public static final Object ABSENT = new Object();

    private static final int MAX_PADDING = 1000;
    private static final int MAX_STEPS = 100;

    /** A name, an index, or a name in either kind of quotes. */
    private static final Pattern STEP =
            Pattern.compile("(?:^|(?!^)\\.)(\\s*+[^.\\[\\]]+)|\\[(?:(\\d{1,9})|'([^']*)'|\"([^\"]*)\")]");

    private static final Pattern LISTED = Pattern.compile("(?:\\['[^']*'|\\[\"[^\"]*\"|[^,])++");

    /** Words of letters, digits and the signs that names commonly have, with spaces between. */
    private static final Pattern PLAIN_NAME = Pattern.compile("(?:[\\w$@#:\\P{ASCII}&&[^≠≤≥]][-']*+ *+)++");

    /** A word that makes a test or a list of what would pass for a name, as in {@code status contains error}. */
    private static final Pattern OPERATOR_WORD = Pattern.compile(
            "(?i) (and|or|not|is|in|eq|ne|[gl][te]|equals|contains|regex|range|matches|(starts|ends) ?with) "
                    + "| (body|header|variable|exchangeProperty)$");

    private static final Pattern BRACKETS = Pattern.compile("\\[(?:\\d+|'[^']*'|\"[^\"]*\")]");

    /** Reads a path, or throws an {@link IllegalArgumentException} that names the fault and its place. */
    public static FieldPath parse(String text) {
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text).useAnchoringBounds(false);
        for (int at = 0; at < text.length(); at = step.end()) {
            if (steps.size() == MAX_STEPS || !step.region(at, text.length()).lookingAt()) {
                throw new IllegalArgumentException("The path '" + text + "' cannot be read at character " + (at + 1)
                        + ". Write it as in a.b[0] or ['a.b'], with at most " + MAX_STEPS + " steps.");
            }
            String quoted = step.group(3) == null ? step.group(4) : step.group(3);
            steps.add(step.group(2) != null ? Integer.valueOf(step.group(2)) : quoted == null ? step.group(1) : quoted);
        }
        return new FieldPath(List.copyOf(steps));
    }

    /** Reads paths that are separated by commas. */
    public static List<FieldPath> parseAll(String text) {
        return split(text).stream().map(FieldPath::parse).toList();
    }

    /**
     * The first name in a path's text that needs quotes and has none, such as {@code status>=400}; or null. An option
     * with such a name is refused. {@link #parse} takes it, because a stored message may carry one in its matchOn.
     */
    public static @Nullable String unquotedName(String text) {
        return Stream.of(BRACKETS.matcher(text).replaceAll(".").split("\\.", -1))
                .filter(name -> !name.isEmpty() && !isPlain(name))
                .findFirst()
                .orElse(null);
    }

    /** The texts of the paths in a list. A comma in quotes is part of a name. */
    public static List<String> split(String text) {
        return LISTED.matcher(text)
                .results()
                .map(path -> path.group().strip())
                .filter(path -> !path.isEmpty())
                .toList();
    }

    private static boolean isPlain(String name) {
        return PLAIN_NAME.matcher(name).matches()
                && !name.endsWith(" ")
                && !OPERATOR_WORD.matcher(name).find();
    }

    public boolean isEmpty() {
        return steps.isEmpty();
    }

    /** The first step, if it is a name. */
    public @Nullable String firstName() {
        return !isEmpty() && steps.get(0) instanceof String name ? name : null;
    }

    /** The path after its first step. */
    public FieldPath rest() {
        return new FieldPath(steps.subList(1, steps.size()));
    }

    /** The last step that is a name. */
    public @Nullable String lastName() {
        for (int i = steps.size() - 1; i >= 0; i--) {
            if (steps.get(i) instanceof String name) {
                return name;
            }
        }
        return null;
    }

    /** The path of one field, whatever its name holds. */
    public static FieldPath ofName(String name) {
        return new FieldPath(List.of(name));
    }

    /** Whether the two are the same place, or one lies inside the other. */
    public boolean overlaps(FieldPath other) {
        int shared = Math.min(steps.size(), other.steps.size());
        return steps.subList(0, shared).equals(other.steps.subList(0, shared));
    }

    /** The value here, or {@link #ABSENT}. */
    public @Nullable Object read(@Nullable Object root) {
        Object value = root;
        for (int i = 0; i < steps.size() && value != ABSENT; i++) {
            value = child(value, steps.get(i));
        }
        return value;
    }

    /** The value one step further in, or {@link #ABSENT}. */
    public static @Nullable Object child(@Nullable Object parent, Object step) {
        if (parent != null && !(parent instanceof Map<?, ?>) && step instanceof String name) {
            if (parent instanceof Map.Entry<?, ?> entry && (name.equals("key") || name.equals("value"))) {
                return name.equals("key") ? entry.getKey() : entry.getValue();
            }
            Object property = Beans.property(parent, name);
            if (property != null) {
                return property;
            }
        }
        Object structure = Values.structure(parent);
        if (step instanceof Integer index) {
            return structure instanceof List<?> list && index < list.size() ? list.get(index) : ABSENT;
        }
        if (!(structure instanceof Map<?, ?> map) || map.isEmpty()) {
            return ABSENT;
        }
        Object key = keyIn(map, step);
        Object value = key == ABSENT ? null : map.get(key);
        return value != null || (key != ABSENT && map.containsKey(key)) ? value : ABSENT;
    }

    /** The key that goes by this name, in a map that is not empty and whose keys may be numbers or constants. */
    private static @Nullable Object keyIn(Map<?, ?> map, Object name) {
        if (map.keySet().iterator().next() instanceof String first) {
            // A CSV file that starts with a byte-order mark has it in the name of its first column.
            return first.startsWith("\uFEFF") && Bytes.withoutMark(first).equals(name) ? first : name;
        }
        for (Object key : map.keySet()) {
            if (name.equals(Values.fieldName(key))) {
                return key;
            }
        }
        return ABSENT;
    }

    /** The root with the value here. What lies on the path is copied or made; the rest is shared. */
    @SuppressWarnings("NullAway") // An empty path gives the value back, and only then can the result be null.
    public Object with(@Nullable Object root, @Nullable Object value) {
        return replace(root, 0, value);
    }

    /** The root with nothing here, which for an empty path is null. */
    public @Nullable Object without(@Nullable Object root) {
        if (isEmpty()) {
            return null;
        }
        Object structure = Values.structure(root);
        return read(structure) == ABSENT ? root : replace(structure, 0, ABSENT);
    }

    private @Nullable Object replace(@Nullable Object parent, int depth, @Nullable Object value) {
        if (depth == steps.size()) {
            return value;
        }
        Object structure = Values.structure(parent);
        if (steps.get(depth) instanceof Integer index) {
            List<@Nullable Object> list = listReaching(structure, index);
            Object child = replace(list.get(index), depth + 1, value);
            if (child == ABSENT) {
                list.remove(index.intValue());
            } else {
                list.set(index, child);
            }
            return list;
        }
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        if (structure instanceof Map<?, ?> fields) {
            fields.forEach((key, field) -> map.put(Bytes.withoutMark(Values.fieldName(key)), field));
        }
        String name = (String) steps.get(depth);
        Object child = replace(map.get(name), depth + 1, value);
        if (child == ABSENT) {
            map.remove(name);
        } else {
            map.put(name, child);
        }
        return map;
    }

    private List<@Nullable Object> listReaching(@Nullable Object structure, int index) {
        List<@Nullable Object> list = structure instanceof List<?> items ? new ArrayList<>(items) : new ArrayList<>();
        if (index - list.size() > MAX_PADDING) {
            throw new CollectException("Nothing can be written at " + this + ": the list there has " + list.size()
                    + " items, and an index may lie at most " + MAX_PADDING + " past its end.");
        }
        while (list.size() <= index) {
            list.add(null);
        }
        return list;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Object step : steps) {
            if (!(step instanceof String name)) {
                text.append('[').append(step).append(']');
            } else if (!isPlain(name)) {
                char quote = name.indexOf('\'') < 0 ? '\'' : '"';
                text.append('[').append(quote).append(name).append(quote).append(']');
            } else {
                text.append(text.isEmpty() ? "" : ".").append(name);
            }
        }
        return text.toString();
    }
}
