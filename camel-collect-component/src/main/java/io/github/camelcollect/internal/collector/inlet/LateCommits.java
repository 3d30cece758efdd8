package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.DurableStore;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.internal.engine.holding.ReplayingSource;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.store.Store;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code dataSource}, for a file or a Kafka record: its send returns at once, and its source is acknowledged after the
 * commit. So one consumer fills large commits.
 *
 * <p>A message that the rule refuses goes to {@code discardUri}. Without one its source is rolled back, and the next time each
 * send waits for its commit, so that the route's error handler gets the error.
 *
 * @param inFlight how many such messages of the collector are not yet stored
 */
record LateCommits(OpenSets sets, AtomicInteger inFlight, boolean hasDiscardUri, boolean byEventTime) {
    /** Enough for one commit to be written while the next is worked out and a third is gathered. */
    private static final int MAX_IN_FLIGHT = 8000;

    /** A set that waits for the route has a lease to renew, and another node could have delivered it. */
    private static final int MAX_WAITING_SETS = 2000;

    /** The change and its request. */
    private static final int OWN_BYTES = 400;

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** Returns false, and does nothing, for a message that its source would not give again. */
    boolean add(Exchange sender, Addition addition, Outbox outbox) {
        if (!(addition.incoming().acknowledgement() instanceof ReplayingSource source
                && addition.key() instanceof TextKey
                && sets.store() instanceof DurableStore store)) {
            return false;
        }
        // What a transaction or aggregate() commits after the send, the source would not undo.
        boolean waits = source.wasRefused()
                || sender.isTransacted()
                || sender.getProperty(ExchangePropertyKey.AGGREGATED_SIZE) != null;
        awaitRoom();
        Change change = new Change(addition, source, waits);
        if (byEventTime && source instanceof Acknowledgement held && held.isRetry()) {
            sets.silence.retried();
        }
        inFlight.incrementAndGet();
        source.addUnderway(1);
        sets.collector.account.add(change.heldBytes);
        try {
            store.updateLate(change, waits ? outbox : sets.dispatcher.background);
        } catch (RuntimeException e) {
            change.leave();
            throw e;
        }
        RuntimeException refusal = change.awaited == null ? null : change.awaited.join();
        if (refusal != null) {
            throw refusal;
        }
        return true;
    }

    /** A quarter of the budget leaves room for the sets that the commits close. Those would otherwise lose their place in line. */
    private void awaitRoom() {
        MemoryBudget.Account account = sets.collector.account;
        while (!Thread.currentThread().isInterrupted()) {
            int waiting = sets.dispatcher.isRunning() ? sets.dispatcher.waiting() : 0;
            boolean holdsTooMuch = (waiting > 0 || inFlight.get() > 0) && account.held() > account.limit() / 4;
            if (inFlight.get() < MAX_IN_FLIGHT && waiting < MAX_WAITING_SETS && !holdsTooMuch) {
                return;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private final class Change extends Addition implements Store.LateChange {
        private final ReplayingSource source;

        /** Gives a sender that waits the rule's refusal, if there is one. */
        private final @Nullable CompletableFuture<@Nullable RuntimeException> awaited;

        /** The message is held twice, as it came and as bytes. */
        private final long heldBytes = OWN_BYTES + 2 * incoming().bytes();

        private final Silence.@Nullable Send send = byEventTime ? sets.silence.send() : null;

        Change(Addition addition, ReplayingSource source, boolean waits) {
            super(addition);
            this.source = source;
            awaited = waits ? new CompletableFuture<>() : null;
        }

        @Override
        public void refused(RuntimeException why) {
            refusal = why;
            if (!hasDiscardUri && awaited == null) {
                throw new ReplayingSource.RefusedException(why);
            }
        }

        @Override
        public void ended(@Nullable RuntimeException rolledBackFor) {
            RuntimeException why = rolledBackFor == null ? refusal : null;
            try {
                if (rolledBackFor != null) {
                    if (send != null) {
                        sets.silence.awaitRetry();
                    }
                    sets.collector.warnings.limited(
                            "sources that were rolled back",
                            () -> "a message was not stored, so its source is rolled back: "
                                    + ErrorInfo.textOf(rolledBackFor));
                    incoming().release();
                } else if (why != null && hasDiscardUri) {
                    CollectException cause =
                            DirectInlet.explained("a message that was refused", why, CollectException::new);
                    sets.dispatcher.background.refused(incoming(), cause);
                }
            } finally {
                leave();
                if (awaited != null) {
                    awaited.complete(hasDiscardUri ? null : why);
                }
            }
        }

        void leave() {
            if (send != null) {
                send.end(false);
            }
            sets.collector.account.add(-heldBytes);
            source.addUnderway(-1);
            inFlight.decrementAndGet();
        }

        @Override
        public ReplayingSource source() {
            return source;
        }

        @Override
        public boolean isAwaited() {
            return awaited != null;
        }
    }
}
