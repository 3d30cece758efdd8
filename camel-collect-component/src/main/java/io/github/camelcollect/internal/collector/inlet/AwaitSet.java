package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.AwaitedSets;
import io.github.camelcollect.internal.collector.outlet.Caller;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.store.Store.Acceptor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code await} and {@code reply}: the sender goes on once its messages have been through the collector's route, and
 * fails if one of them did not get through. It holds no thread meanwhile.
 *
 * @param awaitingSenders how many senders wait for this collector
 */
record AwaitSet(DirectInlet direct, boolean replies, OpenSets sets, AtomicInteger awaitingSenders) implements Inlet {

    @Override
    public boolean send(Exchange exchange, AsyncCallback callback) {
        Wait wait = new Wait(exchange, callback);
        Outbox outbox = new Outbox(sets.dispatcher);
        awaitingSenders.incrementAndGet();
        try {
            if (sets.dispatcher.isOwnRoute(exchange)) {
                throw new CollectException(
                        "with await=true, the collector's own route would wait for itself. Remove await.");
            }
            sets.dispatcher.beforeWaiting();
            direct.intake().take(exchange, direct.sender().awaiting(wait), wait, outbox);
        } catch (RuntimeException e) {
            wait.keys.clear();
            wait.firstFailure.set(DirectInlet.refusal(direct.label(), exchange, e));
        }
        outbox.dispatchHere(exchange.isTransacted());
        wait.countDown();
        return false;
    }

    private final class Wait extends Caller implements Acceptor {
        private final AsyncCallback callback;
        private final List<SetKey> keys = new ArrayList<>(1);

        /** The messages that are not yet through, and one more until the send has returned. */
        private final AtomicInteger pending = new AtomicInteger(1);

        private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();

        Wait(Exchange sender, AsyncCallback callback) {
            super(sender, replies);
            this.callback = callback;
        }

        @Override
        public boolean accept(OpenSet set, Arrival arrival, long now, Effects effects) {
            return direct.acceptor().accept(set, arrival, now, effects) && keys.add(set.key);
        }

        @Override
        public void expect() {
            pending.incrementAndGet();
        }

        @Override
        public void lost(CollectException why, boolean meant) {
            if (!meant) {
                AwaitedSets.reportFailure(sender);
            }
            firstFailure.compareAndSet(null, why);
        }

        @Override
        public void finished() {
            super.finished();
            countDown();
        }

        void countDown() {
            if (pending.decrementAndGet() > 0) {
                return;
            }
            Exception failure = firstFailure.get();
            if (failure != null) {
                // The sender's source may now send the messages again, and they must not count as late.
                keys.forEach(sets::forget);
            }
            awaitingSenders.decrementAndGet();
            sender.setException(failure);
            callback.done(false);
        }
    }
}
