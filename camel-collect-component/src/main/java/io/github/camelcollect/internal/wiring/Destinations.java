package io.github.camelcollect.internal.wiring;

import java.io.Closeable;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.StreamCache;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * What is known of where a dynamic step may send.
 *
 * @param text its URIs if they are constant; otherwise the part that they all start with
 * @param peek gives the URIs for one exchange, where asking twice can do no harm
 * @param lookups the headers and the like that {@code peek} is made of
 */
record Destinations(
        String text, boolean constant, @Nullable Expression peek, List<Expression> lookups, boolean readsBody) {
    static final Destinations ANYWHERE = new Destinations("", false, null, List.of(), false);

    private static final Pattern PLAIN_LOOKUP =
            Pattern.compile("\\$\\{(body|(headers?|variable|exchangeProperty)\\.[\\w-]+)}");
    private static final Set<String> LOOKUP_LANGUAGES = Set.of("header", "variable", "exchangeProperty");

    /** Reads an expression that gives one URI or, if {@code many}, a list of them. */
    static Destinations of(CamelContext context, String language, String text, boolean many) {
        if (language.equals("constant") || (language.equals("simple") && !text.contains("$"))) {
            return new Destinations(text.replace("://", ":"), true, null, List.of(), false);
        }
        boolean simple = language.equals("simple");
        boolean harmless =
                simple ? !PLAIN_LOOKUP.matcher(text).replaceAll("").contains("$") : LOOKUP_LANGUAGES.contains(language);
        Expression peek = harmless ? parse(context, language, text) : null;
        List<Expression> lookups = PLAIN_LOOKUP
                .matcher(simple && harmless ? text : "")
                .results()
                .map(lookup -> parse(context, language, lookup.group()))
                .toList();
        String start = simple && !many ? StringHelper.before(text, "$", text) : "";
        return new Destinations(start.strip().replace("://", ":"), false, peek, lookups, text.contains("${body}"));
    }

    private static Expression parse(CamelContext context, String language, String text) {
        Expression expression = context.resolveLanguage(language).createExpression(text);
        expression.init(context);
        return expression;
    }

    /** Whether a header or the like that is part of the URIs has no value yet. */
    boolean isUnsetFor(Exchange exchange) {
        return lookups.stream().anyMatch(lookup -> lookup.evaluate(exchange, Object.class) == null);
    }

    /** The same for all that may name the same endpoints. */
    String signature() {
        return constant + text;
    }

    boolean mayName(String key) {
        return constant ? names(text, key) : key.startsWith(text) || text.startsWith(key + "?");
    }

    /** Tests whether this exchange would be sent to a key. Null if that cannot be told. */
    @Nullable
    Predicate<String> namedFor(Exchange exchange) {
        if (constant) {
            return this::mayName;
        }
        Object body = exchange.getMessage().getBody();
        if (peek == null || (readsBody && (body instanceof StreamCache || body instanceof Closeable))) {
            return null;
        }
        Object uris = peek.evaluate(exchange, Object.class);
        if (uris instanceof Object[] array) {
            uris = Arrays.asList(array);
        }
        boolean readable = uris instanceof String
                || (uris instanceof Collection<?> list && list.stream().allMatch(String.class::isInstance));
        String named = readable ? String.valueOf(uris).replace("://", ":") : "";
        return !readable || Stream.of("{{", "ref:", "kamelet:").anyMatch(named::contains)
                ? null
                : key -> names(named, key);
    }

    private static boolean names(String uris, String key) {
        for (int at = uris.indexOf(key); at >= 0; at = uris.indexOf(key, at + 1)) {
            int end = at + key.length();
            if (end == uris.length() || !isPartOfName(uris.charAt(end))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isPartOfName(char next) {
        return Character.isLetterOrDigit(next) || next == '-' || next == '_' || next == '.';
    }
}
