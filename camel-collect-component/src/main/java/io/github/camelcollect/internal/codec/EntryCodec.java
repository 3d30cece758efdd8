package io.github.camelcollect.internal.codec;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.camel.support.PatternHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An entry, with the message behind it, to the content of a row and back. */
public final class EntryCodec {
    private static final Logger LOG = LoggerFactory.getLogger(EntryCodec.class);
    private static final int MAX_WARNINGS = 100;
    private static final String ERROR_INFO = "errorInfo field";

    /** Where Camel's components put their channels, sessions and requests, which mean nothing once the exchange has ended. */
    private static final Pattern CAMELS_OWN =
            Pattern.compile("(?i)(Camel(?!Collect)|org\\.apache\\.camel\\.|kafka\\.).*|JMSDestination");

    private final String collector;
    private final ValueCodec values;
    private final Supplier<List<String>> keepHeaders;
    private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

    /** Camel's own headers whose class cannot be stored. Each Kafka record has one, and to fail on it costs more than the rest. */
    private final Map<String, Class<?>> leftOut = new ConcurrentHashMap<>();

    public EntryCodec(String collector, StoredTypes storedTypes) {
        this(collector, storedTypes, List::of);
    }

    /** Headers that match a pattern of {@code keepHeaders} are stored even if they are credentials. */
    public EntryCodec(String collector, StoredTypes storedTypes, Supplier<List<String>> keepHeaders) {
        this.collector = collector;
        this.keepHeaders = keepHeaders;
        values = new ValueCodec(storedTypes);
    }

    public byte[] encode(Entry entry) {
        Entry.Details details = entry.details();
        Output out =
                new Output().optionalText(entry.source()).text(entry.status().name());
        out.optionalText(details.label()).optionalText(details.matchOn()).optionalText(details.parentPath());

        // A failure has no sender left to refuse, so it is stored with whatever can be.
        boolean required = entry.status() == Status.OK;
        write(out, "the body", entry.body(), required);
        boolean ownValue = entry.hasValue() && entry.value() != entry.body();
        out.flag(entry.hasValue()).flag(ownValue);
        if (ownValue) {
            write(out, "the value at source", withStorableHeaders(entry.value(), entry), required);
        }
        write(out, "the value of sortBy", details.sortKey(), required);
        writeNamed(out, "header", entry::forEachHeader, false);
        writeNamed(out, "variable", entry.variables()::forEach, required);
        writeNamed(out, "exchange property", entry.properties()::forEach, false);
        Map<String, Object> errorInfo = details.errorInfo();
        out.flag(errorInfo != null);
        if (errorInfo != null) {
            writeNamed(out, ERROR_INFO, errorInfo::forEach, false);
        }
        return out.toBytes();
    }

    /** The value alone, by which two messages are compared. */
    public byte[] encodeValue(Entry entry) {
        Output out = new Output();
        write(out, "the value at source", withStorableHeaders(entry.value(), entry), false);
        return out.toBytes();
    }

    public Entry decode(byte[] content) {
        return decode(new Input(content));
    }

    /** Gives an entry without a message if this node cannot restore it. */
    public Entry decodeOrOutline(byte[] content) {
        try {
            return decode(content);
        } catch (RuntimeException notHere) {
            return outline(content, Entry.NOTHING);
        }
    }

    public Entry decode(Input in) {
        String source = in.optionalText();
        Status status = Status.valueOf(in.text());
        String label = in.optionalText();
        String matchOn = in.optionalText();
        String parentPath = in.optionalText();
        Object body = values.read(in);
        Object value = in.flag() ? body : Entry.NOTHING;
        if (in.flag()) {
            value = values.read(in);
        }
        Object sortKey = values.read(in);
        @Nullable Object[] headers = Entry.pairsOf(readNamed(in));
        Map<String, Object> variables = readNamed(in);
        Map<String, Object> properties = readNamed(in);
        Map<String, Object> errorInfo = in.flag() ? readNamed(in) : null;
        Entry entry = new Entry(
                source, status, value, new Entry.Details(errorInfo, label, sortKey, matchOn, parentPath, null));
        // A wire that was skipped has no message, and so gives way to one that comes.
        return status == Status.SKIPPED && source != null && body == null && headers.length == 0
                ? entry
                : entry.keep(body, headers, variables, properties);
    }

