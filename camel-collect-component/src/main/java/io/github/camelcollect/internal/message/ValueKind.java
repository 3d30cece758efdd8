package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.Classes;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@link ValueCopier} has to do about a value. A class is of the first kind that names one of its supertypes. That is worked
 * out once for each class, as failed tests for an interface are slow.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
public enum ValueKind {
    /** A stream cache or a consumed file, which can be read again until the exchange ends. */
    CACHE("org.apache.camel.StreamCache", "org.apache.camel.WrappedFile"),
    /** A stream or a reader that can be read once. */
    STREAM("java.io.InputStream", "java.io.Reader"),
    /** A request or a connection of a server, which is of no use once its exchange is done. */
    LIVE(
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
            "java.net.Socket"),
    ITERATOR("java.util.Iterator", "java.util.stream.BaseStream"),
    XML("org.w3c.dom.Node", "org.w3c.dom.NodeList"),
    /** Netty's, which goes back to its pool when the exchange ends. */
    POOLED_BUFFER("io.netty.buffer.ByteBuf"),
    JSON_NODE(
            "com.fasterxml.jackson.databind.JsonNode",
            "tools.jackson.databind.JsonNode",
            "com.google.gson.JsonElement"),
    /** A user's own map may hold more than its entries, so this kind and those after it are only for {@link #LIBRARIES}. */
    MAP("java.util.Map"),
    COLLECTION("java.util.Collection"),
    ENTRY("java.util.Map$Entry"),
    OPTIONAL("java.util.Optional"),
    BUFFER("java.nio.ByteBuffer", "java.io.ByteArrayOutputStream"),
    /** A builder, or other text that is no string. */
    TEXT("java.lang.CharSequence"),
    MUTABLE_SCALAR(
            "java.util.Date",
            "java.util.Calendar",
            "java.util.concurrent.atomic.AtomicInteger",
            "java.util.concurrent.atomic.AtomicLong"),
    AVRO("org.apache.avro.generic.GenericContainer"),
    ARRAY,
    IMMUTABLE,
    /** A class of the user's own, or of a library that is not known here. */
    SHARED;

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

    private static final ClassValue<ValueKind> KINDS = Classes.cache(ValueKind::classify);

    private final List<String> supertypes;

    ValueKind(String... supertypes) {
        this.supertypes = List.of(supertypes);
    }

    public static ValueKind of(@Nullable Object value) {
        return value == null
                        || value instanceof String
                        || value instanceof Integer
                        || value instanceof Long
                        || value instanceof Double
                ? IMMUTABLE
                : value.getClass() == LinkedHashMap.class || value.getClass() == HashMap.class
                        ? MAP
                        : KINDS.get(value.getClass());
    }

    /** Whether such a value is gone once its exchange has ended, whatever the sender promises. */
    boolean endsWithExchange() {
        return this == CACHE || this == POOLED_BUFFER || isUsedUpByReading();
    }

    /** Whether a value that outlives its exchange could be changed by its sender, and can be copied. */
    public boolean isCopied() {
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

    public boolean isUsedUpByReading() {
        return this == STREAM || this == ITERATOR;
    }

    private static ValueKind classify(Class<?> type) {
        // An anonymous class, as in new HashMap<>() {{ put(...); }}, belongs where its superclass does.
        Class<?> named = type.isAnonymousClass() ? type.getSuperclass() : type;
        boolean ofLibrary = named != Object.class && LIBRARIES.stream().anyMatch(named.getName()::startsWith);
        boolean isContainer = Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type);
        for (ValueKind kind : ofLibrary ? EnumSet.allOf(ValueKind.class) : EnumSet.range(CACHE, JSON_NODE)) {
            if (Classes.isAny(type, kind.supertypes) && !(kind == ITERATOR && isContainer)) {
                return kind;
            }
        }
        return type.isArray() ? ARRAY : ofLibrary && type.getName().startsWith("java.") ? IMMUTABLE : SHARED;
    }
}
