package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.Snapshot;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;

/** The message with which a collector's route ended, for one sender with {@code reply=true}. */
public final class Reply {
    private final Snapshot message;
    private final List<String> removedHeaders;
    private final Map<String, Object> withheld;

    /**
     * Takes a copy that outlives the exchange.
     *
     * @param began the names of the headers with which the route began
     * @param withheld those of them that a caller gets only if the route has changed them
     */
    public Reply(Exchange ended, List<String> began, Map<String, Object> withheld) {
        this.withheld = withheld;
        message = new MessageView(ended).snapshot();
        removedHeaders = began.stream()
                .filter(name -> !ended.getMessage().getHeaders().containsKey(name))
                .toList();
    }

    /** The sender keeps those of its own headers that the route never saw, such as where its own reply goes. */
    @SuppressWarnings("ReferenceEquality") // An equal value may be one that the route has set.
    public void giveTo(Exchange sender) {
        Snapshots.removeStale(sender.getMessage());
        removedHeaders.forEach(sender.getMessage()::removeHeader);
        message.forEachHeader((name, value) -> {
            if (value == null || value != withheld.get(name)) {
                sender.getMessage().setHeader(name, value);
            }
        });
        Snapshots.restoreBody(message, sender);
        if (Snapshots.hasAttachments(message)) {
            Attachments.write(List.of(message), sender.getMessage());
        }
        Snapshots.runAfter(sender, message::release);
    }
}
