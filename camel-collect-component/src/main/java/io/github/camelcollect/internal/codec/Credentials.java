package io.github.camelcollect.internal.codec;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.data.Xml;
import io.github.camelcollect.internal.engine.LogText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.camel.util.SensitiveUtils;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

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
                    + "|j ?session ?id|phpsessid|oidc ?data|(pwd|jwt)\\b|\\bo?auth$");

    /** Camel also masks names such as {@code clientId} and {@code username}, which prove nothing and are often data. */
    private static final Pattern IDENTITY = Pattern.compile(".*(id|user|name|login|address|realm)");

    /** Browsers and proxies repeat a request's address in these, with its query. */
    private static final Set<String> ADDRESSES = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    static {
        ADDRESSES.addAll(List.of("Referer", "X-Original-URI", "X-Original-URL", "X-Forwarded-Uri"));
    }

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

    /** Whether this is a header for a request's URI or query, and has a parameter that is named as a secret. */
    static boolean isInQuery(String name, @Nullable Object value) {
        return (name.startsWith("CamelHttp") || ADDRESSES.contains(name))
                && value instanceof String uri
                && PARAMETER.matcher(uri).results().anyMatch(found -> isNamed(found.group(1)));
    }

    /** The variables or headers of an earlier collector's result, marked so that their secrets are not written. */
    static final class Named extends LinkedHashMap<String, Object> {
        private static final long serialVersionUID = 1L;

        static @Nullable Named of(@Nullable Map<String, Object> values) {
            if (values == null) {
                return null;
            }
            Named named = new Named();
            named.putAll(values);
            return named;
        }
    }

    /** A secret is inside a value that comes back whole or not at all, so all of that value has to stay out. */
    static final class InsideWhole extends CollectException {
        private static final long serialVersionUID = 1L;

        InsideWhole(String field) {
            super("it cannot be stored without its field '" + LogText.printable(field) + "', which is a credential");
        }
    }

    /** Throws {@link InsideWhole} if a field, element or attribute at any depth is withheld and has a value. */
    static void refuseInside(@Nullable Object whole, Predicate<String> withheld, int depth) {
        Object value =
                whole instanceof Node node ? Map.of(node.getNodeName(), Xml.partsOf(node)) : Values.nested(whole);
        if (value instanceof Map<?, ?> fields) {
            fields.forEach((key, field) -> {
                if (field != null && key instanceof String name && withheld.test(name)) {
                    throw new InsideWhole(name);
                }
                refuseInside(field, withheld, Values.deeper(depth));
            });
        } else if (value instanceof List<?> items) {
            items.forEach(item -> refuseInside(item, withheld, Values.deeper(depth)));
        }
    }

    private static boolean isListed(String name) {
        String words = GAP.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("^x-|_", "");
        return SECRET.matcher(words).find()
                || (SensitiveUtils.containsSensitive(plain)
                        && !IDENTITY.matcher(plain).matches());
    }
}
