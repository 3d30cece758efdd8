package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A key of several fields, as in {@code correlate=header.tenant,body.id}. Its text is theirs with commas between, and a
 * backslash before each comma or backslash of their own, so {@code (a,b | c)} and {@code (a | b,c)} stay apart. Stored sets
 * are found by that text.
 *
 * @param fields each under the text that it was written as
 */
public record CompositeKey(String option, List<Map.Entry<String, Lookup>> fields) implements Lookup {
    /** How many fields a key has; 0 for none. */
    public static int sizeOf(@Nullable Lookup key) {
        return key instanceof CompositeKey composite ? composite.fields.size() : key == null ? 0 : 1;
    }

    /** The values of the fields, with null for each that is absent. */
    @Override
    public List<@Nullable Object> in(MessageView message) {
        return each(field -> field.in(message));
    }

    @Override
    public List<@Nullable Object> sortKey(MessageView message) {
        return each(field -> field.sortKey(message));
    }

    /** A message that lacks a field has no key. That has a meaning under {@code keyBy}, and is an error elsewhere. */
    @Override
    public @Nullable String text(MessageView message) {
        StringJoiner key = new StringJoiner(",");
        for (Map.Entry<String, Lookup> field : fields) {
            String text = field.getValue().text(message);
            if (option.equals("keyBy")) {
                if (text == null) {
                    return null;
                }
            } else if (text == null || text.isEmpty()) {
                throw new CollectException("the message has no key, as the field " + field.getKey() + " of " + option
                        + " finds nothing in it. Give every message a value there.");
            }
            key.add(escaped(text));
        }
        return key.toString();
    }

    /** A field that comes or goes is a change like any other, so none is required. */
    @Override
    public String markedText(MessageView message) {
        StringJoiner value = new StringJoiner(",");
        fields.forEach(field -> value.add(escaped(field.getValue().markedText(message))));
        return value.toString();
    }

    private List<@Nullable Object> each(Function<Lookup, @Nullable Object> read) {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        fields.forEach(field -> values.add(read.apply(field.getValue())));
        return values;
    }

    private static String escaped(String field) {
        return field.replace("\\", "\\\\").replace(",", "\\,");
    }
}
