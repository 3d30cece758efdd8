package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.data.Xml;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.trait.message.MessageTrait;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

/**
 * A message while it is being sent to a collector. However many options look at it, its body is copied once and its
 * JSON is parsed once, and the sender finds it as it was.
 */
public final class MessageView implements Converter {
    /** The variable that has the size of the set while a completion predicate runs. */
    public static final String SET_SIZE = "CamelCollectSize";

    private static final Object NOT_YET = new Object();

    /** An entry with its array of headers and its place in a set. */
    private static final int ENTRY_BYTES = 88;

    private final Exchange exchange;
    private ReadOptions options;
    private @Nullable ValueCopier copier;

    /** The declared charset, once a value has turned out to need it. */
    private @Nullable Charset charset;

    private @Nullable Object body = NOT_YET;
    private @Nullable Object structuredBody = NOT_YET;
    private int bodyBytes;

    /** What an expression does with the body. One that steps into its fields can only mean the parsed form. */
    public enum BodyUse {
        NONE,
        ANY,
        FIELDS
    }

    public MessageView(Exchange exchange, ReadOptions options) {
        this.exchange = exchange;
        this.options = options;
    }

    /** A view that copies and reads nothing, and shows no body for a stream or a file, as a split is about to read it. */
    public static MessageView withoutStreams(Exchange exchange, ReadOptions options) {
        return leavingUnread(
                exchange, options, ValueKind.of(exchange.getMessage().getBody()).endsWithExchange());
    }

    /** A view of an exchange that failed. What reading would use up stays unread, as it belongs to the error handler. */
    public static MessageView ofFailed(Exchange exchange, ReadOptions options) {
        return leavingUnread(
                exchange, options, ValueKind.of(exchange.getMessage().getBody()).isUsedUpByReading());
    }

    private static MessageView leavingUnread(Exchange exchange, ReadOptions options, boolean hidesBody) {
        MessageView view = new MessageView(exchange, options.withoutCopies());
        view.body = hidesBody ? null : NOT_YET;
        return view;
    }

    ReadOptions options() {
        return options;
    }

    boolean parsesJson() {
        return options.parsesJson();
    }

    /** The message has failed, and its {@code errorInfo} shows the body. */
    void keepBody() {
        options = options.keepingBodies();
    }

    /** Tests the message with {@code variable.collect} showing a set, which the sender is not left with. */
    public boolean testWith(CollectedSet set, Lookup predicate) {
        Object own = exchange.getVariable(CollectedSet.VARIABLE);
        Map<String, Object> variables = exchange.getVariables();
        variables.put(CollectedSet.VARIABLE, set);
        variables.put(SET_SIZE, set.getSize());
        try {
            return predicate.holdsFor(this);
        } finally {
            variables.remove(SET_SIZE);
            variables.compute(CollectedSet.VARIABLE, (name, shown) -> own);
        }
    }

    public Exchange exchange() {
        return exchange;
    }

    /** Looks Camel's converters up only when a value needs them, which few do. */
    @Override
    public <T> @Nullable T convert(Class<T> type, Object value) {
        return CamelConverter.of(exchange.getContext()).convert(type, value);
    }

    /** The body as it is now, in a form that can be read any number of times and that outlives the exchange. */
    @Nullable
    public Object body() {
        if (body == NOT_YET) {
            Message message = exchange.getMessage();
            long before = copier == null ? 0 : copier.bytes();

            Object sent = asConsumed(message.getBody());
            body = ValueKind.of(sent) == ValueKind.IMMUTABLE ? sent : take(sent, message::setBody);
            long copied = copier == null ? 0 : copier.bytes() - before;
            // The large parts of a body that may be let go are not counted apart, as that would keep them alive.
            long bytes = copied > 0
                    ? copied
                    : options.bodies() == ReadOptions.Bodies.KEPT ? sizeOf(body, false) : HeapSize.of(body);
            bodyBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
        }
        return body;
    }

    @Nullable
    public Object structuredBody() {
        if (structuredBody == NOT_YET) {
            structuredBody = Values.structure(decoded(body(), Values::legacyJson));
        }
        return structuredBody;
    }

