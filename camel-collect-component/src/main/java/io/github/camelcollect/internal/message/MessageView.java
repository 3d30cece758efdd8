package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectedSet;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Snapshot;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.support.ExchangeHelper;
import org.jspecify.annotations.Nullable;

/**
 * A message while it is being sent to a collector. However many options look at it, its streams are read once and its
 * JSON is parsed once, and the sender finds it as it was.
 */
public final class MessageView {
    private static final Object NOT_YET = new Object();

    private final Exchange exchange;
    private @Nullable Keeper keeper;
    private @Nullable Object body = NOT_YET;
    private @Nullable Object structuredBody = NOT_YET;

    public MessageView(Exchange exchange) {
        this.exchange = exchange;
    }

    /** A view that leaves a stream or a file unread, and shows no body for it, as a split is about to read it. */
    public static MessageView withoutStreams(Exchange exchange) {
        MessageView view = new MessageView(exchange);
        if (Keeper.isFleeting(exchange.getMessage().getBody())) {
            view.body = null;
        }
        return view;
    }

    /** A view of an exchange that failed. A raw stream stays unread, as it still belongs to that exchange's error handler. */
    public static MessageView ofFailed(Exchange exchange) {
        return Keeper.isUsedUpByReading(exchange.getMessage().getBody())
                ? withoutStreams(exchange)
                : new MessageView(exchange);
    }

    /** Tests the message with {@code variable.collect} showing a set, which the sender is not left with. */
    public boolean testWith(SetView set, Lookup predicate) {
        Object own = exchange.getVariable(CollectedSet.VARIABLE);
        exchange.getVariables().put(CollectedSet.VARIABLE, set);
        try {
            return Lookup.isTrue(predicate.in(this));
        } finally {
            exchange.setVariable(CollectedSet.VARIABLE, own);
        }
    }

    public Exchange exchange() {
        return exchange;
    }

    /** The body, in a form that can be read any number of times and that outlives the exchange. */
    @Nullable
    Object body() {
        if (body == NOT_YET) {
            Message message = exchange.getMessage();
            Object original = message.getBody();
            body = keep(original);
            if (Keeper.isUsedUpByReading(original)) {
                message.setBody(Keeper.replacement(original, body, exchange));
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

    /** What {@code source=message} stands for, with this as the body. */
    Map<String, @Nullable Object> whole(@Nullable Object asBody) {
        Map<String, @Nullable Object> whole = new LinkedHashMap<>();
        whole.put("body", asBody);
        whole.put("headers", new LinkedHashMap<>(exchange.getMessage().getHeaders()));
        return whole;
    }

    /** Decodes a binary value if the message declares a charset other than UTF-8. */
    @Nullable
    Object decoded(@Nullable Object value, BiFunction<Object, Charset, @Nullable Object> decoder) {
        if (value == null || !Bytes.isBinary(value)) {
            return value;
        }
        Charset declared = ExchangeHelper.getCharset(exchange, false);
        return declared == null || declared.equals(StandardCharsets.UTF_8) ? value : decoder.apply(value, declared);
    }

    /** Runs one of Camel's expressions, which may read a stream. */
    public @Nullable Object evaluate(Function<Exchange, @Nullable Object> expression) {
        body();
        try {
            return expression.apply(exchange);
        } finally {
            if (exchange.getMessage().getBody() instanceof StreamCache cache) {
                cache.reset();
            }
        }
    }

    @Nullable
    Object keep(@Nullable Object value) {
        if (!Keeper.isFleeting(value)) {
            return value;
        }
        if (keeper == null) {
            keeper = new Keeper(exchange);
        }
        return keeper.keep(value);
    }

    /** What is kept of the message. From here on, releasing that frees whatever this view holds. */
    public Snapshot snapshot() {
        Object kept = body();
        Message message = exchange.getMessage();
        @Nullable
        Object[] headers = message.hasHeaders() ? Snapshot.pairsOf(message.getHeaders()) : Snapshot.EMPTY.headerPairs();
        Map<String, Object> variables = exchange.hasVariables() ? variables() : Map.of();
        Map<String, Object> properties = exchange.hasProperties() ? usersProperties() : Map.of();
        Object charset = exchange.getProperty(ExchangePropertyKey.CHARSET_NAME);
        if (charset != null && decoded(kept, Bytes::decodeLegacy) instanceof String && Bytes.isBinary(kept)) {
            // Without it, nothing further on could read these bytes as text.
            properties = new HashMap<>(properties);
            properties.put(Exchange.CHARSET_NAME, charset);
        }
        if (exchange.getContext().getStreamCachingStrategy().isSpoolEnabled()) {
            @Nullable Object[] all = {kept instanceof StreamCache ? null : kept, headers, variables, properties};
            Keeper.forEachSpooled(all, this::keep);
        }
        return new Snapshot(kept, headers, variables, properties, keeper == null ? null : keeper.cleanUp());
    }

    /** Frees what this view holds, for a message that is not kept after all. */
    public void release() {
        Runnable cleanUp = keeper == null ? null : keeper.cleanUp();
        if (cleanUp != null) {
            cleanUp.run();
        }
    }

    private Map<String, Object> variables() {
        Map<String, Object> variables = new HashMap<>(exchange.getVariables());
        variables.remove(ErrorInfo.VARIABLE);
        variables.replaceAll((name, value) -> Keeper.isUsedUpByReading(value) ? value : keep(value));
        return variables;
    }

    /** Camel's own properties say where the sender is in its route, which means nothing on a fresh exchange. */
    private Map<String, Object> usersProperties() {
        Map<String, Object> kept = null;
        for (Map.Entry<String, Object> property : exchange.getProperties().entrySet()) {
            if (!property.getKey().startsWith("Camel")) {
                kept = kept == null ? new HashMap<>(4) : kept;
                kept.put(property.getKey(), property.getValue());
            }
        }
        return kept == null ? Map.of() : kept;
    }
}
