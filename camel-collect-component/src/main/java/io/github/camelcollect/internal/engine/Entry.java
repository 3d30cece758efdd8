package io.github.camelcollect.internal.engine;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One message in a set, or the note that a wire or part sent none. For most messages this is all that is held, besides the values
 * themselves and one array of headers.
 *
 * <p>A message may hold its source back and keep files alive. However it leaves, whoever has it last calls {@link #release}:
 *
 * <pre>{@code
 * its set leaves            Delivery, through ClosedSet.release
 * it is discarded alone     Discards
 * its send is refused       the inlet
 * it is stored or folded    the store, or the rule
 * }</pre>
 */
public final class Entry implements Arrival {
    /** The value of an entry that adds no item. */
    public static final Object NOTHING = new Lack(null);

    /** The property that names the charset of a value whose bytes are not UTF-8. */
    public static final String CHARSET = "CamelCharsetName";

    public static final @Nullable Object[] NO_HEADERS = {};

    /** In place of the headers, for an entry of which no message is kept. */
    private static final @Nullable Object[] NO_MESSAGE = {};

    private final @Nullable String source;
    private final Status status;
    private final @Nullable Object value;
    private final Details details;
    private @Nullable Object body;
    private @Nullable Object[] headerPairs = NO_MESSAGE;
    private @Nullable Extras extras;
    private int bytes;
    private int index;
    private long timestamp;

    /**
     * What the options have read of a message, which only some entries have.
     *
     * @param errorInfo why a failed entry failed; its {@code error} is the text to show
     * @param label the entry's key in {@code combine=object}
     * @param sortKey the value of {@code sortBy}
     * @param matchOn the wire's own {@code matchOn}
     * @param parentPath the enclosing levels of a part from elsewhere, as in {@code 1.0}
     * @param waiter the sender that waits, as with {@code await=true}
     */
    public record Details(
            @Nullable Map<String, Object> errorInfo,
            @Nullable String label,
            @Nullable Object sortKey,
            @Nullable String matchOn,
            @Nullable String parentPath,
            @Nullable Waiter waiter) {
        public static final Details NONE = new Details(null, null, null, null, null, null);
    }

    /** Stands for no value. With a complaint, it is that of a message which has nothing at its {@code source}. */
    public record Lack(@Nullable String complaint) {}

    /** The rest of a message, which most have none of. Copies of an entry share it, so it is released only once. */
    private static final class Extras {
        Map<String, Object> variables = Map.of();
        Map<String, Object> properties = Map.of();

        @Nullable
        RefCount resources;

        @Nullable
        Acknowledgement acknowledgement;

        /** How many of the entry's bytes only the body takes. */
        long bodyBytes;
    }

    /** Makes an entry that has no message yet. */
    public Entry(@Nullable String source, Status status, @Nullable Object value, Details details) {
        this.source = source;
        this.status = status;
        this.value = value;
        this.details = details;
    }

    /** A wire or part that was skipped or is missing. */
    public static Entry absent(@Nullable String source, Status status) {
        return new Entry(source, status, NOTHING, Details.NONE);
    }

    /** A wire or part that has not come. It has an error if its message failed on the way, and was not delivered again. */
    public static Entry missing(@Nullable String source, @Nullable String error) {
        Details details = error == null
                ? Details.NONE
                : new Details(Map.of("error", error, "silent", true), null, null, null, null, null);
        return new Entry(source, Status.MISSING, NOTHING, details);
    }

    /**
     * Gives a new entry its message.
     *
     * @param pairs the names and values of the headers in turn, which is far cheaper to fill and to hold than a map
     * @param properties the user's own, and under names that start with {@code Camel} whatever else is kept of the message
     */
    public Entry keep(
            @Nullable Object content,
            @Nullable Object[] pairs,
            Map<String, Object> variables,
            Map<String, Object> properties) {
        body = content;
        headerPairs = pairs;
        if (!variables.isEmpty() || !properties.isEmpty()) {
            extras().variables = variables;
            extras().properties = properties;
        }
        return this;
    }

    /** Takes over one use of the files and large shared values that the message keeps alive. */
    public Entry keepAlive(RefCount resources) {
        extras().resources = resources;
        return this;
    }

    /** Takes over one use of the acknowledgement of the message's source. */
    public void holdBack(Acknowledgement retained) {
        extras().acknowledgement = retained;
    }

    /** Records where and when the entry joined its set. */
    public Entry place(int index, long timestamp) {
        this.index = index;
        this.timestamp = timestamp;
        return this;
    }

    /** The same message with other facts. Releasing either releases both. */
    public Entry as(Status newStatus, @Nullable Object newValue, Details newDetails) {
        Entry copy = new Entry(source, newStatus, newValue, newDetails);
        copy.body = body;
        copy.headerPairs = headerPairs;
        copy.extras = extras;
        copy.bytes = bytes;
        return copy.place(index, timestamp);
    }

    public Entry movedTo(int newIndex) {
        return newIndex == index ? this : as(status, value, details).place(newIndex, timestamp);
    }

    /** A copy for the next set, which its sender does not wait for. */
    public Entry carriedTo(int newIndex) {
        Details rest = details.waiter == null
                ? details
                : new Details(
                        details.errorInfo, details.label, details.sortKey, details.matchOn, details.parentPath, null);
        return as(status, value, rest).place(newIndex, timestamp);
    }

    /** The same entry for a second owner, who must release it too. */
    public Entry share() {
        return share(true);
    }

    public Entry share(boolean holdsSource) {
        Extras own = extras;
        if (own == null || (own.resources == null && own.acknowledgement == null)) {
            return this;
        }
        Entry copy = as(status, value, details);
        copy.extras = null;
        copy.keep(body, headerPairs, own.variables, own.properties);
        if (own.resources != null && own.resources.retain()) {
            copy.keepAlive(own.resources);
        }
        if (holdsSource && own.acknowledgement != null && own.acknowledgement.users.retain()) {
            copy.holdBack(own.acknowledgement);
        }
        return copy;
    }

    /** The collector is done with the message. A second call does nothing. */
    public void release() {
        RefCount held = resources();
        if (held != null) {
            extras().resources = null;
            held.release();
        }
        acknowledge();
    }

    /** Lets the source go, as the message is safe. */
    public void acknowledge() {
        Acknowledgement held = acknowledgement();
        if (held != null) {
            extras().acknowledgement = null;
            held.users.release();
        }
    }

    /** An estimate of the heap that this takes. */
    public long bytes() {
        return bytes;
    }

    public void weigh(long estimate) {
        bytes = (int) Math.min(estimate, Integer.MAX_VALUE);
    }

    /** Says how many of those bytes {@link #replaceBody} would free. */
    public void weighBody(long estimate) {
        extras().bodyBytes = estimate;
    }

    /** Lets go of a body that nothing will read, for something that takes no room. */
    public void replaceBody(@Nullable Object standIn) {
        body = standIn;
        if (extras != null) {
            weigh(bytes - extras.bodyBytes);
            extras.bodyBytes = 0;
        }
    }

    /** An entry is its own arrival where the rule needs to know nothing but its place. */
    @Override
    public Entry entry() {
        return this;
    }

    @Override
    public int position() {
        return index;
    }

    /** The wire's name, or null if the message came by no wire. */
    public @Nullable String source() {
        return source;
    }

    public Status status() {
        return status;
    }

    /** Whether a body and headers are kept, which they are not for a branch whose exchange was gone. */
    public boolean hasContent() {
        return headerPairs != NO_MESSAGE;
    }

    /** Whether this stands for a message, and is not just the note that none came. */
    public boolean hasMessage() {
        return status.arrived() || hasContent();
    }

    /** Whether a branch sent this, as opposed to tracking having inferred it. */
    public boolean isReported() {
        Map<String, Object> errorInfo = details.errorInfo();
        return hasMessage() && (errorInfo == null || !Objects.equals(errorInfo.get("silent"), true));
    }

    /** Whether a source, a file or a sender waits until the collector is done with this. */
    public boolean hasDependents() {
        return details.waiter() != null || resources() != null || acknowledgement() != null;
    }

    public boolean hasValue() {
        return !(value instanceof Lack);
    }

    /** Refuses a message that has nothing at its {@code source}. Only a marker that ends a set is spared this. */
    public void requireValue() {
        if (value instanceof Lack lack && lack.complaint() != null) {
            throw new CollectException(lack.complaint());
        }
    }

    /** What the message contributes; null also when it contributes nothing. */
    public @Nullable Object value() {
        return hasValue() ? value : null;
    }

    public Details details() {
        return details;
    }

    public @Nullable Object body() {
        return body;
    }

    public @Nullable Object[] headerPairs() {
        return headerPairs;
    }

    public Map<String, Object> variables() {
        return extras == null ? Map.of() : extras.variables;
    }

    public Map<String, Object> properties() {
        return extras == null ? Map.of() : extras.properties;
    }

    public @Nullable RefCount resources() {
        return extras == null ? null : extras.resources;
    }

    public @Nullable Acknowledgement acknowledgement() {
        return extras == null ? null : extras.acknowledgement;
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

    /** A new map of the headers. */
    public Map<String, Object> headers() {
        Map<String, Object> headers = new LinkedHashMap<>();
        forEachHeader(headers::put);
        return headers;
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

    public Charset charset() {
        Object name = properties().get(CHARSET);
        return name == null ? StandardCharsets.UTF_8 : Charset.forName(name.toString());
    }

    /** In a closed set, the wire's, part's or message's own position. In an open one, a wire has its id here. */
    public int index() {
        return index;
    }

    /** When it arrived, or with {@code eventTime} the time of its event, in microseconds since the epoch. */
    public long timestamp() {
        return timestamp;
    }

    public String isoTimestamp() {
        return Instant.ofEpochSecond(0, timestamp * 1000).toString();
    }

    /** The text of a failure. */
    public String error() {
        Map<String, Object> errorInfo = details.errorInfo();
        return errorInfo == null ? "" : String.valueOf(errorInfo.get("error"));
    }

    /** Names the entry in a message, as in {@code wire 'cover' (index 1)}. */
    public String describe() {
        return source == null ? "the message at index " + index : "wire '" + source + "' (index " + index + ")";
    }

    private Extras extras() {
        if (extras == null) {
            extras = new Extras();
        }
        return extras;
    }
}
