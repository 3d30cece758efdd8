package io.github.camelcollect.internal.codec;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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
                    + "|(api|access|account|private|subscription|auth|signing|encryption) ?key|(pwd|jwt)\\b|\\bo?auth$");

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
        return rest;
    }

    private static boolean isListed(String name) {
        String words = GAP.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("^x-|_", "");
        return SECRET.matcher(words).find()
                || (SensitiveUtils.containsSensitive(plain)
                        && !IDENTITY.matcher(plain).matches());
    }
}
