package io.github.camelcollect.internal.codec;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.camel.util.SensitiveUtils;
import org.jspecify.annotations.Nullable;

/** Knows the headers, variables and properties that are not written, by HTTP's list of credentials and by Camel's. */
final class Credentials {
    private static final Set<String> OF_HTTP = Set.of("authorization", "proxy-authorization", "cookie", "set-cookie");

    /** Camel also masks names such as {@code clientId} and {@code username}, which prove nothing and are often data. */
    private static final Pattern IDENTITY = Pattern.compile(".*(id|user|name|login|address|realm)");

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

    static @Nullable Map<String, Object> without(@Nullable Map<String, Object> named) {
        if (named == null) {
            return null;
        }
        Map<String, Object> rest = new LinkedHashMap<>(named);
        rest.keySet().removeIf(Credentials::isNamed);
        return rest;
    }

    private static boolean isListed(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceFirst("^x-", "");
        return OF_HTTP.contains(plain)
                || (SensitiveUtils.containsSensitive(plain)
                        && !IDENTITY.matcher(plain).matches());
    }
}
