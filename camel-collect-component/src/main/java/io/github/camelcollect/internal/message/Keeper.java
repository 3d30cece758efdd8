package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Entry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.NoTypeConversionAvailableException;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.apache.camel.converter.stream.CachedOutputStream;
import org.apache.camel.converter.stream.InputStreamCache;
import org.apache.camel.converter.stream.ReaderCache;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.UnitOfWorkHelper;
import org.jspecify.annotations.Nullable;

/**
 * Makes streams and files outlive their exchange. What fits in memory, by the rules of Camel's stream caching, becomes
 * bytes or text. What does not stays in a spool file, which is kept until the clean-up runs.
 */
final class Keeper {
    private final Exchange sender;
    /** Camel deletes a spool file when the last exchange that uses it is done. This one is done when we say so. */
    private final Exchange owner;

    private boolean holdsSpool;

    Keeper(Exchange sender) {
        this.sender = sender;
        this.owner = new DefaultExchange(sender.getContext());
    }

    static boolean isFleeting(@Nullable Object value) {
        // Failed tests for an interface are slow, and nearly every body is one of these.
        if (value == null || value instanceof String || value instanceof Number || value instanceof AbstractMap) {
            return false;
        }
        return value instanceof InputStream
                || value instanceof Reader
                || value instanceof StreamCache
                || value instanceof WrappedFile;
    }

    static boolean isUsedUpByReading(@Nullable Object value) {
        return (value instanceof InputStream || value instanceof Reader) && !(value instanceof StreamCache);
    }

    /** A stream for the sender to go on with, in place of the one that was used up to make {@code kept}. */
    static @Nullable Object replacement(@Nullable Object original, @Nullable Object kept, Exchange sender) {
        try {
            if (kept instanceof StreamCache spooled) {
                return spooled.copy(sender);
            }
            return kept instanceof byte[] bytes ? new InputStreamCache(bytes) : new ReaderCache(String.valueOf(kept));
        } catch (IOException e) {
            throw unreadable(original, e);
        }
    }

    @Nullable
    Object keep(@Nullable Object value) {
        try {
            if (value instanceof Reader reader) {
                return textOf(reader);
            }
            return value instanceof StreamCache cache ? keepCache(cache) : keepCache(cached(value));
        } catch (IOException | NoTypeConversionAvailableException e) {
            throw unreadable(value, e);
        }
    }

    /** Finds the spooled streams inside a value, such as the list that an earlier collector made. */
    static void forEachSpooled(Object value, Consumer<StreamCache> action) {
        forEachSpooled(value, action, Collections.newSetFromMap(new IdentityHashMap<>()), 0);
    }

    private static void forEachSpooled(
            @Nullable Object value, Consumer<StreamCache> action, Set<Object> seen, int depth) {
        if (value instanceof StreamCache cache && !cache.inMemory()) {
            action.accept(cache);
            return;
        }
        Collection<?> inside = contentsOf(value);
        if (!inside.isEmpty() && depth < Values.MAX_DEPTH && seen.add(value)) {
            inside.forEach(item -> forEachSpooled(item, action, seen, depth + 1));
        }
    }

    private static Collection<?> contentsOf(@Nullable Object value) {
        if (value instanceof SetView set) {
            return set.contents().entries().stream().map(Entry::value).toList();
        }
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return value instanceof Map<?, ?> map ? map.values() : value instanceof Collection<?> all ? all : List.of();
    }

    @Nullable
    Runnable cleanUp() {
        return holdsSpool ? this::release : null;
    }

    private synchronized void release() {
        UnitOfWorkHelper.doneSynchronizations(
                owner, owner.getExchangeExtension().handoverCompletions());
    }

    private Object keepCache(StreamCache cache) throws IOException {
        if (!cache.inMemory()) {
            holdsSpool = true;
            return cache.copy(owner);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) Math.max(0, cache.length()));
        cache.reset();
        cache.writeTo(bytes);
        cache.reset();
        return bytes.toByteArray();
    }

    private StreamCache cached(@Nullable Object value) throws IOException, NoTypeConversionAvailableException {
        CachedOutputStream cache = new CachedOutputStream(owner);
        try (InputStream in =
                sender.getContext().getTypeConverter().mandatoryConvertTo(InputStream.class, sender, value)) {
            in.transferTo(cache);
            return cache.newStreamCache();
        } catch (IOException e) {
            release();
            throw e;
        }
    }

    private static String textOf(Reader reader) throws IOException {
        StringWriter text = new StringWriter();
        reader.transferTo(text);
        if (reader instanceof StreamCache cache) {
            cache.reset();
        } else {
            reader.close();
        }
        return text.toString();
    }

    private static CollectException unreadable(@Nullable Object value, Exception cause) {
        return new CollectException(
                "its " + (value instanceof WrappedFile ? "file" : "stream") + " cannot be read (" + cause.getMessage()
                        + "). If an earlier step used it up, turn on stream caching.",
                cause);
    }
}
