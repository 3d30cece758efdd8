package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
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

    @Override
    public String in(MessageView message) {
        StringJoiner key = new StringJoiner(",");
        for (Map.Entry<String, Lookup> field : fields) {
            String text = field.getValue().text(message);
            if (text == null || text.isEmpty()) {
                throw new CollectException("the message has no key, as the field " + field.getKey() + " of " + option
                        + " finds nothing in it. Give every message a value there.");
            }
            key.add(text.replace("\\", "\\\\").replace(",", "\\,"));
        }
        return key.toString();
    }
}
