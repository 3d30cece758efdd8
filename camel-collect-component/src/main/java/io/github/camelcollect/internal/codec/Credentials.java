package io.github.camelcollect.internal.codec;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows the headers, variables and properties that are never written, by how their names end. */
final class Credentials {
    private static final Pattern NAME = Pattern.compile(
            "(authorization|authentication|cookies?|pass(word|wd|phrase)|pwd|secret|credentials?|token|jwt|bearer"
                    + "|(secret|api|access|private|subscription|auth)[-_. ]?key([-_. ]?id)?|[-_.]auth|^auth)$",
            Pattern.CASE_INSENSITIVE);
    private static final int MAX_KNOWN = 10_000;
    /** The pattern costs more than storing a header does. */
    private static final Map<String, Boolean> KNOWN = new ConcurrentHashMap<>();

    private Credentials() {}

    static boolean isNamed(String name) {
        Boolean known = KNOWN.get(name);
        if (known != null) {
            return known;
        }
        if (KNOWN.size() > MAX_KNOWN) {
            KNOWN.clear();
        }
        return KNOWN.computeIfAbsent(name, NAME.asPredicate()::test);
    }

    static @Nullable Map<String, Object> without(@Nullable Map<String, Object> named) {
        if (named == null) {
            return null;
        }
        Map<String, Object> rest = new LinkedHashMap<>(named);
        rest.keySet().removeIf(Credentials::isNamed);
        return rest;
    }
}
