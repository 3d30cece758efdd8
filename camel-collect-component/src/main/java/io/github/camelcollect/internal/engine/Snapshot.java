package io.github.camelcollect.internal.engine;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a message once its exchange has moved on. The body is as the send took it; the values of the
 * headers, variables and properties are shared, as they are between Camel's copies of an exchange.
 */
public final class Snapshot extends Hold {

    public static final Snapshot EMPTY = new Snapshot(null, new Object[0], Map.of(), Map.of(), null);

    /** The property that names the charset of a value whose bytes are not UTF-8. */
    public static final String CHARSET = "CamelCharsetName";

    private @Nullable Object body;
    private final @Nullable Object[] headerPairs;
    private final Map<String, Object> variables;
    private final Map<String, Object> properties;

    /** How many of the {@link #bytes} only the body takes. */
    private int bodyBytes;

    private @Nullable Rest rest;

    public Snapshot(
            @Nullable Object body,
            @Nullable Object[] headerPairs,
            Map<String, Object> variables,
            Map<String, Object> properties,
            @Nullable Runnable cleanUp) {
        super(cleanUp);
        this.body = body;
        this.headerPairs = headerPairs;
        this.variables = variables;
        this.properties = properties;
    }

    public @Nullable Object body() {
        return body;
    }

    /** Names and values in turn, which is far cheaper to fill and to hold than a map. */
    public @Nullable Object[] headerPairs() {
        return headerPairs;
    }

    public Map<String, Object> variables() {
        return variables;
    }

    /** The user's own, and under names that start with {@code Camel} whatever else is kept of the message. */
    public Map<String, Object> properties() {
        return properties;
    }

    public void weigh(long ofBody, long ofTheRest) {
        bodyBytes = (int) Math.min(ofBody, Integer.MAX_VALUE);
        weigh(ofBody + ofTheRest);
    }

    /** A clean-up that can also free only what the body keeps alive. */
    public interface Resources extends Runnable {
        void releaseBody();
    }

    /** Takes what is still needed of the bodies that a set lets go. */
    public interface Rest {
        /** An empty one, for one set. */
        Rest fresh();

        void add(Snapshot message);
    }

    /** Null if nothing is needed of this body once a later one has come. */
    public @Nullable Rest rest() {
        return rest;
    }

    public void rest(@Nullable Rest taker) {
        rest = taker;
    }

    /** Lets go of the body, once the set's {@code rest} has seen it. */
    void leaveBodyTo(@Nullable Rest ofSet) {
        if (ofSet != null) {
            ofSet.add(this);
            rest = ofSet;
        }
        dropBody();
    }

    /** Lets go of a body that nothing will read. */
    public void dropBody() {
        if (cleanUp() instanceof Resources resources) {
            resources.releaseBody();
        }
        body = null;
        weigh(0, bytes() - bodyBytes);
    }

    public static @Nullable Object[] pairsOf(Map<String, Object> headers) {
        @Nullable Object[] pairs = new Object[headers.size() * 2];
        int next = 0;
        for (Map.Entry<String, Object> header : headers.entrySet()) {
            pairs[next++] = header.getKey();
            pairs[next++] = header.getValue();
        }
        return pairs;
    }

    /** Looks a header up as Camel does, ignoring case. */
    public @Nullable Object header(String name) {
        for (int i = 0; i < headerPairs.length; i += 2) {
            if (name.equalsIgnoreCase((String) headerPairs[i])) {
                return headerPairs[i + 1];
            }
        }
        return null;
    }

    public void forEachHeader(BiConsumer<String, @Nullable Object> action) {
        for (int i = 0; i < headerPairs.length; i += 2) {
            action.accept((String) headerPairs[i], headerPairs[i + 1]);
        }
    }

    public Charset charset() {
        Object name = properties.get(CHARSET);
        return name == null ? StandardCharsets.UTF_8 : Charset.forName(name.toString());
    }

    /** A new map of the headers. */
    public Map<String, Object> headers() {
        Map<String, Object> headers = new LinkedHashMap<>();
        forEachHeader(headers::put);
        return headers;
    }
}
