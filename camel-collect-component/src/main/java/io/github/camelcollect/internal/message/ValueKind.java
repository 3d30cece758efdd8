package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.AvroValues;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.BaseStream;
import java.util.stream.Stream;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** What {@link ValueCopier} has to do about a value. It is worked out once for each class, as failed tests for an interface are slow. */
enum ValueKind {
    IMMUTABLE,
    /** A class of the user's own, or of a library that is not known here. */
    SHARED,
    /** A request or a connection of a server, which is of no use once its exchange is done. */
    LIVE,
    MAP,
    COLLECTION,
    ENTRY,
    OPTIONAL,
    ARRAY,
    BUFFER,
    /** A builder, or other text that is no string. */
    TEXT,
    /** A date, a calendar or an atomic number. */
    MUTABLE_SCALAR,
    JSON_NODE,
    XML,
    AVRO,
    /** Netty's, which goes back to its pool when the exchange ends. */
    POOLED_BUFFER,
    /** A stream cache or a consumed file, which can be read again until the exchange ends. */
    CACHE,
    /** A stream or a reader that can be read once. */
    STREAM,
    /** An iterator, or a stream of {@code java.util.stream}. */
    ITERATOR;

    /** Whose maps, lists and text hold nothing but their content, so that a copy of that is a copy of the whole. */
    private static final List<String> LIBRARIES = List.of(
            "java.",
            "org.apache.camel.",
            "org.apache.avro.",
            "org.springframework.util.",
            "org.bson.",
            "com.google.gson.",
            "net.minidev.json.",
            "org.apache.groovy.",
            "org.codehaus.groovy.");

    private static final Set<String> LIVE_TYPES = Set.of(
            "jakarta.servlet.ServletRequest",
            "jakarta.servlet.ServletResponse",
            "jakarta.servlet.http.HttpSession",
            "io.netty.channel.Channel",
            "io.netty.channel.ChannelHandlerContext",
            "io.vertx.core.http.HttpServerRequest",
            "io.vertx.core.http.HttpServerResponse",
            "io.vertx.ext.web.RoutingContext",
            "io.undertow.server.HttpServerExchange",
            "org.apache.mina.core.session.IoSession",
            "java.nio.channels.Channel",
            "java.net.Socket");

    private static final ClassValue<ValueKind> KINDS = new ClassValue<>() {
        @Override
        protected ValueKind computeValue(Class<?> type) {
            return classify(type);
        }
    };

    static ValueKind of(@Nullable Object value) {
        return value == null
                        || value instanceof String
                        || value instanceof Integer
                        || value instanceof Long
                        || value instanceof Double
                ? IMMUTABLE
                : KINDS.get(value.getClass());
    }

    /** Whether such a value is gone once its exchange has ended, whatever the sender promises. */
    boolean endsWithExchange() {
        return this == CACHE || this == POOLED_BUFFER || isUsedUpByReading();
    }

    /** Whether a value that outlives its exchange could be changed by its sender, and can be copied. */
    boolean isCopied() {
        return this != IMMUTABLE && this != SHARED && this != LIVE && !endsWithExchange();
    }

    /** Whether a copy is made item by item. */
    boolean hasItems() {
        return this == MAP
                || this == COLLECTION
                || this == ARRAY
                || this == ENTRY
                || this == OPTIONAL
                || this == AVRO
                || this == ITERATOR;
    }

    boolean isUsedUpByReading() {
        return this == STREAM || this == ITERATOR;
    }

    private static ValueKind classify(Class<?> type) {
        if (isAny(type, StreamCache.class, WrappedFile.class)) {
            return CACHE;
        }
        if (isAny(type, InputStream.class, Reader.class)) {
            return STREAM;
        }
        if (isAnyOf(type, LIVE_TYPES)) {
            return LIVE;
        }
        if (isAny(type, Iterator.class, BaseStream.class) && !isAny(type, Collection.class, Map.class)) {
            return ITERATOR;
        }
        if (type.isArray()) {
            return ARRAY;
        }
        if (isAny(type, Node.class, NodeList.class)) {
            return XML;
        }
        if (isAnyOf(type, Set.of("io.netty.buffer.ByteBuf"))) {
            return POOLED_BUFFER;
        }
        if (isAnyOf(
                type,
                Set.of(
                        "com.fasterxml.jackson.databind.JsonNode",
                        "tools.jackson.databind.JsonNode",
                        "com.google.gson.JsonElement"))) {
            return JSON_NODE;
        }
        // As in new HashMap<>() {{ put(...); }}
        Class<?> named = type.isAnonymousClass() ? type.getSuperclass() : type;
        return named != Object.class && LIBRARIES.stream().anyMatch(named.getName()::startsWith)
                ? ofLibraryClass(type)
                : SHARED;
    }

    private static ValueKind ofLibraryClass(Class<?> type) {
        if (isAny(type, Map.class)) {
            return MAP;
        }
        if (isAny(type, Collection.class)) {
            return COLLECTION;
        }
        if (isAny(type, Map.Entry.class)) {
            return ENTRY;
        }
        if (isAny(type, ByteBuffer.class, ByteArrayOutputStream.class)) {
            return BUFFER;
        }
        if (isAny(type, CharSequence.class)) {
            return TEXT;
        }
        if (isAny(type, Date.class, Calendar.class, AtomicInteger.class, AtomicLong.class)) {
            return MUTABLE_SCALAR;
        }
        if (AvroValues.isAvro(type) && type.getName().startsWith("org.apache.avro.")) {
            return AVRO;
        }
        return type == Optional.class ? OPTIONAL : type.getName().startsWith("java.") ? IMMUTABLE : SHARED;
    }

    private static boolean isAny(Class<?> type, Class<?>... kinds) {
        return Stream.of(kinds).anyMatch(kind -> kind.isAssignableFrom(type));
    }

    /** Whether the type extends or implements one of these, which go by name as their library may not be there. */
    private static boolean isAnyOf(@Nullable Class<?> type, Set<String> names) {
        return type != null
                && (names.contains(type.getName())
                        || isAnyOf(type.getSuperclass(), names)
                        || Stream.of(type.getInterfaces()).anyMatch(each -> isAnyOf(each, names)));
    }
}
