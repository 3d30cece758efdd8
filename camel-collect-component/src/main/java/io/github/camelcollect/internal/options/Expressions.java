package io.github.camelcollect.internal.options;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.CompositeKey;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.MessageView.BodyUse;
import io.github.camelcollect.internal.message.SetView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.camel.Expression;
import org.apache.camel.spi.Language;
import org.apache.camel.support.EndpointHelper;
import org.apache.camel.support.LanguageSupport;
import org.jspecify.annotations.Nullable;

/** Reads the options that hold a path, an expression or a predicate. */
public final class Expressions {
    private static final String FORMS =
            "Use a path (body.id, header.id, variable.id, exchangeProperty.id), Simple (${header.id}) or #bean.";

    private static final Pattern ONE_FUNCTION = Pattern.compile("\\$\\{[^}]*}");

    private static final Pattern BODY_FIELD = Pattern.compile("\\{body\\??\\[");
    private static final MessagePath SET_VARIABLE = MessagePath.parse("variable." + CollectedSet.VARIABLE);

    private static final String SIZE = "${variable." + CollectedSet.VARIABLE + ".size}";

    private Expressions() {}

    public static @Nullable MessagePath path(Options options, String name) {
        String text = options.text(name);
        try {
            return text == null ? null : MessagePath.parse(text);
        } catch (IllegalArgumentException e) {
            throw options.invalid(name, String.valueOf(e.getMessage()));
        }
    }

    /** A path that is written to. */
    static @Nullable MessagePath target(Options options, String name) {
        MessagePath path = path(options, name);
        if (path != null && path.isWholeMessage()) {
            throw options.invalid(name, "Name the place to write to, such as body, body.data or header.result.");
        }
        if (path != null && SET_VARIABLE.holds(path)) {
            throw options.invalid(name, "That variable describes the set. Choose another name.");
        }
        return path;
    }

    /** An expression that this mode cannot do without. */
    static Lookup required(Options options, String name, Mode mode, String example) {
        Lookup lookup = value(options, name);
        if (lookup == null) {
            throw Options.missing(name, "mode=" + mode.label(), example);
        }
        return lookup;
    }

    public static @Nullable Lookup value(Options options, String name) {
        return read(options, name, false);
    }

    /** An expression, or several with commas between. Simple text alone is one, with the commas as part of it. */
    static @Nullable Lookup key(Options options, String name) {
        List<String> fields = options.value(name) instanceof String text ? fieldsOf(text) : List.of();
        if (fields.size() < 2
                || fields.stream().noneMatch(field -> MessagePath.isPath(field) || field.startsWith("#"))) {
            return value(options, name);
        }
        List<Map.Entry<String, Lookup>> lookups = new ArrayList<>();
        for (String field : fields) {
            try {
                Options own = new Options(options.context(), Map.of(name, field), Map.of());
                lookups.add(Map.entry(field, Objects.requireNonNull(value(own, name))));
            } catch (IllegalArgumentException e) {
                throw options.invalid(name, "Each field must be an expression of its own. " + e.getMessage());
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

    /** Like a predicate, but it can tell a path that leads to nothing from one that leads to false. */
    public static @Nullable Lookup condition(Options options, String name) {
        return read(
                options,
                name,
                !ONE_FUNCTION.matcher(options.text(name, "").strip()).matches());
    }

    public static @Nullable Predicate<MessageView> predicate(Options options, String name) {
        Lookup lookup = read(options, name, true);
        return lookup == null ? null : lookup::holdsFor;
    }

    /** The option {@code completionPredicate}, which is shown the open set as a variable. */
    static @Nullable BiPredicate<MessageView, SetView> completion(Options options) {
        boolean counts = options.value("completionPredicate") instanceof String text && text.contains(SIZE);
        // Simple calls a getter through Camel's bean component, which costs several times the rest of a send.
        Lookup written = read(options, "completionPredicate", true);
        Lookup lookup = !counts
                ? written
                : read(
                        new Options(
                                options.context(),
                                Map.of(
                                        "completionPredicate",
                                        options.text("completionPredicate", "")
                                                .replace(SIZE, "${variable." + MessageView.SET_SIZE + "}")),
                                Map.of()),
                        "completionPredicate",
                        true);
        if (lookup instanceof MessagePath path && !path.isVariable()) {
            // It cannot see the set, and giving an exchange a variable costs as much as the rest of a send.
            return (message, set) -> path.holdsFor(message);
        }
        return lookup == null ? null : (message, set) -> message.testWith(set, lookup);
    }

    private static @Nullable Lookup read(Options options, String name, boolean predicate) {
        Object value = options.value(name);
        if (value == null) {
            return null;
        }
        String text = value.toString().strip();
        if (!(value instanceof String) || text.startsWith("#")) {
            return bean(options, name, predicate);
        }
        if (MessagePath.isPath(text)) {
            return path(options, name);
        }
        if (!LanguageSupport.hasSimpleFunction(text)) {
            throw options.invalid(name, "It is a constant, the same for every message. " + FORMS);
        }
        try {
            Language simple = options.context().resolveLanguage("simple");
            BodyUse use = BODY_FIELD.matcher(text).find()
                    ? BodyUse.FIELDS
                    : text.contains("body") ? BodyUse.ANY : BodyUse.NONE;
            return predicate
                    ? of(simple.createPredicate(text), use, options)
                    : of(simple.createExpression(text), use, options);
        } catch (RuntimeException e) {
            throw options.invalid(name, "It does not parse as Simple: " + e.getMessage());
        }
    }

    private static Lookup bean(Options options, String name, boolean predicate) {
        Object bean = options.value(name) instanceof String text
                ? EndpointHelper.resolveReferenceParameter(options.context(), text.strip(), Object.class, false)
                : options.value(name);
        if (bean instanceof org.apache.camel.Predicate test && (predicate || !(bean instanceof Expression))) {
            return of(test, BodyUse.ANY, options);
        }
        if (bean instanceof Expression expression) {
            return of(expression, BodyUse.ANY, options);
        }
        throw options.invalid(
                name, "Name a bean in the registry that is a Camel " + (predicate ? "Predicate." : "Expression."));
    }

    private static Lookup of(Expression expression, BodyUse use, Options options) {
        expression.init(options.context());
        return message -> message.evaluate(exchange -> expression.evaluate(exchange, Object.class), use);
    }

    private static Lookup of(org.apache.camel.Predicate predicate, BodyUse use, Options options) {
        predicate.initPredicate(options.context());
        return message -> message.evaluate(predicate::matches, use);
    }
}
