package io.github.camelcollect.internal.camel;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A predicate cannot be asked what it reads, but the label that Camel prints for it shows that. */
public final class PredicateLabels {

    private static final Pattern BODY =
            Pattern.compile("(^|(?<!header|variable|exchangeProperty)\\{)body(As|Ognl)?\\b");

    private PredicateLabels() {}

    /** Whether the predicate starts with the body, in Simple or built in Java. */
    public static boolean readsBody(@Nullable String label) {
        return label != null && BODY.matcher(label).find();
    }
}
