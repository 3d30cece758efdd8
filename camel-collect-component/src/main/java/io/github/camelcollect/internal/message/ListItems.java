package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.Hold;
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
 * The items of a send with {@code each}, each seen as a message of its own. One that is an exchange or a message has its
 * own headers. The others take turns as the body of one copy of the sender, whose headers are read once for all.
 */
public final class ListItems {
    private final MessageView sender;
    private final MessageView whole;
    private final List<?> items;
    private final boolean cameAsText;
    private @Nullable Exchange carrier;
    private @Nullable Exchange messageCarrier;
    private @Nullable Surroundings surroundings;

    /** Keeps the files and large values in the sender's headers, variables and properties. */
    private @Nullable Hold shared;

    public ListItems(MessageView sender, MessagePath path) {
        this.sender = sender;
        // Each item is copied as it is read, so the list need not be.
        whole = sender.of(sender.exchange()).copying(false).unweighed();
        try {
            Object found = path.in(whole);
            Object list = Values.isNodeList(found)
                    ? Values.nodesOf((NodeList) Objects.requireNonNull(found))
                    : Values.structure(whole.decoded(found, Values::legacyJson));
            if (!(list instanceof List<?> all)) {
                throw new CollectException(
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
        return items.get(index) instanceof Exchange own ? own : null;
    }

    /** The view lasts until the next is asked for. */
    public MessageView viewAt(int index) {
        Object item = items.get(index);
        if (ValueKind.of(item) == ValueKind.SHARED) {
            if (item instanceof Exchange own) {
                return sender.of(own);
            }
            if (item instanceof Message message) {
                messageCarrier = messageCarrier == null ? copyOfSender() : messageCarrier;
                messageCarrier.getMessage().copyFrom(message);
                return sender.of(messageCarrier);
            }
        }
        if (carrier == null || surroundings == null) {
            carrier = copyOfSender();
            MessageView once = sender.of(carrier);
            Surroundings all = once.surroundings();
            surroundings =
                    new Surroundings(all.headerPairs(), all.variables(), all.properties(), 1 + all.bytes() / size());
            Runnable resources = once.resources(null);
            shared = resources == null ? null : new Hold(resources);
        }
        carrier.getMessage().setBody(item);
        MessageView view = sender.of(carrier);
        view.sharing(surroundings, shared, cameAsText);
        return view;
    }

    /** With a plain message, as that of a file or a broker would load its own content in place of a null body. */
    private Exchange copyOfSender() {
        Exchange copy = sender.exchange().copy();
        Message plain = new DefaultMessage(copy);
        plain.copyFromWithNewBody(copy.getMessage(), null);
        copy.setMessage(plain);
        return copy;
    }

    /** All the items have been read. */
    public void release() {
        whole.release();
        if (shared != null) {
            shared.release();
        }
    }
}