    /** The body as {@code parseJson=true} reads it. */
    @Nullable
    Object parsedBody() {
        return isParsedItem() || !Values.isText(body()) ? body() : parsed(structuredBody());
    }

    /** Text and bytes must be JSON, or blank for null. */
    @Nullable
    Object parsed(@Nullable Object value) {
        Object read = Values.isText(value) ? Values.structure(decoded(value, Values::legacyJson)) : value;
        return read != null && Values.isText(read) ? Json.parseScalar(read, "parseJson=true needs JSON") : read;
    }

    boolean cameAsText() {
        return isParsedItem() || Values.isText(body());
    }

    /** What {@code source=message} stands for, with this as the body. */
    Map<String, @Nullable Object> whole(@Nullable Object asBody) {
        Map<String, @Nullable Object> whole = new LinkedHashMap<>();
        whole.put("body", asBody);
        Message message = exchange.getMessage();
        Map<String, @Nullable Object> headers = new LinkedHashMap<>(message.getHeaders());
        headers.values().removeIf(value -> leavesOut(ValueKind.of(value)));
        headers.replaceAll((name, value) -> take(value, fresh -> message.setHeader(name, fresh)));
        whole.put("headers", headers);
        return whole;
    }

    /** Has a binary value decoded, in the charset that the message declares or else in UTF-8. */
    @Nullable
    Object decoded(@Nullable Object value, BiFunction<Object, Charset, @Nullable Object> decoder) {
        if (value == null || !Bytes.isBinary(value)) {
            return value;
        }
        Charset declared =
                Objects.requireNonNullElse(ExchangeHelper.getCharset(exchange, false), StandardCharsets.UTF_8);
        if (charset == null && Bytes.decodeLegacy(value, declared) instanceof String) {
            charset = declared;
        }
        return decoder.apply(value, declared);
    }

    /** Runs one of Camel's expressions, which may read a stream. Meanwhile the exchange may show its JSON as parsed. */
    public @Nullable Object evaluate(Function<Exchange, @Nullable Object> expression, BodyUse use) {
        boolean parses = Values.isText(body()) && (use == BodyUse.FIELDS || (use == BodyUse.ANY && parsesJson()));
        Message message = exchange.getMessage();
        Object sent = message.getBody();
        try {
            if (parses && !Values.isText(structuredBody())) {
                message.setBody(structuredBody());
            }
            if (sent instanceof Node node) {
                synchronized (Xml.lockOf(node)) {
                    return expression.apply(exchange);
                }
            }
            return expression.apply(exchange);
        } finally {
            if (parses) {
                message.setBody(sent);
            }
            if (message.getBody() instanceof StreamCache cache) {
                cache.reset();
            }
        }
    }

    /** A value of the message to keep. If that uses it up, {@code replace} gets what the sender goes on with. */
    @Nullable
    Object take(@Nullable Object value, Consumer<@Nullable Object> replace) {
        return options.copies() && ValueKind.of(value) != ValueKind.IMMUTABLE
                ? copier().take(value, replace)
                : readable(value, replace);
    }

    /** As {@link #take}, for a value that is only looked into, and so need not be copied. */
    @Nullable
    Object readable(@Nullable Object value, Consumer<@Nullable Object> replace) {
        return ValueKind.of(value).endsWithExchange() ? copier().take(value, replace) : value;
    }

    /** A part of the {@link #body} to keep. It is a copy already, unless the way to it led through a user's object. */
    @Nullable
    Object takeFromBody(@Nullable Object part) {
        return isWhollyCopied() ? part : take(part, fresh -> {});
    }

    /** The message by itself, as an entry that is in no position. */
    public Entry toEntry() {
        return keepIn(Entry.absent(null, Status.SKIPPED), Map.of());
    }

