package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.DurableStore;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.holding.ReplayingSource;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.Silence;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.result.Warnings;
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
 * commit. So one consumer fills large commits. There is one of these for each collector.
 *
 * <p>A message that the rule refuses goes to {@code discardUri}. Without one its source is rolled back, and the next time each
 * send waits for its commit, so that the route's error handler gets the error.
 */
public final class LateCommits {
    /** Enough for one commit to be written while the next is gathered. */
    private static final int MAX_IN_FLIGHT = 4000;

    /** A set that waits for the route has a lease to renew, and another node could have delivered it. */
    private static final int MAX_WAITING_SETS = 2000;

    /** The change and its request. */
    private static final int OWN_BYTES = 400;

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final OpenSets sets;
    private final Dispatcher dispatcher;
    private final Warnings warnings;
    private final AtomicInteger inFlight = new AtomicInteger();

    public LateCommits(OpenSets sets, Dispatcher dispatcher, Warnings warnings) {
        this.sets = sets;
        this.dispatcher = dispatcher;
        this.warnings = warnings;
    }

    public boolean isIdle() {
        return inFlight.get() == 0;
    }

    /** The part of an inlet. */
    interface Sends {
        /** Returns false, and does nothing, for a message that its source would not give again. */
        boolean add(Exchange sender, Addition addition, Outbox outbox);
    }

    Sends sends(boolean hasDiscardUri, boolean byEventTime) {
        return (sender, addition, outbox) -> add(sender, addition, hasDiscardUri, byEventTime, outbox);
    }

    private boolean add(Exchange sender, Addition addition, boolean hasDiscardUri, boolean byEventTime, Outbox outbox) {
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
        Change change = new Change(addition, source, hasDiscardUri, waits ? new CompletableFuture<>() : null);
        if (byEventTime) {
            change.send = sets.silence.send();
            if (source instanceof Acknowledgement held && held.isRetry()) {
                sets.silence.retried();
            }
        }
        inFlight.incrementAndGet();
        sets.account.add(change.bytes);
        try {
            store.updateLate(change, waits ? outbox : null);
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
        while (!Thread.currentThread().isInterrupted()) {
            boolean isBehind = dispatcher.isRunning() && dispatcher.waiting() > 0;
            if (inFlight.get() < MAX_IN_FLIGHT
                    && !(isBehind && dispatcher.waiting() >= MAX_WAITING_SETS)
                    && !((isBehind || !isIdle()) && sets.account.held() > sets.account.limit() / 4)) {
                return;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private final class Change implements Store.LateChange {
        private final Addition addition;
        private final ReplayingSource source;
        private final boolean hasDiscardUri;

        /** Gives a sender that waits the rule's refusal, if there is one. */
        private final @Nullable CompletableFuture<@Nullable RuntimeException> awaited;

        /** The message is held twice, as it came and as bytes. */
        private final long bytes;

        private @Nullable RuntimeException refusal;

        /** Null without {@code eventTime}. */
        private Silence.@Nullable Send send;

        Change(
                Addition addition,
                ReplayingSource source,
                boolean hasDiscardUri,
                @Nullable CompletableFuture<@Nullable RuntimeException> awaited) {
            this.addition = addition;
            this.source = source;
            this.hasDiscardUri = hasDiscardUri;
            this.awaited = awaited;
            bytes = OWN_BYTES + 2 * addition.incoming().bytes();
        }

        @Override
        public void apply(OpenSet set, long now, Effects effects) {
            // A database may make a change more than once, and only the last outcome counts.
            refusal = null;
            addition.apply(set, now, effects);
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
                    warnings.limited(
                            "sources that were rolled back",
                            () -> "a message was not stored, so its source is rolled back: "
                                    + ErrorInfo.textOf(rolledBackFor));
                    incoming().release();
                } else if (why != null && hasDiscardUri) {
                    sets.dispatching(outbox ->
                            outbox.refused(incoming(), DirectInlet.explained("a message that was refused", why)));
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
            sets.account.add(-bytes);
            inFlight.decrementAndGet();
        }

        @Override
        public Entry incoming() {
            return addition.incoming();
        }

        @Override
        public @Nullable Origin origin() {
            return addition.origin();
        }

        @Override
        public SetKey key() {
            return addition.key();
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
