package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.message.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** A sender with {@code reply=true}, while it waits. */
final class Caller implements Entry.Waiter {
    private final Exchange sender;
    private final Entry.Waiter resume;
    private volatile @Nullable Reply reply;
    private volatile @Nullable CollectException unreadable;

    Caller(Exchange sender, Entry.Waiter resume) {
        this.sender = sender;
        this.resume = resume;
    }

    /**
     * Has the callers of a set answered with what its route ends with, before that exchange's streams are closed.
     *
     * @param headersStated whether the option {@code headers} says whose headers are wanted
     */
    static void answerAll(ClosedSet set, Exchange outgoing, boolean headersStated) {
        List<Caller> callers = set.entries().stream()
                .map(entry -> entry.details().waiter())
                .filter(Caller.class::isInstance)
                .map(Caller.class::cast)
                .toList();
        if (callers.isEmpty()) {
            return;
        }
        List<String> headers = List.copyOf(outgoing.getMessage().getHeaders().keySet());
        boolean mayShare =
                set.key() instanceof RunKey || (headersStated && !set.mode().isBatch());
        Map<String, Object> withheld = mayShare ? Map.of() : sendersHeaders(set, outgoing);
        outgoing.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange ended) {
                if (!Failures.isUnhandled(ended)) {
                    callers.forEach(caller -> caller.take(ended, headers, withheld));
                }
            }

            @Override
            public boolean allowHandover() {
                return false;
            }

            @Override
            public int getOrder() {
                return Ordered.HIGHEST;
            }
        });
    }

    /** The outgoing headers that came with a message, and so may be another caller's. */
    private static Map<String, Object> sendersHeaders(ClosedSet set, Exchange outgoing) {
        Map<String, Object> headers = new HashMap<>(outgoing.getMessage().getHeaders());
        headers.entrySet()
                .removeIf(header -> set.entries().stream()
                        .noneMatch(entry -> Objects.equals(
                                header.getValue(), entry.message().header(header.getKey()))));
        return headers;
    }

    private void take(Exchange ended, List<String> headers, Map<String, Object> withheld) {
        try {
            reply = new Reply(ended, headers, withheld);
        } catch (RuntimeException e) {
            unreadable =
                    new CollectException("The reply of the collector's route cannot be read: " + Sending.textOf(e), e);
        }
    }

    @Override
    public void finished(@Nullable Exception failure) {
        Reply taken = reply;
        if (taken != null) {
            taken.giveTo(sender);
        }
        resume.finished(failure == null ? unreadable : failure);
    }
}
