package io.github.camelcollect.internal.codec;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.camel.util.SensitiveUtils;
import org.jspecify.annotations.Nullable;

/**
 * Knows the headers, variables and properties that are not written: those with a word for a secret in their name, and those
 * on Camel's list of sensitive keys. {@code X-Vault-Token} and {@code dbPassword} are withheld, and {@code tokenizer} is not.
 */
final class Credentials {
    /** Where one word of a name ends and the next begins. */
    private static final Pattern GAP = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

    /** A long word counts inside another too, since HTTP/2 turns {@code dbPassword} into {@code dbpassword}. */
    private static final Pattern SECRET = Pattern.compile(
            "authori[sz]ation|authentication|cookie|credential|secret(?!ar)|token(?!i[sz])|bearer|pass ?(word|wd|phrase|code)"
                    + "|(api|access|account|private|subscription|auth|signing|encryption|functions?|master) ?key"
                    + "|j ?session ?id|phpsessid|(pwd|jwt)\\b|\\bo?auth$");

    /** Camel also masks names such as {@code clientId} and {@code username}, which prove nothing and are often data. */
    private static final Pattern IDENTITY = Pattern.compile(".*(id|user|name|login|address|realm)");

    private static final Pattern PARAMETER = Pattern.compile("(?:^|[?&])([^?&=]+)=");

    private static final int MAX_KNOWN = 10_000;

    /** Asking costs more than storing a header does. */
    private static final Map<String, Boolean> KNOWN = new ConcurrentHashMap<>();

    private Credentials() {}

    static boolean isNamed(String name) {
        if (KNOWN.size() > MAX_KNOWN) {
            KNOWN.clear();
        }
        return KNOWN.computeIfAbsent(name, Credentials::isListed);
    }

    /** Whether this is one of Camel's headers for a request's URI or query, and has a parameter that is named as a secret. */
    static boolean isInQuery(String name, @Nullable Object value) {
        return name.startsWith("CamelHttp")
                && value instanceof String uri
                && PARAMETER.matcher(uri).results().anyMatch(found -> isNamed(found.group(1)));
    }

    static @Nullable Map<String, Object> without(@Nullable Map<String, Object> named) {
        if (named == null) {
            return null;
        }
        Map<String, Object> rest = new LinkedHashMap<>(named);
        rest.keySet().removeIf(Credentials::isNamed);
        rest.replaceAll((name, value) -> withoutFields(value, field -> true));
        return rest;
    }

    /**
     * A header may hold a map of other headers, or a list of such maps. Gives it without the fields that are named as secrets
     * and that {@code withheld} agrees to, or the value itself if there are none.
     */
    static @Nullable Object withoutFields(@Nullable Object value, Predicate<String> withheld) {
        return withoutFields(value, withheld, 0);
    }

    @SuppressWarnings("ReferenceEquality")
    private static @Nullable Object withoutFields(@Nullable Object value, Predicate<String> withheld, int depth) {
        ValueCodec.checkDepth(depth);
        boolean changed = false;
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> rest = new LinkedHashMap<>();
            for (Map.Entry<?, ?> field : map.entrySet()) {
                if (field.getKey() instanceof String name && isNamed(name) && withheld.test(name)) {
                    changed = true;
                } else {
                    Object kept = withoutFields(field.getValue(), withheld, depth + 1);
                    changed |= kept != field.getValue();
                    rest.put(field.getKey(), kept);
                }
            }
            return changed ? rest : value;
        } else if (value instanceof List<?> items) {
            List<@Nullable Object> rest = new ArrayList<>();
            for (Object item : items) {
                Object kept = withoutFields(item, withheld, depth + 1);
                changed |= kept != item;
                rest.add(kept);
            }
            return changed ? rest : value;
        }
        return value;
    }

    private static boolean isListed(String name) {
        String words = GAP.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("^x-|_", "");
        return SECRET.matcher(words).find()
                || (SensitiveUtils.containsSensitive(plain)
                        && !IDENTITY.matcher(plain).matches());
    }
}
