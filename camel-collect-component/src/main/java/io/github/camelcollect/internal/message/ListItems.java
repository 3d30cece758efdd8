package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.BadListException;
import io.github.camelcollect.internal.engine.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultMessage;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.NodeList;

/**
 * The items of a send with {@code each}, each seen as a message of its own. One that is an exchange or a message has its own
 * headers. The others take turns as the body of one copy of the sender, whose headers are read once for all.
 */
public final class ListItems {
    private final Exchange sender;
    private final ReadOptions options;
    private final MessageView whole;
    private final List<?> items;
    private final boolean cameAsText;

    private @Nullable Exchange carrier;
    private @Nullable Exchange messageCarrier;
    private @Nullable ReadOptions inheriting;

    /**
     * What the items of a list have of their sender.
     *
     * @param message the sender's message, without its body
     * @param bytes how much of that each item counts
     * @param parsed whether the list came as JSON text, so that its items are parsed already
     */
    public record Inherited(Entry message, long bytes, boolean parsed) {}

    public ListItems(Exchange sender, ReadOptions options, MessagePath path) {
        this.sender = sender;
        this.options = options.forItems(null);
        // Each item is copied as it is read, so the list need not be.
        whole = new MessageView(
                sender, ReadOptions.of(false, options.parsesJson()).from(options.source()));
        try {
            Object found = path.in(whole);
            Object list = Values.isNodeList(found)
                    ? Values.nodesOf((NodeList) Objects.requireNonNull(found))
                    : Values.structure(whole.decoded(found, Values::legacyJson));
            if (!(list instanceof List<?> all)) {
                throw new BadListException(
                        "each=" + path + " finds " + (found == null ? "nothing" : Values.typeOf(list))
                                + ", and not a list, an array or a JSON array. Point each at the list, or remove it.");
            }
            cameAsText = Values.isText(found) || (path.isInBody() && whole.cameAsText());
            items = all instanceof RandomAccess ? all : new ArrayList<>(all);
        } catch (RuntimeException e) {
            whole.release();
            throw e;
        }
    }

    public int size() {
        return items.size();
    }

    /** The exchange that an item is, if it is one. */
    public @Nullable Exchange exchangeAt(int index) {
        Object item = items.get(index);
        return ValueKind.of(item) == ValueKind.SHARED && item instanceof Exchange own ? own : null;
    }

    /** The view lasts until the next is asked for. */
    public MessageView viewAt(int index) {
        Object item = items.get(index);
        // A failed test for an interface is slow, so only objects of unknown classes get one.
        if (ValueKind.of(item) == ValueKind.SHARED) {
            if (item instanceof Exchange own) {
                return new MessageView(own, options);
            }
            if (item instanceof Message message) {
                messageCarrier = messageCarrier == null ? copyOfSender() : messageCarrier;
                messageCarrier.getMessage().copyFrom(message);
                return new MessageView(messageCarrier, options);
            }
        }
        if (carrier == null || inheriting == null) {
            carrier = copyOfSender();
            Entry message = new MessageView(carrier, options).toEntry();
            inheriting = options.forItems(new Inherited(message, 1 + message.bytes() / size(), cameAsText));
        }
        carrier.getMessage().setBody(item);
        return new MessageView(carrier, inheriting);
    }

    /** All the items have been read. */
    public void release() {
        whole.release();
        if (inheriting != null) {
            Objects.requireNonNull(inheriting.list()).message().release();
        }
    }

    /** The copy has a plain message, as that of a file or a broker would load its own content in place of a null body. */
    private Exchange copyOfSender() {
        Exchange copy = sender.copy();
        Message plain = new DefaultMessage(copy);
        plain.copyFromWithNewBody(copy.getMessage(), null);
        copy.setMessage(plain);
        return copy;
    }
}
