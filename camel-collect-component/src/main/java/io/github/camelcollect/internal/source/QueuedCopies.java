package io.github.camelcollect.internal.source;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.LostExchanges;
import io.github.camelcollect.internal.camel.SendEvents;
import io.github.camelcollect.internal.engine.Hold;
import io.github.camelcollect.internal.route.model.Address;
import java.lang.ref.Cleaner;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.spi.Synchronization;
import org.jspecify.annotations.Nullable;

/**
 * Has a source wait for the messages that are in a queue on their way to a collector. The on-completion that this adds
 * before a send is handed over to the copy in the queue, whichever step makes the send.
 */
final class QueuedCopies extends SendEvents {
    private final Set<String> queues = ConcurrentHashMap.newKeySet();

    void watch(Address queue, CamelContext context) {
        queues.add(queue.key());
        listenTo(context);
    }

    @Override
    protected void sending(Exchange exchange, Endpoint endpoint) {
        if (endpoint instanceof MultipleConsumersSupport
                && (ExchangeAcknowledgement.of(exchange) != null || SourceEnd.of(exchange) != null)
                && queues.contains(Address.keyOf(endpoint.getEndpointUri()))) {
            waitFor(exchange);
        }
    }

    static void waitFor(Exchange exchange) {
        use(ExchangeAcknowledgement.forHolding(exchange), exchange);
        use(SourceEnd.of(exchange), exchange);
    }

    /** Makes an exchange a user of a hold, as it goes on by itself or its copy is about to. */
    private static void use(@Nullable Hold hold, Exchange exchange) {
        if (hold == null || !hold.retain()) {
            return;
        }
        AtomicBoolean ended = new AtomicBoolean();
        AtomicReference<Cleaner.@Nullable Cleanable> release = new AtomicReference<>();
        Synchronization completion = ExchangeAcknowledgement.whenDone(exchange, done -> {
            if (done.getException() != null) {
                hold.fail(done.getException());
            }
            ended.set(true);
            Objects.requireNonNull(release.get()).clean();
        });
        release.set(LostExchanges.whenUnreachable(completion, () -> {
            if (!ended.get()) {
                hold.fail(new CollectException("a queue dropped the message on its way to a collector"));
            }
            hold.release();
        }));
    }

    @Override
    protected void sent(Exchange exchange, Endpoint endpoint) {}

    @Override
    protected void ended(Exchange exchange) {}
}
