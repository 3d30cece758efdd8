package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetLease;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.message.ErrorInfo;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code dataSource}: once a stored set has been tried, tells the database to delete, deliver again or park it.
 *
 * @param feedsOthers whether the route sends to other collectors. The set then stays stored until they are done with it, as a file
 *     stays in its folder, while the sets behind it go on.
 */
record ConfirmStored(Outlet next, boolean feedsOthers, DeliveryGuarantee guarantee) implements Outlet {
    @Override
    public void deliver(Delivery delivery) {
        SetLease receipt = delivery.receipt;
        if (receipt == null) {
            delivery.passTo(next);
            return;
        }
        ClosedSet restored = delivery.route == null ? null : receipt.open();
        if (restored == null) {
            receipt.giveBack();
            delivery.done();
            return;
        }
        delivery.restored(restored, receipt.heapBytes());
        Confirmation confirmation = new Confirmation(receipt);
        delivery.attempt(restored, () -> confirmation.routeEnded(delivery)).passTo(attempt -> {
            DeliveryGuarantee.Answer answer = guarantee.require();
            if (answer.pool() != null) {
                // Only stored collectors can be further on. With no source to hold, each send to them waits for its
                // commit.
                attempt.transacted = new TransactedDelivery(guarantee, answer, receipt, restored);
            } else if (feedsOthers) {
                attempt.onward = confirmation;
                attempt.hasDependents = true;
            }
            next.deliver(attempt);
        });
    }

    private static final class Confirmation extends Acknowledgement {
        private final SetLease receipt;

        /** What the route has failed on; null if it has failed on nothing. */
        private volatile @Nullable Runnable noteFailures;

        Confirmation(SetLease receipt) {
            this.receipt = receipt;
        }

        void routeEnded(Delivery delivery) {
            List<Delivery.Loss> failures = delivery.failures();
            if (!failures.isEmpty()) {
                ClosedSet whole = delivery.set;
                noteFailures = () -> note(whole, failures);
            }
            users.release();
            receipt.leftRoute();
            delivery.done();
        }

        @Override
        protected void finish(@Nullable Exception furtherOn) {
            Runnable own = noteFailures;
            if (furtherOn != null) {
                receipt.noteFailure(ErrorInfo.textOf(furtherOn), true);
            } else if (own != null) {
                own.run();
            }
            receipt.finish();
        }

        /** After {@code bisect}, only the messages that failed stay in the set. */
        private void note(ClosedSet whole, List<Delivery.Loss> failures) {
            List<Entry> failed = failures.stream()
                    .flatMap(loss -> loss.set().entries().stream())
                    .sorted(Comparator.comparingInt(Entry::index))
                    .toList();
            if (!failed.isEmpty() && failed.size() < whole.entries().size()) {
                receipt.keepOnly(whole, failed);
            }
            Delivery.Loss last = failures.get(failures.size() - 1);
            receipt.noteFailure(last.cause(), last.fate() == Delivery.Fate.TRY_AGAIN);
        }
    }
}
