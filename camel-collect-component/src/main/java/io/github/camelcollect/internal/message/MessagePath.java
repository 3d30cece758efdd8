package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.FieldPath;
import io.github.camelcollect.internal.data.ValueOrder;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.support.ExchangeHelper;
import org.jspecify.annotations.Nullable;

/** A place in a message: {@code body.a.b[0]}, {@code header.x}, {@code variable.x} or {@code exchangeProperty.x}. */
public final class MessagePath implements Lookup {
    private static final Pattern PATH = Pattern.compile(
            "(body|message$|header|variable|exchangeProperty)(?:$|\\.(?=.)|(?=\\[.))(.*)", Pattern.CASE_INSENSITIVE);

    /** The start of a text that is meant as a path, or as a test of one. */
    private static final Pattern START = Pattern.compile(
            "(body|header|variable|exchangeProperty)[.\\[]|body\\s*[=<>!]|(body|message)$", Pattern.CASE_INSENSITIVE);

    private static final Pattern COMPARISON = Pattern.compile("([^=<>!]+?)\\s*(==?|!=|[<>]=?)\\s*([^=<>]+)");
    private static final Pattern SIMPLE_LITERAL = Pattern.compile("-?\\d+(\\.\\d+)?|true|false|null|['\"$].*");

    private static final String FORMS = "Use a path: body, body.a.b[0], header.x, variable.x or exchangeProperty.x.";

    public static final MessagePath BODY = parse("body");

    private final String text;
    private final Root root;
    /** Names such as {@code kafka.KEY} have dots of their own, so the whole name is tried before its first part. */
    private final String wholeName;

    private final String firstName;
    private final FieldPath fields;

    private enum Root {
        BODY,
        MESSAGE,
        HEADER,
        VARIABLE,
        EXCHANGEPROPERTY
    }

    private MessagePath(String text, Root root, String steps) {
        this.text = text;
        this.root = root;
        FieldPath path = FieldPath.parse(steps);
        boolean named = root != Root.BODY && root != Root.MESSAGE;
        firstName = named ? Objects.requireNonNullElse(path.firstName(), "") : "";
        if (named && firstName.isEmpty()) {
            throw new IllegalArgumentException(FORMS);
        }
        fields = named ? path.rest() : path;
        wholeName = named && !fields.isEmpty() ? steps : firstName;
    }

    /** Whether the text is meant as a path. If so and it is none, {@link #parse} says what to write. */
    public static boolean isPath(String text) {
        return START.matcher(text).lookingAt();
    }

    /** Reads a path, or throws an {@link IllegalArgumentException} with the spelling that works. */
    public static MessagePath parse(String written) {
        String text = written.strip();
        Matcher parts = PATH.matcher(text);
        boolean matches = parts.matches();
        String steps = matches ? parts.group(2) : "";
        String odd = FieldPath.unquotedName(steps);
        if (!matches || odd != null) {
            throw new IllegalArgumentException(advice(text, odd));
        }
        return new MessagePath(text, Root.valueOf(parts.group(1).toUpperCase(Locale.ROOT)), steps);
    }

    private static String advice(String text, @Nullable String oddName) {
        Matcher comparison = COMPARISON.matcher(text);
        if (isPath(text) && comparison.matches()) {
            String value = comparison.group(3);
            return "A path cannot compare. Where the option takes a test, write it in Simple: "
                    + inSimple(comparison.group(1)) + " " + comparison.group(2).replaceFirst("^=$", "==") + " "
                    + (SIMPLE_LITERAL.matcher(value).matches() ? value : "'" + value + "'");
        }
        if (oddName == null) {
            return FORMS;
        }
        if (FieldPath.split(text).size() > 1) {
            return "It takes one path, not a list. For several fields, name what holds them all, such as body."
                    + " A name that has a comma goes in quotes, as in body['a,b'].";
        }
        return "'" + oddName + "' is not a plain name. If a field is called that, write "
                + FieldPath.ofName(oddName) + " for it, with no dot in front. Where the option takes a test or a"
                + " calculation, write it in Simple, as in ${header.status} contains 'error'.";
    }

    /** Simple calls a getter after a dot, and so reaches into a map only with brackets. */
    private static String inSimple(String path) {
        return "${" + (path.regionMatches(true, 0, "body", 0, 4) ? path.replaceAll("\\.([^.\\[]+)", "[$1]") : path)
                + "}";
    }

    public MessagePath child(String field) {
        return parse(text + "." + field);
    }

    public boolean isWholeMessage() {
        return root == Root.MESSAGE;
    }

    public boolean isVariable() {
        return root == Root.VARIABLE;
    }

