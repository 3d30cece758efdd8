package io.github.camelcollect.internal.source;

import io.github.camelcollect.internal.camel.Completions;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.message.HeapSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.UnitOfWorkHelper;
import org.jspecify.annotations.Nullable;

/**
 * On-completions that were taken off an exchange, to run when the acknowledgement ends.
 *
 * <p>Those of {@code idempotentConsumer} are among them wherever a source is held back.
 */
class HeldCompletions extends ExchangeAcknowledgement {
    private final List<Synchronization> completions = new ArrayList<>(1);
    private @Nullable Synchronization firstUse;

    /** The exchange as it ended, from which the completions read locks, keys and the names to move a file to. */
    private @Nullable Exchange ended;

    /** That of the exchange or of a copy. Whether it also rolls back the source is for the source to say. */
    private volatile @Nullable Exception ownFailure;

    static void holdIdempotentKeys(ExchangeAcknowledgement current, Exchange exchange) {
        List<Synchronization> keys = Completions.takeIdempotentKeys(exchange);
        if (keys.isEmpty()) {
            return;
        }
        HeldCompletions held =
                current instanceof HeldCompletions own && own.beganOn(exchange) ? own : new HeldCompletions();
        held.hold(keys, exchange);
    }

    final synchronized void hold(List<Synchronization> more, Exchange exchange) {
        completions.addAll(more);
        if (firstUse == null) {
            firstUse = beginOn(exchange);
            followIntoQueue(exchange);
        }
    }

    @Override
    void copyDone(Exchange copy) {
        noteFailure(copy);
        if (outer != null) {
            outer.copyDone(copy);
        }
    }

    private void noteFailure(Exchange exchange) {
        Failures.ifUnhandled(exchange, outer == null ? this::fail : failure -> ownFailure = failure);
    }

    @Override
    void userDone(Exchange exchange) {
        noteFailure(exchange);
        if (users.hasOtherUsers()) {
            keep(exchange);
        } else {
            synchronized (this) {
                ended = exchange;
            }
        }
    }

    /** The exchange itself may go back to a pool, and its body may be large. */
    synchronized void keep(Exchange exchange) {
        Exchange copy = exchange.copy();
        copy.setExchangeId(exchange.getExchangeId());
        copy.getExchangeExtension().setUnitOfWork(null);
        copy.getExchangeExtension()
                .setFailureHandled(exchange.getExchangeExtension().isFailureHandled());
        copy.getMessage().setBody(null);
        ended = copy;
        weigh(HeapSize.of(copy)
                + HeapSize.of(copy.getVariables())
                + HeapSize.of(copy.getProperties())
                + bytesBesideExchange());
    }

    @Override
    public boolean isIndivisible() {
        return true;
    }

    long bytesBesideExchange() {
        return 0;
    }

    @Override
    protected void finish(@Nullable Exception rollBackFor) {
        Exchange exchange = endedExchange();
        if (exchange.getException() == null && (rollBackFor != null || ownFailure != null)) {
            exchange.setException(rollBackFor != null ? rollBackFor : ownFailure);
        }
        UnitOfWorkHelper.doneSynchronizations(exchange, takeCompletions());
    }

    final synchronized Exchange endedExchange() {
        return Objects.requireNonNull(ended);
    }

    private synchronized List<Synchronization> takeCompletions() {
        List<Synchronization> taken = new ArrayList<>(completions);
        completions.clear();
        return taken;
    }

    private synchronized boolean beganOn(Exchange exchange) {
        return firstUse != null && exchange.getUnitOfWork().containsSynchronization(firstUse);
    }
}
