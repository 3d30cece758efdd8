package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.Hook;
import io.github.camelcollect.internal.camel.SendEvents;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.RouteGraph;
import io.github.camelcollect.internal.source.check.ConsumerTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.MultipleConsumersSupport;
import org.jspecify.annotations.Nullable;

/**
 * Has a source wait for the copies that are in a queue or a wire tap on their way to a collector. Before a send to a queue this puts
 * a {@link Follower} on the sender, which Camel hands over to the copy, whichever step makes the send.
 *
 * <p>Camel does that before it knows whether the queue has room, and a copy that does not fit is dropped with its followers. So they
 * are noted until Camel tells that the send went through. If the sender tries again, it gets them back for the next copy. If it
 * never gets through, they end with the sender, whose own outcome then decides.
 */
final class QueuedCopies extends SendEvents {
    /** The followers of the copy that this thread's wire tap has just made. */
    private static final ThreadLocal<List<Follower>> TAPPED = new ThreadLocal<>();

    private final Set<String> queuesToCollectors = ConcurrentHashMap.newKeySet();
    private final Map<String, Boolean> discardsByUri = new ConcurrentHashMap<>();
    private final Map<Exchange, Attempt> unconfirmed = new ConcurrentHashMap<>();

    /**
     * One send to a queue.
     *
     * @param mayBeDiscarded nothing tells whether such a queue has taken the copy, so no source can wait for it
     * @param caughtBefore the last error that a handler had seen by then. Another one means that this send has failed too.
     */
    private record Attempt(
            List<Follower> followers,
            boolean mayBeDiscarded,
            @Nullable Object caughtBefore) {
        boolean wentThrough(Exchange sender) {
            Object caught = caughtBy(sender);
            return !mayBeDiscarded && sender.getException() == null && (caught == null || caught == caughtBefore);
        }
    }

    /** Follows copies into those of the graph's queues that are among the feeders. */
    void watch(RouteGraph graph, Feeders feeders, CamelContext context) {
        List<Address> queues = graph.routes().stream()
                .flatMap(route -> Stream.concat(
                        Stream.of(route.from()), route.exits().stream().map(exit -> exit.address)))
                .filter(address -> address.kind() == Address.Kind.QUEUE)
                .toList();
        queues.stream().filter(feeders::include).forEach(queue -> queuesToCollectors.add(queue.key()));
        if (!queues.isEmpty()) {
            listenTo(context);
        }
    }

    /** The {@code onPrepare} of a wire tap. */
    static void followTapped(Exchange copy) {
        TAPPED.set(follow(copy, sourceOf(copy), SourceEnd.of(copy)));
    }

    /** The hook around a wire tap, whose pool may reject the copy. The sender then has the error, and its outcome decides. */
    static boolean aroundTap(Exchange sender, AsyncCallback callback, AsyncProcessor tap) {
        return tap.process(sender, Hook.before(callback, () -> {
            List<Follower> followers = TAPPED.get();
            TAPPED.remove();
            if (followers != null && sender.getException() != null) {
                followers.forEach(Follower::cancel);
            }
        }));
    }

    @Override
    protected void sending(Exchange sender, Endpoint endpoint) {
        if (!(endpoint instanceof MultipleConsumersSupport) || isEnriching(sender)) {
            return;
        }
        Acknowledgement source = sourceOf(sender);
        SourceEnd end = SourceEnd.of(sender);
        if (source == null && end == null) {
            return;
        }
        retrying(sender);
        List<Follower> followers = Follower.allOn(sender);
        followers.forEach(follower -> follower.stayWith(sender));
        if (queuesToCollectors.contains(Address.keyOf(endpoint.getEndpointUri()))) {
            followers.addAll(follow(sender, source, end));
        }
        if (unconfirmed.put(sender, new Attempt(followers, mayDiscard(endpoint), caughtBy(sender))) == null) {
            // The copy for a recipient gets its unit of work after this event, and ends it before the next.
            boolean endsWithSend = sender.getUnitOfWork() == null;
            QueueWait.atEndOf(sender, ended -> {
                Attempt last = unconfirmed.remove(sender);
                if (last != null && !(endsWithSend && last.wentThrough(sender))) {
                    last.followers.forEach(follower -> follower.onDone(ended));
                }
            });
        }
    }

    @Override
    protected void retrying(Exchange sender) {
        Attempt failed = unconfirmed.get(sender);
        if (failed != null) {
            failed.followers.forEach(follower -> follower.putOn(sender));
            // A routing slip tries again without telling of another send.
            unconfirmed.put(sender, new Attempt(failed.followers, failed.mayBeDiscarded, caughtBy(sender)));
        }
    }

    @Override
    protected void sent(Exchange sender, Endpoint endpoint) {
        Attempt attempt = endpoint instanceof MultipleConsumersSupport ? unconfirmed.get(sender) : null;
        if (attempt != null && attempt.wentThrough(sender)) {
            unconfirmed.remove(sender);
        }
    }

    private boolean mayDiscard(Endpoint queue) {
        return discardsByUri.computeIfAbsent(
                queue.getEndpointUri(),
                uri -> ConsumerTable.isSet(queue, "discardWhenFull")
                        || ConsumerTable.isSet(queue, "discardIfNoConsumers"));
    }

    private static @Nullable Acknowledgement sourceOf(Exchange exchange) {
        Acknowledgement held = ExchangeAcknowledgement.of(exchange);
        return held == null ? QueueWait.of(exchange) : held;
    }

    private static List<Follower> follow(Exchange exchange, @Nullable Acknowledgement source, @Nullable SourceEnd end) {
        List<Follower> followers = new ArrayList<>(2);
        if (source instanceof ExchangeAcknowledgement held) {
            followers.add(Follower.of(held, exchange, held::copyDone));
        } else if (source != null) {
            followers.add(Follower.of(source, exchange, done -> Failures.ifUnhandled(done, source::fail)));
        }
        if (end != null) {
            end.leftBehind();
            followers.add(Follower.of(end, exchange, done -> {}));
        }
        return followers;
    }

    /** The copy of an {@code enrich} waits for the queue's reply, and has no unit of work that would end a follower. */
    private static boolean isEnriching(Exchange sender) {
        return sender.getUnitOfWork() == null && sender.getPattern().isOutCapable();
    }

    private static @Nullable Object caughtBy(Exchange sender) {
        return sender.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
    }
}
