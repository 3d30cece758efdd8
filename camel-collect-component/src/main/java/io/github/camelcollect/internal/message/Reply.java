package io.github.camelcollect.internal.message;

import io.github.camelcollect.internal.engine.Snapshot;
import java.util.List;
import org.apache.camel.Exchange;

/** The message with which a collector's route ended, for one sender with {@code reply=true}. */
public final class Reply {
    private final Snapshot message;
    private final List<String> removedHeaders;

    /**
     * Takes a copy that outlives the exchange.
     *
     * @param began the names of the headers with which the route began
     */
    public Reply(Exchange ended, List<String> began) {
        message = new MessageView(ended).snapshot();
        removedHeaders = began.stream()
                .filter(name -> !ended.getMessage().getHeaders().containsKey(name))
                .toList();
    }

    /** The sender keeps those of its own headers that the route never saw, such as where its own reply goes. */
    public void giveTo(Exchange sender) {
        Snapshots.removeStale(sender.getMessage());
        removedHeaders.forEach(sender.getMessage()::removeHeader);
        message.forEachHeader(sender.getMessage()::setHeader);
        Snapshots.restoreBody(message, sender);
        if (Snapshots.hasAttachments(message)) {
            Attachments.write(List.of(message), sender.getMessage());
        }
        Snapshots.runAfter(sender, message::release);
    }
}
