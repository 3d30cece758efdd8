package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.engine.Hold;
import io.github.camelcollect.internal.engine.Snapshot;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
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

    /** An entry and its snapshot, with their place in a set. */
    private static final int ENTRY_BYTES = 112;

    private final Exchange exchange;
    private @Nullable ValueCopier copier;
    private boolean copies = true;
    private boolean parsesJson;
    /** Whether the body is an item of a list that came as JSON text, and so is parsed already. */
    private boolean isParsedItem;

    /** Null where no budget counts the message, as in a strategy. */
    private @Nullable Weighing weighing;

    private @Nullable Acknowledgement source;
    private long bodyBytes;
    private boolean keepsBody = true;

    /** For an item of a list, the sender's, and what keeps the files and large values in them. */
    private @Nullable Surroundings surroundings;

    private @Nullable Hold list;

    /** The declared charset, once a value has turned out to need it. */
    private @Nullable Charset charset;

    private @Nullable Object body = NOT_YET;
    private @Nullable Object structuredBody = NOT_YET;

    /** What an expression does with the body. One that steps into its fields can only mean the parsed form. */
    public enum BodyUse {
        NONE,
        ANY,
        FIELDS
    }

    public MessageView(Exchange exchange) {
        this.exchange = exchange;
    }

    /** A view that copies and reads nothing, and shows no body for a stream or a file, as a split is about to read it. */
    public static MessageView withoutStreams(Exchange exchange) {
        return leavingUnread(
                exchange, ValueKind.of(exchange.getMessage().getBody()).endsWithExchange());
    }

    /** A view of an exchange that failed. What reading would use up stays unread, as it belongs to the error handler. */
    public static MessageView ofFailed(Exchange exchange) {
        return leavingUnread(
                exchange, ValueKind.of(exchange.getMessage().getBody()).isUsedUpByReading());
    }

    private static MessageView leavingUnread(Exchange exchange, boolean hidesBody) {
        MessageView view = new MessageView(exchange).copying(false);
        view.body = hidesBody ? null : NOT_YET;
        return view;
    }

    /** Applies the option {@code copy}, which must be done before anything is read. */
    public MessageView copying(boolean copy) {
        copies = copy;
        return this;
    }

    /** Applies the option {@code parseJson}. */
    public MessageView parsingJson(boolean parse) {
        parsesJson = parse;
        return this;
    }

    boolean parsesJson() {
        return parsesJson;
    }

    /** Has the size of what is kept estimated, which must be done before anything is read. */
    public MessageView weighedFor(SharedValues collector) {
        weighing = new Weighing(collector);
        return this;
    }

    MessageView unweighed() {
        weighing = null;
        return this;
    }

    /** Lets a large file stay unread if this acknowledgement keeps it in place. */
    public void leavingFilesOf(@Nullable Acknowledgement heldBack) {
        source = heldBack;
    }

    /** Keeps no body but one that is the message's value, as nothing else will read it. */
    public void keepingBody(boolean keep) {
        keepsBody = keep;
    }

    /** A view with the same options, of another message. */
    MessageView of(Exchange other) {
        MessageView view = new MessageView(other).copying(copies).parsingJson(parsesJson);
        view.weighing = weighing == null ? null : weighing.another();
        view.source = source;
        view.keepsBody = keepsBody;
        return view;
    }

    /** Has this view, whose exchange carries one item after another, keep what {@code holder} has read of the sender. */
    void sharing(Surroundings senders, @Nullable Hold holder, boolean parsed) {
        isParsedItem = parsed;
        surroundings = senders;
        list = holder;
    }

    Surroundings surroundings() {
        return surroundings == null ? Surroundings.of(exchange, copies, this::copier, weighing) : surroundings;
    }

    /** Tests the message with {@code variable.collect} showing a set, which the sender is not left with. */
    public boolean testWith(SetView set, Lookup predicate) {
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
    Object body() {
        if (body == NOT_YET) {
            Message message = exchange.getMessage();
            long before = copier == null ? 0 : copier.bytes();
            int held = weighing == null ? 0 : weighing.holdCount();
            Object sent = asConsumed(message.getBody());
            body = ValueKind.of(sent) == ValueKind.IMMUTABLE ? sent : take(sent, message::setBody);
            long copied = copier == null ? 0 : copier.bytes() - before;
            bodyBytes = copied > 0 ? copied : sizeOf(body);
            if (weighing != null) {
                weighing.endBody(held);
            }
        }
        return body;
    }

    @Nullable
    Object structuredBody() {
        if (structuredBody == NOT_YET) {
            structuredBody = Values.structure(decoded(body(), Values::legacyJson));
        }
        return structuredBody;
    }

    /** The body as {@code parseJson=true} reads it. */
    @Nullable
    Object parsedBody() {
        return isParsedItem || !Values.isText(body()) ? body() : parsed(structuredBody());
    }

    /** Text and bytes must be JSON, or blank for null. */
    @Nullable
    Object parsed(@Nullable Object value) {
        Object read = Values.isText(value) ? Values.structure(decoded(value, Values::legacyJson)) : value;
        return read != null && Values.isText(read) ? Json.parseScalar(read, "parseJson=true needs JSON") : read;
    }

    boolean cameAsText() {
        return isParsedItem || Values.isText(body());
    }

    /** What {@code source=message} stands for, with this as the body. */
    Map<String, @Nullable Object> whole(@Nullable Object asBody) {
        Map<String, @Nullable Object> whole = new LinkedHashMap<>();
        whole.put("body", asBody);
        Message message = exchange.getMessage();
        Map<String, @Nullable Object> headers = new LinkedHashMap<>(message.getHeaders());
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
        boolean parses = Values.isText(body()) && (use == BodyUse.FIELDS || (use == BodyUse.ANY && parsesJson));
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
        return copies && ValueKind.of(value) != ValueKind.IMMUTABLE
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

    /** What is kept of the message. From here on, releasing that frees whatever this view holds. */
    public Snapshot snapshot() {
        return snapshot(null, Map.of());
    }

    /** The same, counting the value that is kept with it, and with more for its properties. */
    Snapshot snapshot(@Nullable Object value, Map<String, Object> more) {
        Object kept = keepsBody || body != NOT_YET ? decoded(body(), (bytes, declared) -> bytes) : null;
        Surroundings around = surroundings();
        Map<String, Object> properties = around.properties();
        if (charset != null || !more.isEmpty()) {
            properties = new HashMap<>(properties);
            properties.putAll(more);
            if (charset != null) {
                properties.put(Snapshot.CHARSET, charset.name());
            }
        }
        if (kept != null && !isWhollyCopied() && Surroundings.maySpool(exchange)) {
            StreamReader.forEachSpooled(kept, spooled -> copier().streams().read(spooled));
        }
        long valueBytes = value == kept ? bodyBytes : sizeOf(value);
        // A field of the body is in it, whereas one of parsed text is not.
        long onlyBody = value == kept || structuredBody == kept ? Math.max(0, bodyBytes - valueBytes) : bodyBytes;
        Snapshot snapshot = new Snapshot(
                kept,
                around.headerPairs(),
                around.variables(),
                properties,
                resources(list != null && list.retain() ? list : null));
        snapshot.weigh(onlyBody, ENTRY_BYTES + valueBytes + around.bytes());
        if (!keepsBody && value != kept) {
            snapshot.dropBody();
        }
        return snapshot;
    }

    /** Frees what this view holds, for a message that is not kept after all. */
    public void release() {
        Runnable held = resources(null);
        if (held != null) {
            held.run();
        }
    }

    /** Null if the message keeps nothing alive. */
    @Nullable
    MessageResources resources(@Nullable Hold ofList) {
        Runnable files = copier == null ? null : copier.cleanUp();
        boolean shares = weighing != null && weighing.holdCount() > 0;
        return files == null && !shares && ofList == null ? null : new MessageResources(files, weighing, ofList);
    }

    /** After a {@code preMove}, Camel's body is a plain file. Its own wrapper would read that whole into memory. */
    @Nullable
    Object asConsumed(@Nullable Object value) {
        return value instanceof File file
                        && exchange.getProperty(ExchangePropertyKey.FILE_EXCHANGE_FILE)
                                instanceof WrappedFile<?> consumed
                        && value.equals(consumed.getBody())
                ? new ShortLivedFile(file)
                : value;
    }

    private long sizeOf(@Nullable Object value) {
        return weighing == null ? 0 : weighing.own(value);
    }

    private boolean isWhollyCopied() {
        return copies && (copier == null || !copier.sharesObjects());
    }

    private ValueCopier copier() {
        if (copier == null) {
            copier = new ValueCopier(exchange, source, this::sizeOf);
        }
        return copier;
    }
}
