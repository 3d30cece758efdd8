package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.camel.OpenTransaction;
import io.github.camelcollect.internal.camel.TransactionStart;
import io.github.camelcollect.internal.camel.Transactions;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.store.jdbc.sql.RouteConnection;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.camel.Exchange;

/**
 * Has a stored set leave in the transaction of its route, or with {@code bisect} each part of it in its own.
 *
 * <p>The one statement for that runs just before the commit. Until then the set's row is not locked, so its lease is renewed however
 * long the route takes, and another node can take the set from one that freezes. When that one wakes, its statement finds no row with
 * its token, and its transaction is rolled back.
 */
final class TransactedDelivery {
    private final DeliveryGuarantee guarantee;
    private final DeliveryGuarantee.Answer answer;
    private final SetLease lease;
    private final ClosedSet whole;

    /** The indexes of the messages that are through the route. Attempts follow each other, so this needs no lock. */
    private final BitSet through = new BitSet();

    TransactedDelivery(DeliveryGuarantee guarantee, DeliveryGuarantee.Answer answer, SetLease lease, ClosedSet whole) {
        this.guarantee = guarantee;
        this.answer = answer;
        this.lease = lease;
        this.whole = whole;
    }

    /** Call this before the exchange enters the route. */
    Attempt attempt(Exchange exchange, ClosedSet some) {
        Attempt attempt = new Attempt(exchange, some);
        TransactionStart.listen(exchange, answer.routeId(), attempt::join);
        return attempt;
    }

    /** One exchange with the set or a part of it. An error handler may give it several transactions in a row. */
    final class Attempt {
        private final Exchange exchange;
        private final BitSet gone = new BitSet();
        private final SetLease.Removal removal;

        private volatile boolean isWritten;
        private volatile boolean isCommitted;
        private volatile boolean isKept;
        private volatile boolean isLost;

        private Attempt(Exchange exchange, ClosedSet some) {
            this.exchange = exchange;
            List<Entry> left = List.of();
            if (some.entries().size() < whole.entries().size()) {
                gone.or(through);
                some.entries().forEach(entry -> gone.set(entry.index()));
                left = whole.entries().stream()
                        .filter(entry -> !gone.get(entry.index()))
                        .toList();
            }
            removal = lease.removal(whole, left);
        }

        /**
         * The route has ended. What was committed is through, whatever has failed since. What was rolled back has failed, even if the
         * exchange no longer shows it, unless an exception caused that and was handled outside the transaction.
         */
        boolean hasFailed() {
            if (isKept && !isCommitted && !Failures.isUnhandled(exchange)) {
                exchange.setException(new CollectException("its transaction was rolled back"));
            }
            boolean failed = !isCommitted && Failures.isUnhandled(exchange);
            if (!failed) {
                through.or(gone);
            }
            return failed;
        }

        /** Whether the set is no longer this node's, so that no part of it can get through either. */
        boolean isLost() {
            return isLost;
        }

        private void join() {
            DataSource pool = Objects.requireNonNull(answer.pool());
            OpenTransaction transaction = Transactions.current();
            if (transaction == null) {
                guarantee.missed(answer);
                return;
            }
            isWritten = false;
            transaction.watch(() -> beforeCommit(transaction, pool), this::ended);
            if (guarantee.locksFirst) {
                removal.lock(Objects.requireNonNullElse(transaction.on(pool), pool));
            }
        }

        private void beforeCommit(OpenTransaction transaction, DataSource pool) {
            DataSource lender = transaction.on(pool);
            if (lender == null) {
                if (!transaction.isEmpty()) {
                    guarantee.missed(answer);
                }
                return;
            }
            try {
                isWritten = removal.write(lender);
            } catch (CollectException e) {
                if (RouteConnection.wasAborted(e) && Failures.hasFailed(exchange)) {
                    // PostgreSQL commits nothing after a failed statement. An error handler has taken the set, so it is
                    // deleted later.
                    return;
                }
                if (RouteConnection.isConflict(e)) {
                    guarantee.locksFirst = true;
                }
                throw refuse(e);
            }
            if (!isWritten) {
                isLost = true;
                throw refuse(new CollectException(
                        "this node no longer has the set's lease, so its transaction is rolled back"));
            }
        }

        /** Nothing is wrong with the set, so no error handler is to try it again or take it for a dead letter. */
        private CollectException refuse(CollectException why) {
            exchange.getExchangeExtension().setRedeliveryExhausted(true);
            return why;
        }

        private void ended(boolean committed) {
            isKept = !committed && exchange.getException() == null;
            if (committed && isWritten) {
                isCommitted = true;
                removal.committed();
            }
        }
    }
}
