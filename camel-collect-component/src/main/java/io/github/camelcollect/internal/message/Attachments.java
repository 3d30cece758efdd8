package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Bytes;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import jakarta.activation.DataHandler;
import jakarta.activation.DataSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.attachment.Attachment;
import org.apache.camel.attachment.AttachmentMessage;
import org.apache.camel.attachment.DefaultAttachment;
import org.apache.camel.attachment.DefaultAttachmentMessage;
import org.jspecify.annotations.Nullable;

/**
 * Reads a message's attachments into plain values, which any store can hold, and puts them on a message again. This
 * class is loaded only for a message that has some, as camel-attachments is optional.
 *
 * <p>Each is stored as a map with the fields below, so their names are part of the stored format.
 */
public final class Attachments {
    /** The property of a {@link Entry} that holds the list of them. */
    public static final String PROPERTY = "CamelCollectAttachments";

    private static final String ID = "id";
    private static final String NAME = "name";
    private static final String TYPE = "contentType";
    private static final String HEADERS = "headers";
    private static final String CONTENT = "content";

    /** In place of {@link #CONTENT}, for an attachment that was made of an object and not of a source of bytes. */
    private static final String OBJECT = "object";

    /** Every part of a split inherits its attachments. They share one reading, or each would hold the bytes again. */
    private static final Map<DataHandler, Reading> INHERITED = Collections.synchronizedMap(new WeakHashMap<>());

    private record Reading(Object parentExchange, Object content) {}

    private Attachments() {}

    static List<Map<String, @Nullable Object>> read(Exchange exchange, ValueCopier copier) {
        List<Map<String, @Nullable Object>> all = new ArrayList<>();
        new DefaultAttachmentMessage(exchange.getMessage())
                .getAttachmentObjects()
                .forEach((id, attachment) -> {
                    DataHandler data = attachment.getDataHandler();
                    Map<String, List<String>> headers = new LinkedHashMap<>();
                    attachment
                            .getHeaderNames()
                            .forEach(name -> headers.put(name, new ArrayList<>(attachment.getHeaderAsList(name))));
                    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                    fields.put(ID, id);
                    fields.put(NAME, data.getName());
                    fields.put(TYPE, data.getContentType());
                    fields.put(HEADERS, headers);
                    try {
                        if (isMadeOfObject(data) && data.getContent() instanceof String text) {
                            fields.put(OBJECT, text);
                        } else {
                            fields.put(CONTENT, contentOf(data, exchange, copier));
                        }
                    } catch (IOException e) {
                        throw new CollectException(
                                "its attachment '" + LogText.printable(id) + "' cannot be read: " + e.getMessage(), e);
                    }
                    all.add(fields);
                });
        return all;
    }

    /**
     * Adds the attachments of these messages. One that is there already with the same content, as when branches
     * inherit it, goes out once. Another of that name becomes {@code report-2.pdf}.
     */
    public static void write(List<Entry> messages, Message target) {
        write(messages, Set.of(), target);
    }

    /** The same, but for those whose {@link #contentsOf content} is withheld. */
    public static void write(List<Entry> messages, Set<Object> withheld, Message target) {
        AttachmentMessage message = new DefaultAttachmentMessage(target);
        Set<List<Object>> written = new HashSet<>();
        IdentityHashMap<Object, Object> digests = new IdentityHashMap<>();
        Map<String, Integer> uses = new HashMap<>();
        messages.stream().flatMap(Attachments::allOf).forEach(fields -> {
            String id = String.valueOf(fields.get(ID));
            Object content = digestOf(fields, digests);
            if (!withheld.contains(content) && written.add(List.of(id, content))) {
                message.addAttachmentObject(freeName(id, uses), attachmentOf(fields));
            }
        });
    }

    /** For each attachment, a value that is equal where the content is. */
    public static Stream<Object> contentsOf(Entry message) {
        return allOf(message).map(fields -> digestOf(fields, new IdentityHashMap<>()));
    }

    private static Stream<Map<?, ?>> allOf(Entry message) {
        return ((List<?>) message.properties().getOrDefault(PROPERTY, List.of()))
                .stream().map(item -> (Map<?, ?>) item);
    }

    private static Object digestOf(Map<?, ?> fields, IdentityHashMap<Object, Object> known) {
        Object content = fields.get(CONTENT);
        return content == null ? String.valueOf(fields.get(OBJECT)) : known.computeIfAbsent(content, Bytes::digest);
    }

    /** Adds those that a strategy has put on its own message. */
    static void addOthers(Message source, Message target) {
        AttachmentMessage message = new DefaultAttachmentMessage(target);
        new DefaultAttachmentMessage(source).getAttachmentObjects().forEach((id, attachment) -> {
            if (message.getAttachmentObject(id) == null) {
                message.addAttachmentObject(id, attachment);
            }
        });
    }

    /** A handler has no other way of telling. */
    private static boolean isMadeOfObject(DataHandler data) {
        return data.getDataSource().getClass().getSimpleName().equals("DataHandlerDataSource");
    }

    private static Object contentOf(DataHandler data, Exchange exchange, ValueCopier copier) throws IOException {
        Object parent = exchange.getProperty(ExchangePropertyKey.CORRELATION_ID);
        Reading known = INHERITED.get(data);
        if (known != null && known.parentExchange().equals(parent)) {
            return known.content();
        }
        Object content = copier.streams().capture(data::writeTo);
        if (parent != null && content instanceof byte[]) {
            INHERITED.put(data, new Reading(parent, content));
        }
        return content;
    }

    private static String freeName(String id, Map<String, Integer> uses) {
        String name = id;
        while (uses.putIfAbsent(name, 1) != null) {
            int dot = id.lastIndexOf('.') > 0 ? id.lastIndexOf('.') : id.length();
            name = id.substring(0, dot) + "-" + uses.merge(id, 1, Integer::sum) + id.substring(dot);
        }
        return name;
    }

    private static Attachment attachmentOf(Map<?, ?> fields) {
        String type = (String) fields.get(TYPE);
        Object content = fields.get(CONTENT);
        Attachment attachment = new DefaultAttachment(
                content == null
                        ? new DataHandler(fields.get(OBJECT), type)
                        : new DataHandler(new Source((String) fields.get(NAME), type, content)));
        ((Map<?, ?>) Objects.requireNonNull(fields.get(HEADERS)))
                .forEach((name, values) ->
                        ((List<?>) values).forEach(value -> attachment.addHeader(name.toString(), value.toString())));
        return attachment;
    }

    private record Source(@Nullable String name, @Nullable String type, Object content) implements DataSource {
        @Override
        public InputStream getInputStream() {
            if (content instanceof StreamCache spooled) {
                spooled.reset();
                return (InputStream) spooled;
            }
            return new ByteArrayInputStream((byte[]) content);
        }

        @Override
        public OutputStream getOutputStream() throws IOException {
            throw new IOException("A collected attachment cannot be written to.");
        }

        @Override
        public @Nullable String getContentType() {
            return type;
        }

        @Override
        public @Nullable String getName() {
            return name;
        }
    }
}
