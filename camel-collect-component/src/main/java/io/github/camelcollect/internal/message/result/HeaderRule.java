package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.Collect.Headers;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.rule.Retention;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.message.ValueKind;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code headers}: whose headers and exchange properties the outgoing message has.
 *
 * @param wire with {@code wire:NAME}, the name; the rule is then the last message of that wire
 */
public record HeaderRule(Headers kind, @Nullable String wire) {
    static final HeaderRule LAST = new HeaderRule(Headers.LAST, null);
    static final HeaderRule FIRST = new HeaderRule(Headers.FIRST, null);
    static final HeaderRule COMMON = new HeaderRule(Headers.COMMON, null);

    static final HeaderRule NONE = new HeaderRule(Headers.NONE, null);

    /** The one of these messages that the rule names, if it names one. */
    @Nullable
    Entry pick(List<Entry> messages) {
        if (messages.isEmpty() || !(kind == Headers.FIRST || kind == Headers.LAST)) {
            return null;
        }
        if (wire != null) {
            return messages.stream()
                    .filter(entry -> wire.equals(entry.source()))
                    .reduce((earlier, later) -> later)
                    .orElse(null);
        }
        return messages.get(kind == Headers.FIRST ? 0 : messages.size() - 1);
    }

    /** The messages of which the rule takes every header. */
    List<Entry> takesAllOf(List<Entry> messages) {
        Entry picked = pick(
                messages.stream().filter(entry -> entry.status() == Status.OK).toList());
        return kind == Headers.MERGED ? messages : picked == null ? List.of() : List.of(picked);
    }

    /** Whether the rule makes one of several messages, where the others pick one or none. */
    boolean blends() {
        return kind == Headers.COMMON || kind == Headers.MERGED;
    }

    /** For a rule that blends, the body that stands for two: the fields that they share, or those of both. */
    @Nullable
    Object blend(@Nullable Object earlier, Entry later, Converter converter) {
        Object body = CommonBody.of(later);
        if (Objects.deepEquals(earlier, body)) {
            return body;
        }
        if (kind == Headers.COMMON && earlier instanceof Map<?, ?> fields && fields.isEmpty()) {
            return earlier;
        }
        if (!(fieldsOf(earlier, later.charset()) instanceof Map<?, ?> one)
                || !(fieldsOf(body, later.charset()) instanceof Map<?, ?> other)) {
            return kind == Headers.MERGED ? body : null;
        }
        if (kind == Headers.COMMON) {
            return commonFields(one, other, converter, 0);
        }
        Map<Object, @Nullable Object> both = new LinkedHashMap<>(one);
        both.putAll(other);
        return both;
    }

    /** A body that nothing has read yet may only look like JSON, and then has no fields. */
    private static @Nullable Object fieldsOf(@Nullable Object body, Charset declared) {
        try {
            return Values.structure(Values.legacyJson(body, declared));
        } catch (CollectException notJson) {
            return null;
        }
    }

    private static Map<Object, @Nullable Object> commonFields(
            Map<?, ?> one, Map<?, ?> other, Converter converter, int depth) {
        Map<Object, @Nullable Object> common = new LinkedHashMap<>();
        one.forEach((name, value) -> {
            Object its = other.get(name);
            if (other.containsKey(name) && Objects.equals(value, its)) {
                common.put(name, value);
            } else if (Values.nested(value) instanceof Map<?, ?> inner
                    && Values.nested(its) instanceof Map<?, ?> itsInner) {
                Map<?, ?> shared = commonFields(inner, itsInner, converter, Values.deeper(depth));
                if (!shared.isEmpty()) {
                    common.put(name, shared);
                }
            } else if (haveSameText(value, its, converter)) {
                common.put(name, value);
            }
        });
        return common;
    }

    /** Adds to the exchange what the rule takes of these messages, which are in the set's order. */
    void apply(List<Entry> messages, Exchange exchange, Converter converter) {
        take(messages, exchange, Exchanges::setHeader, Exchange::setProperty, converter);
    }

