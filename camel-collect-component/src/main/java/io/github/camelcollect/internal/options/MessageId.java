package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.message.Lookup;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code messageId}.
 *
 * @param isInBody whether it is read from the body. An id from elsewhere may be one that all the parts of a split have inherited.
 */
public record MessageId(Lookup lookup, boolean isInBody) {
    private static final Pattern BODY = Pattern.compile("(^|[{,])\\s*body\\b");

    static @Nullable MessageId read(Options options) {
        Lookup lookup = Expressions.key(options, "messageId");
        return lookup == null
                ? null
                : new MessageId(
                        lookup,
                        BODY.matcher(String.valueOf(options.value("messageId"))).find());
    }
}
