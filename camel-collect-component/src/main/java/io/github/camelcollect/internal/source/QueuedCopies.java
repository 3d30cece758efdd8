package io.github.camelcollect.internal.source;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.LostExchanges;
import io.github.camelcollect.internal.camel.SendEvents;
import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.route.model.Address;
import java.lang.ref.Cleaner;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.MultipleConsumersSupport;
import org.jspecify.annotations.Nullable;

/**
 * Has a source wait for the messages that are in a queue on their way to a collector. The on-completion that this adds
 * before a send is handed over to the copy in the queue, whichever step makes the send.
 */
final class QueuedCopies extends SendEvents {
    private final Set<String> queues = ConcurrentHashMap.newKeySet();

    void watch(Address queue, boolean leadsToCollector, CamelContext context) {
        if (leadsToCollector) {
            queues.add(queue.key());
        }
        listenTo(context);
    }

    @Override
    protected void sending(Exchange exchange, Endpoint endpoint) {
        if (!(endpoint instanceof MultipleConsumersSupport)) {
            return;
        }
        // Whatever the queue, its copy would take the keys of idempotent consumers along, and confirm them.
        Acknowledgement source = ExchangeAcknowledgement.forHolding(exchange);
        SourceEnd end = SourceEnd.of(exchange);
        if ((source != null || end != null) && queues.contains(Address.keyOf(endpoint.getEndpointUri()))) {
            waitFor(exchange, source, end);
        }
    }

    static void waitFor(Exchange exchange) {
        waitFor(exchange, ExchangeAcknowledgement.forHolding(exchange), SourceEnd.of(exchange));
    }

    private static void waitFor(Exchange exchange, @Nullable Acknowledgement source, @Nullable SourceEnd end) {
        if (source != null) {
            use(source, exchange, done -> Failures.ifUnhandled(done, source::fail));
        }
        if (end != null) {
            end.leftBehind();
            use(end, exchange, done -> {});
        }
    }

    /** Makes an exchange a user of a hold, as it goes on by itself or its copy is about to. */
    static void use(Acknowledgement hold, Exchange exchange, Consumer<Exchange> atEnd) {
        if (!hold.users.retain()) {
            return;
        }
        AtomicBoolean ended = new AtomicBoolean();
        AtomicReference<Cleaner.@Nullable Cleanable> release = new AtomicReference<>();
        Consumer<Exchange> end = done -> {
            if (!ended.getAndSet(true)) {
                atEnd.accept(done);
                Objects.requireNonNull(release.get()).clean();
            }
        };
        release.set(LostExchanges.whenUnreachable(Completions.atEnd(exchange, end), () -> {
            if (!ended.getAndSet(true)) {
                hold.fail(new CollectException("a queue dropped the message"));
            }
            hold.users.release();
        }));
        Completions.atOwnEnd(exchange, sender -> {
            if (Failures.wasRefusedByQueue(sender)) {
                end.accept(sender);
            }
        });
    }

    @Override
    protected void sent(Exchange exchange, Endpoint endpoint) {}

    @Override
    protected void ended(Exchange exchange) {}
}