    /** An entry with its source and status alone, which the {@link #headOf head} of its content is enough for. */
    public static Entry outline(byte[] content, Object value) {
        Input in = new Input(content);
        String source = in.optionalText();
        // A large set has a great many outlines, and few sources.
        return new Entry(source == null ? null : source.intern(), Status.valueOf(in.text()), value, Entry.Details.NONE)
                .keep(null, Entry.NO_HEADERS, Map.of(), Map.of());
    }

    public static byte[] headOf(byte[] content) {
        Input in = new Input(content);
        return new Output().optionalText(in.optionalText()).text(in.text()).toBytes();
    }

    /** With {@code source=message} the value holds the headers too, and the same ones must stay out of it. */
    private @Nullable Object withStorableHeaders(@Nullable Object value, Entry message) {
        if (!(value instanceof Map<?, ?> whole
                && whole.get("headers") instanceof Map<?, ?> headers
                && whole.containsKey("body")
                && message.headers().keySet().containsAll(headers.keySet()))) {
            return value;
        }
        Output storable = new Output();
        writeNamed(
                storable,
                "header",
                each -> headers.forEach((name, header) -> each.accept(String.valueOf(name), header)),
                false);
        Map<Object, @Nullable Object> copy = new LinkedHashMap<>(whole);
        copy.put("headers", readNamed(new Input(storable.toBytes())));
        return copy;
    }

    private void writeNamed(
            Output out, String kind, Consumer<BiConsumer<String, @Nullable Object>> pairs, boolean required) {
        Predicate<String> withheldFields = field -> Credentials.isNamed(field) && withholds(kind + " field", field);
        pairs.accept((name, value) -> {
            if ((Credentials.isNamed(name) || Credentials.isInQuery(name, value)) && withholds(kind, name)) {
                return;
            }
            if (!required && value != null && value.getClass().equals(leftOut.get(name))) {
                return;
            }
            int start = out.size();
            try {
                // The errorInfo has the body that failed, and bodies are stored whole.
                values.write(out.optionalText(name), value, kind.equals(ERROR_INFO) ? null : withheldFields);
            } catch (Credentials.InsideWhole e) {
                out.truncate(start);
                warnOnce(describe(kind, name), String.valueOf(e.getMessage()));
            } catch (CollectException e) {
                out.truncate(start);
                if (required || !CAMELS_OWN.matcher(name).matches()) {
                    // An earlier collector set this variable, not the sender.
                    refuseOrWarn(describe(kind, name), e, required && !(value instanceof CollectedSet));
                } else if (value != null && leftOut.size() < MAX_WARNINGS && values.refusesClassOf(value)) {
                    leftOut.put(name, value.getClass());
                }
            }
        });
        out.optionalText(null);
    }

    private boolean withholds(String kind, String credential) {
        if (keepHeaders.get().stream().anyMatch(pattern -> PatternHelper.matchPattern(credential, pattern))) {
            return false;
        }
        warnOnce(describe(kind, credential), "it is a credential. To store it all the same, name it in keepHeaders");
        return true;
    }

    private Map<String, Object> readNamed(Input in) {
        Map<String, Object> named = new LinkedHashMap<>();
        for (String name = in.optionalText(); name != null; name = in.optionalText()) {
            named.put(name, values.read(in));
        }
        return named;
    }

    private void write(Output out, String what, @Nullable Object value, boolean required) {
        int start = out.size();
        try {
            values.write(out, value);
        } catch (CollectException e) {
            refuseOrWarn(what, e, required);
            out.truncate(start);
            values.write(out, null);
        }
    }

    private void refuseOrWarn(String what, CollectException cause, boolean required) {
        if (required) {
            throw new CollectException(what + " cannot be stored: " + cause.getMessage() + ".", cause.getCause());
        }
        warnOnce(what, String.valueOf(cause.getMessage()));
    }

    private void warnOnce(String what, String why) {
        if (warnedOf.size() < MAX_WARNINGS && warnedOf.add(what)) {
            LOG.warn("collect:{}: {} is left out of stored messages: {}.", collector, what, why);
        }
    }

    private static String describe(String kind, String name) {
        return "the " + kind + " '" + LogText.printable(name) + "'";
    }
}
