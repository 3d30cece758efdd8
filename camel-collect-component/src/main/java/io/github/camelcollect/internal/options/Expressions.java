package io.github.camelcollect.internal.options;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.message.CompositeKey;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.MessageView.BodyUse;
import io.github.camelcollect.internal.message.result.SetView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.Expression;
import org.apache.camel.Predicate;
import org.apache.camel.spi.Language;
import org.apache.camel.support.EndpointHelper;
import org.apache.camel.support.LanguageSupport;
import org.jspecify.annotations.Nullable;

/** Reads the options that hold a path, an expression or a predicate. */
final class Expressions {
    private static final String FORMS =
            "Use a path (body.id, header.id, variable.id, exchangeProperty.id), Simple (${header.id}) or #bean.";

    private static final Pattern ONE_FUNCTION = Pattern.compile("\\$\\{[^}]*}");

    /** A comparison inside the braces, which Simple takes for the name of a header or a field. */
    private static final Pattern COMPARED_INSIDE = Pattern.compile(
            "\\$\\{((?:body|header|variable|exchangeProperty)[\\w.-]*(?:\\[[^]]*])*)\\s*([=!<>]=|[<>])\\s*([^?{}]+)}");

    private static final Pattern BODY_FIELD = Pattern.compile("\\{body\\??\\[");
    private static final MessagePath SET_VARIABLE = MessagePath.parse("variable." + CollectedSet.VARIABLE);

    private static final String SIZE = "${variable." + CollectedSet.VARIABLE + ".size}";

    private Expressions() {}

    static @Nullable MessagePath path(Options options, String name) {
        String text = options.text(name);
        return text == null ? null : options.parsed(name, () -> MessagePath.parse(text));
    }

    /** A path that is written to. */
    static @Nullable MessagePath target(Options options, String name) {
        MessagePath path = path(options, name);
        if (path != null) {
            options.refuseIf(
                    path.isWholeMessage(),
                    name,
                    "Name the place to write to, such as body, body.data or header.result.");
            options.refuseIf(SET_VARIABLE.holds(path), name, "That variable describes the set. Choose another name.");
        }
        return path;
    }

    /** Whether a value that could also be a constant is to be read from each message. */
    static boolean isExpression(@Nullable Object value) {
        return value instanceof Expression
                || (value instanceof String text
                        && (MessagePath.isPath(text.strip())
                                || text.strip().startsWith("#")
                                || LanguageSupport.hasSimpleFunction(text)));
    }

    static @Nullable Lookup value(Options options, String name) {
        return read(options, name, false);
    }

    /**
     * An expression, or several with commas between. Simple text alone is one key, with the commas as part of it. That
     * text would sort 10 before 9, so under {@code sortBy} every comma starts a field.
     */
    static @Nullable Lookup key(Options options, String name) {
        List<String> fields = options.value(name) instanceof String text ? fieldsOf(text) : List.of();
        boolean hasPath = fields.stream().anyMatch(field -> MessagePath.isPath(field) || field.startsWith("#"));
        if (fields.size() < 2 || !(hasPath || name.equals("sortBy"))) {
            return value(options, name);
        }
        List<Map.Entry<String, Lookup>> lookups = new ArrayList<>();
        for (String field : fields) {
            try {
                lookups.add(Map.entry(field, parse(options.context(), field, false)));
            } catch (IllegalArgumentException e) {
                throw options.invalid(
                        name, "Each field must be an expression, and '" + field + "' is not. " + e.getMessage());
            }
        }
        return new CompositeKey(name, lookups);
    }

    /** Splits at the commas that are outside brackets and braces. */
    private static List<String> fieldsOf(String text) {
        List<String> fields = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
            if (c == ',' && depth == 0) {
                fields.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        fields.add(text.substring(start).strip());
        return fields;
    }

    /** A test, for {@link Lookup#holdsFor}. Its value is null if it is a path or one function that finds nothing. */
    static @Nullable Lookup condition(Options options, String name) {
        return read(options, name, true);
    }

    /** The option {@code completionPredicate}, which is shown the open set as a variable. */
    static @Nullable BiPredicate<MessageView, SetView> completion(Options options) {
        Lookup written = condition(options, "completionPredicate");
        // Simple calls a getter through Camel's bean component, which costs several times the rest of a send.
        Lookup lookup = options.value("completionPredicate") instanceof String text && text.contains(SIZE)
                ? parse(options.context(), text.replace(SIZE, "${variable." + MessageView.SET_SIZE + "}"), true)
                : written;
        if (lookup instanceof MessagePath path && !path.isVariable()) {
            // It cannot see the set, and giving an exchange a variable costs as much as the rest of a send.
            return (message, set) -> path.holdsFor(message);
        }
        return lookup == null ? null : (message, set) -> message.testWith(set, lookup);
    }

    private static @Nullable Lookup read(Options options, String name, boolean predicate) {
        Object value = options.value(name);
        return value == null ? null : options.parsed(name, () -> parse(options.context(), value, predicate));
    }

    /** Throws {@link IllegalArgumentException} with the fix. */
    private static Lookup parse(CamelContext context, Object value, boolean predicate) {
        if (!(value instanceof String written)) {
            return bean(context, value, predicate);
        }
        String text = written.strip();
        if (text.startsWith("#")) {
            return bean(
                    context, EndpointHelper.resolveReferenceParameter(context, text, Object.class, false), predicate);
        }
        return MessagePath.isPath(text) ? MessagePath.parse(text) : simple(context, text, predicate);
    }

    private static Lookup simple(CamelContext context, String text, boolean predicate) {
        if (!LanguageSupport.hasSimpleFunction(text)) {
            throw new IllegalArgumentException("It is a constant, the same for every message. " + FORMS);
        }
        Matcher compared = COMPARED_INSIDE.matcher(text);
        if (compared.find()) {
            throw new IllegalArgumentException("Compare outside the braces: " + compared.replaceAll("\\${$1} $2 $3"));
        }
        BodyUse use =
                BODY_FIELD.matcher(text).find() ? BodyUse.FIELDS : text.contains("body") ? BodyUse.ANY : BodyUse.NONE;
        try {
            Language simple = context.resolveLanguage("simple");
            // As a predicate, Simple takes "no" and "0" for true. One function is read as a value, as a path is.
            return predicate && !ONE_FUNCTION.matcher(text).matches()
                    ? of(simple.createPredicate(text), use, context)
                    : of(simple.createExpression(text), use, context);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("It does not parse as Simple: " + e.getMessage(), e);
        }
    }

    private static Lookup bean(CamelContext context, @Nullable Object bean, boolean predicate) {
        if (bean instanceof Predicate test && (predicate || !(bean instanceof Expression))) {
            return of(test, BodyUse.ANY, context);
        }
        if (bean instanceof Expression expression) {
            return of(expression, BodyUse.ANY, context);
        }
        throw new IllegalArgumentException(
                "Name a bean in the registry that is a Camel " + (predicate ? "Predicate." : "Expression."));
    }

    private static Lookup of(Expression expression, BodyUse use, CamelContext context) {
        expression.init(context);
        return message -> message.evaluate(exchange -> expression.evaluate(exchange, Object.class), use);
    }

    private static Lookup of(Predicate predicate, BodyUse use, CamelContext context) {
        predicate.initPredicate(context);
        return message -> message.evaluate(predicate::matches, use);
    }
}