    /** Whether writing here would overwrite what is at the other path. */
    public boolean holds(MessagePath other) {
        String outer = text.substring(root.name().length());
        String inner = other.text.substring(other.root.name().length());
        return root == other.root
                && inner.regionMatches(root == Root.HEADER, 0, outer, 0, outer.length())
                && (inner.length() == outer.length() || ".[".indexOf(inner.charAt(outer.length())) >= 0);
    }

    public boolean isInBody() {
        return root == Root.BODY;
    }

    public boolean isWholeBody() {
        return root == Root.BODY && fields.isEmpty();
    }

    /** Whether this is the whole of the body, or of a header, variable or property, and no field in one. */
    boolean isWholeValue(Exchange exchange) {
        return root != Root.MESSAGE && !isNested(exchange);
    }

    public boolean isInsideBody() {
        return root == Root.BODY && !fields.isEmpty();
    }

    public @Nullable String lastName() {
        return fields.isEmpty() && !wholeName.isEmpty() ? wholeName : fields.lastName();
    }

    @Override
    public @Nullable Object in(MessageView message) {
        Object value = read(message, false);
        return value == FieldPath.ABSENT ? null : value;
    }

    /** A null that is there sorts as a blank value does. Only a path that leads nowhere has found nothing. */
    @Override
    public @Nullable Object sortKey(MessageView message) {
        Object value = read(message, false);
        return value == FieldPath.ABSENT ? null : Objects.requireNonNullElse(ValueOrder.key(value, message), "");
    }

    /** The value as it is now, for a set to keep; or {@link FieldPath#ABSENT}. */
    @Nullable
    Object take(MessageView message) {
        return read(message, true);
    }

    private @Nullable Object read(MessageView message, boolean keeping) {
        if (root == Root.BODY) {
            Object body = message.body();
            if (fields.isEmpty()) {
                return body;
            }
            // As a structure, an entry is a map of one field, which has no key and value to step into.
            Object value = fields.read(body instanceof Map.Entry<?, ?> ? body : message.structuredBody());
            return keeping ? message.takeFromBody(value) : value;
        }
        if (root == Root.MESSAGE) {
            return message.whole(message.body());
        }
        Exchange exchange = message.exchange();
        Object value = named(exchange, wholeName);
        if (value != null) {
            if (ValueKind.of(value) == ValueKind.IMMUTABLE) {
                return value;
            }
            Consumer<@Nullable Object> replace = fresh -> setNamed(exchange, wholeName, fresh);
            return keeping ? message.take(value, replace) : message.readable(value, replace);
        }
        // Camel keeps a header that is set to null, but removes such a variable or property.
        if (root == Root.HEADER && exchange.getMessage().getHeaders().containsKey(wholeName)) {
            return null;
        }
        if (fields.isEmpty()) {
            return FieldPath.ABSENT;
        }
        Object field = fields.read(
                message.readable(named(exchange, firstName), fresh -> setNamed(exchange, firstName, fresh)));
        return keeping ? message.take(field, fresh -> {}) : field;
    }

    /** A body without what this path names in it. */
    @Nullable
    Object removedFrom(@Nullable Object body) {
        return isInsideBody() ? fields.without(body) : body;
    }

    public void write(Exchange exchange, @Nullable Object value) {
        if (isNested(exchange)) {
            setNamed(exchange, firstName, fields.with(named(exchange, firstName), value));
        } else {
            setNamed(exchange, wholeName, value);
        }
    }

    public void remove(Exchange exchange) {
        if (isNested(exchange)) {
            setNamed(exchange, firstName, fields.without(named(exchange, firstName)));
        } else if (root == Root.HEADER) {
            exchange.getMessage().removeHeader(wholeName);
        } else {
            setNamed(exchange, wholeName, null);
        }
    }

    private boolean isNested(Exchange exchange) {
        return !fields.isEmpty()
                && (root == Root.BODY || (named(exchange, wholeName) == null && named(exchange, firstName) != null));
    }

    private @Nullable Object named(Exchange exchange, String name) {
        return switch (root) {
            case BODY, MESSAGE -> exchange.getMessage().getBody();
            case HEADER -> exchange.getMessage().getHeader(name);
            case VARIABLE -> ExchangeHelper.getVariable(exchange, name);
            default -> exchange.getProperty(name);
        };
    }

    private void setNamed(Exchange exchange, String name, @Nullable Object value) {
        switch (root) {
            case BODY, MESSAGE -> exchange.getMessage().setBody(value);
            case HEADER -> exchange.getMessage().setHeader(name, value);
            case VARIABLE -> ExchangeHelper.setVariable(exchange, name, value);
            default -> exchange.setProperty(name, value);
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
