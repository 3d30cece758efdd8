package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.FieldPath;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.ExchangeHelper;
import org.jspecify.annotations.Nullable;

/** A place in a message: {@code body.a.b[0]}, {@code header.x}, {@code variable.x} or {@code exchangeProperty.x}. */
public final class MessagePath implements Lookup {
    private static final Pattern PATH = Pattern.compile(
            "(?:(body)(?:\\.(.+)|(\\[.+))?|(message)|(header|variable|exchangeProperty)\\.(([^.\\[]+)(?:\\.(.+)|(\\[.+))?))",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern OPERATOR = Pattern.compile("\\$\\{|\\s(==|!=|<|>|<=|>=|&&|\\|\\|)\\s");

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

    private MessagePath(String text, Matcher parts) {
        this.text = text;
        root = Root.valueOf(firstOf(parts, 1, 4, 5).toUpperCase(Locale.ROOT));
        wholeName = firstOf(parts, 6);
        firstName = firstOf(parts, 7);
        fields = FieldPath.parse(firstOf(parts, 2, 3, 8, 9));
    }

    public static boolean isPath(String text) {
        return PATH.matcher(text).matches() && !OPERATOR.matcher(text).find();
    }

    public static MessagePath parse(String text) {
        Matcher parts = PATH.matcher(text.strip());
        if (!parts.matches() || OPERATOR.matcher(text).find()) {
            throw new IllegalArgumentException(
                    "Use a path: body, body.a.b[0], header.x, variable.x or exchangeProperty.x.");
        }
        return new MessagePath(text.strip(), parts);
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

    boolean isInBody() {
        return root == Root.BODY;
    }

    boolean isWholeBody() {
        return root == Root.BODY && fields.isEmpty();
    }

    boolean isInsideBody() {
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

    /** The value as it is now, for a set to keep; or {@link FieldPath#ABSENT}. */
    @Nullable
    Object take(MessageView message) {
        return read(message, true);
    }

    private @Nullable Object read(MessageView message, boolean keeping) {
        if (root == Root.BODY) {
            Object value = fields.isEmpty() ? message.body() : fields.read(message.structuredBody());
            return keeping && !fields.isEmpty() ? message.takeFromBody(value) : value;
        }
        if (root == Root.MESSAGE) {
            return message.whole(message.body());
        }
        Exchange exchange = message.exchange();
        Object value = named(exchange, wholeName);
        if (value != null) {
            Consumer<@Nullable Object> replace = fresh -> setNamed(exchange, wholeName, fresh);
            return keeping ? message.take(value, replace) : message.readable(value, replace);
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

    void write(Exchange exchange, @Nullable Object value) {
        if (root == Root.BODY) {
            Message message = exchange.getMessage();
            message.setBody(fields.isEmpty() ? value : fields.with(message.getBody(), value));
        } else if (isNested(exchange)) {
            setNamed(exchange, firstName, fields.with(named(exchange, firstName), value));
        } else {
            setNamed(exchange, wholeName, value);
        }
    }

    void remove(Exchange exchange) {
        if (root == Root.BODY || root == Root.MESSAGE) {
            Message message = exchange.getMessage();
            message.setBody(fields.isEmpty() ? null : fields.without(message.getBody()));
        } else if (isNested(exchange)) {
            setNamed(exchange, firstName, fields.without(named(exchange, firstName)));
        } else if (root == Root.HEADER) {
            exchange.getMessage().removeHeader(wholeName);
        } else {
            setNamed(exchange, wholeName, null);
        }
    }

    private boolean isNested(Exchange exchange) {
        return !fields.isEmpty() && named(exchange, wholeName) == null && named(exchange, firstName) != null;
    }

    private @Nullable Object named(Exchange exchange, String name) {
        return switch (root) {
            case HEADER -> exchange.getMessage().getHeader(name);
            case VARIABLE -> ExchangeHelper.getVariable(exchange, name);
            default -> exchange.getProperty(name);
        };
    }

    private void setNamed(Exchange exchange, String name, @Nullable Object value) {
        switch (root) {
            case HEADER -> exchange.getMessage().setHeader(name, value);
            case VARIABLE -> ExchangeHelper.setVariable(exchange, name, value);
            default -> exchange.setProperty(name, value);
        }
    }

    private static String firstOf(Matcher parts, int... groups) {
        return IntStream.of(groups)
                .mapToObj(parts::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    @Override
    public String toString() {
        return text;
    }
}
