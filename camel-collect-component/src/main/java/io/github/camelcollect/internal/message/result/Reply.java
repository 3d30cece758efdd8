package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.message.Attachments;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.ReadOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The message with which a collector's route ended, for one sender with {@code reply=true}. */
public final class Reply {
    private final Entry message;
    private final List<String> removedHeaders;
    private final Set<String> withheldHeaders = new HashSet<>();
    private final Set<Object> withheldAttachments;

    /**
     * How the route began, and what of that came with a message that may be another caller's.
     *
     * @param headers the names of all the headers
     * @param withheldHeaders those that a caller gets only if the route has changed them
     * @param withheldAttachments the contents that no caller gets
     */
    public record Start(List<String> headers, Map<String, Object> withheldHeaders, Set<Object> withheldAttachments) {
        public static Start of(ClosedSet set, Exchange outgoing, @Nullable HeaderRule stated) {
            Map<String, Object> headers = new HashMap<>(outgoing.getMessage().getHeaders());
            List<String> names = List.copyOf(headers.keySet());
            boolean shares = HeaderChoice.callersShare(set, stated);
            headers.entrySet()
                    .removeIf(header -> shares
                            || set.entries().stream()
                                    .noneMatch(
                                            entry -> Objects.equals(header.getValue(), entry.header(header.getKey()))));
            Set<Object> attachments = contentsOf(set.entries());
            if (shares) {
                attachments.removeAll(contentsOf(stated == null ? set.entries() : stated.takesAllOf(set.entries())));
            }
            return new Start(names, headers, attachments);
        }

        private static Set<Object> contentsOf(List<Entry> entries) {
            return entries.stream()
                    .filter(Exchanges::hasAttachments)
                    .flatMap(message -> Attachments.contentsOf(message))
                    .collect(Collectors.toCollection(HashSet::new));
        }
    }

    /** Takes a copy that outlives the exchange. */
    @SuppressWarnings("ReferenceEquality") // An equal value may be one that the route has set.
    public Reply(Exchange ended, Start start) {
        message = new MessageView(ended, ReadOptions.COPYING).toEntry();
        Map<String, Object> headers = ended.getMessage().getHeaders();
        removedHeaders = start.headers().stream()
                .filter(name -> !headers.containsKey(name))
                .toList();
        headers.forEach((name, value) -> {
            if (value != null && value == start.withheldHeaders().get(name)) {
                withheldHeaders.add(name);
            }
        });
        withheldAttachments = start.withheldAttachments();
    }

    /** The sender keeps its own attachments, and the headers that the route never saw, such as where its reply goes. */
    public void giveTo(Exchange sender) {
        Exchanges.removeStale(sender.getMessage());
        removedHeaders.forEach(sender.getMessage()::removeHeader);
        message.forEachHeader((name, value) -> {
            if (!withheldHeaders.contains(name)) {
                sender.getMessage().setHeader(name, value);
            }
        });
        Exchanges.restoreBody(message, sender);
        if (Exchanges.hasAttachments(message)) {
            Attachments.write(List.of(message), withheldAttachments, sender.getMessage());
        }
        Exchanges.runAfter(sender, message::release);
    }
}