    /**
     * One message for two, to which this rule does what it would do to both. That is the earlier itself if the later adds
     * nothing, and otherwise has the later's body.
     */
    Entry fold(Entry earlier, Entry later, Converter converter) {
        if (!blends()) {
            return Objects.requireNonNullElse(pick(List.of(earlier, later)), later);
        }
        if (Arrays.equals(earlier.headerPairs(), later.headerPairs())
                && earlier.properties().equals(later.properties())) {
            return later;
        }
        if (kind == Headers.COMMON && earlier.properties().isEmpty() && hasHeadersOf(earlier, later)) {
            return earlier;
        }
        Map<String, Object> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, Object> properties = new HashMap<>();
        take(
                List.of(earlier, later),
                properties,
                (unused, name, value) -> headers.put(name, value),
                Map::put,
                converter);
        return new Entry(later.source(), later.status(), later.value(), later.details())
                .keep(later.body(), Entry.pairsOf(headers), Map.of(), properties);
    }

    private static boolean hasHeadersOf(Entry earlier, Entry later) {
        @Nullable Object[] pairs = earlier.headerPairs();
        boolean same = true;
        for (int i = 0; same && i < pairs.length; i += 2) {
            same = Objects.equals(pairs[i + 1], headerOf(later, (String) Objects.requireNonNull(pairs[i]), i));
        }
        return same;
    }

    private interface Setter<T> {
        void set(T target, String name, @Nullable Object value);
    }

    private <T> void take(
            List<Entry> messages, T target, Setter<T> headers, Setter<T> properties, Converter converter) {
        Entry picked = pick(messages);
        if (picked != null) {
            add(picked, List.of(), target, headers, properties, converter);
        } else if (kind == Headers.MERGED) {
            messages.forEach(entry -> add(entry, List.of(), target, headers, properties, converter));
        } else if (kind == Headers.COMMON && !messages.isEmpty()) {
            add(messages.get(0), messages, target, headers, properties, converter);
        }
    }

    /** Adds those headers and properties of a message that all the others have too. */
    private static <T> void add(
            Entry message, List<Entry> others, T target, Setter<T> headers, Setter<T> properties, Converter converter) {
        @Nullable Object[] pairs = message.headerPairs();
        for (int i = 0; i < pairs.length; i += 2) {
            String name = (String) Objects.requireNonNull(pairs[i]);
            boolean common = true;
            for (int n = 1; common && n < others.size(); n++) {
                common = isSame(pairs[i + 1], headerOf(others.get(n), name, i), converter);
            }
            if (common) {
                headers.set(target, name, pairs[i + 1]);
            }
        }
        if (!message.properties().isEmpty()) {
            Exchanges.forEachProperty(message, (name, value) -> {
                if (others.stream()
                        .allMatch(other -> isSame(value, other.properties().get(name), converter))) {
                    properties.set(target, name, value);
                }
            });
        }
    }

    /** The messages of a set mostly have the same headers in the same order, which saves a search. */
    private static @Nullable Object headerOf(Entry message, String name, int likelyPlace) {
        @Nullable Object[] pairs = message.headerPairs();
        return likelyPlace < pairs.length && name.equals(pairs[likelyPlace])
                ? pairs[likelyPlace + 1]
                : message.header(name);
    }

    private static boolean isSame(@Nullable Object one, @Nullable Object other, Converter converter) {
        return Objects.equals(one, other) || haveSameText(one, other, converter);
    }

    private static boolean haveSameText(@Nullable Object one, @Nullable Object other, Converter converter) {
        // A bean's getters may hide what tells two apart, such as a password, and to read a stream would use it up.
        if (one == null || other == null || !isData(one) || !isData(other)) {
            return false;
        }
        try {
            return Objects.equals(Values.text(one, converter), Values.text(other, converter));
        } catch (CollectException noText) {
            return false;
        }
    }

    private static boolean isData(Object value) {
        ValueKind kind = ValueKind.of(value);
        return kind == ValueKind.IMMUTABLE || kind.isCopied() || value instanceof Enum;
    }

    /** What the bodies that a set has let go have in common. It stands in for each of them. */
    static final class CommonBody implements Retention.EarlierBodies {
        private final Converter converter;
        private boolean started;
        private @Nullable Object body;

        CommonBody(Converter converter) {
            this.converter = converter;
        }

        /** The message's body, or what is left in its place. */
        static @Nullable Object of(Entry message) {
            return message.body() instanceof CommonBody common ? common.body : message.body();
        }

        @Override
        public Object take(Entry message) {
            body = started ? COMMON.blend(body, message, converter) : message.body();
            started = true;
            return this;
        }
    }
}