    /**
     * Gives a new entry what is kept of the message, and weighs it. What this view holds is freed once, by releasing either the view
     * or the last entry that was made of it.
     *
     * @param more properties to keep besides the message's own
     */
    Entry keepIn(Entry entry, Map<String, Object> more) {
        Object value = entry.value();
        boolean drops = options.bodies() == ReadOptions.Bodies.DROPPED;
        Object read = drops && body == NOT_YET ? null : decoded(body(), (bytes, declared) -> bytes);
        Object kept = drops && value != read ? null : read;
        long bytes = ENTRY_BYTES + keepContextIn(entry, kept);
        if (charset != null || !more.isEmpty()) {
            Map<String, Object> properties = new HashMap<>(entry.properties());
            properties.putAll(more);
            if (charset != null) {
                properties.put(Entry.CHARSET, charset.name());
            }
            entry.keep(kept, entry.headerPairs(), entry.variables(), properties);
        }
        if (read != null && !isWhollyCopied() && MessageContext.maySpool(exchange)) {
            keepSpooled(read);
        }
        long valueBytes = value == read ? bodyBytes : sizeOf(value, false);
        // A field of the body is in it, whereas one of parsed text is not.
        long onlyBody = value == read || kept == null
                ? 0
                : Math.max(0, structuredBody == read ? bodyBytes - valueBytes : bodyBytes);
        entry.weigh(bytes + valueBytes + onlyBody);
        if (onlyBody > 0) {
            entry.weighBody(onlyBody);
        }
        RefCount resources = copier == null ? null : copier.resources();
        return resources == null ? entry : entry.keepAlive(resources);
    }

    /** Frees what this view holds, for a message that is not kept after all. An entry that was made of it must be dropped. */
    public void release() {
        if (copier != null) {
            copier.release();
        }
    }

    /** Whether a header, variable or property of this kind is not kept. A set would keep a request alive long after its end. */
    boolean leavesOut(ValueKind kind) {
        return kind == ValueKind.LIVE && options.shared() != null;
    }

    /** Keeps the streams on disk that are inside a value which is not copied. */
    void keepSpooled(Object value) {
        StreamReader.forEachSpooled(value, spooled -> copier().streams().read(spooled));
    }

    /** @param inherited whether other messages may have the value itself, as the copies of an exchange have its headers */
    long sizeOf(@Nullable Object value, boolean inherited) {
        if (options.shared() == null) {
            return 0;
        }
        long plain = HeapSize.ofSmall(value, inherited);
        return plain >= 0 ? plain : HeapSize.of(value, copier(), inherited);
    }

    /** A copy shares its texts and numbers with the original, so where that is counted already, they are not counted again. */
    long sizeOfCopy(@Nullable Object copy, @Nullable Object original) {
        return copy != original && options.shared() != null && options.shared().counts(original)
                ? HeapSize.ofContainers(copy, copier())
                : sizeOf(copy, true);
    }

    private long keepContextIn(Entry entry, @Nullable Object kept) {
        ListItems.Inherited list = options.list();
        if (list == null) {
            return MessageContext.read(this, entry, kept);
        }
        Entry senders = list.message();
        entry.keep(kept, senders.headerPairs(), senders.variables(), senders.properties());
        RefCount resources = senders.resources();
        if (resources != null && resources.retain()) {
            copier().keepAlive(resources);
        }
        return list.bytes();
    }

    private boolean isParsedItem() {
        return options.list() != null && options.list().parsed();
    }

    /**
     * After a {@code preMove}, Camel's body is a plain file, and its own wrapper would read that whole into memory. An upload is the
     * path of a temporary file, which is also an attachment.
     */
    @Nullable
    Object asConsumed(@Nullable Object value) {
        Message message = exchange.getMessage();
        if (message.hasTrait(MessageTrait.ATTACHMENTS)
                && (value instanceof Path || value instanceof File)
                && value.toString().equals(message.getHeader(Exchange.FILE_PATH))) {
            return new StreamReader.ShortLivedFile(new File(value.toString()));
        }
        return value instanceof File file
                        && exchange.getProperty(ExchangePropertyKey.FILE_EXCHANGE_FILE)
                                instanceof WrappedFile<?> consumed
                        && value.equals(consumed.getBody())
                ? new StreamReader.ShortLivedFile(file)
                : value;
    }

    private boolean isWhollyCopied() {
        return options.copies() && (copier == null || !copier.sharesObjects());
    }

    ValueCopier copier() {
        if (copier == null) {
            copier = new ValueCopier(exchange, options);
        }
        return copier;
    }
}
