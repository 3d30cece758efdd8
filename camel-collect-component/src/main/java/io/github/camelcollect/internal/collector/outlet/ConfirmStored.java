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
        SetLease lease = delivery.lease;
        if (lease != null) {
            ClosedSet restored = delivery.route == null ? null : lease.open();
            if (restored == null) {
                lease.giveBack();
                delivery.done();
                return;
            }
            delivery.restored(restored, lease.heapBytes());
            Confirmation confirmation = new Confirmation(lease);
            delivery.confirmation = confirmation;
            DeliveryGuarantee.Answer answer = guarantee.require();
            if (answer.pool() != null) {
                // Only stored collectors can be further on. With no source to hold, a send to them awaits its commit.
                confirmation.transacted = new TransactedDelivery(guarantee, answer, lease, restored);
            } else if (feedsOthers) {
                confirmation.waitsForOthers = true;
                delivery.hasDependents = true;
            }
        }
        next.deliver(delivery);
    }

    /** Its users are the set's route, and any collectors further on. */
    static final class Confirmation extends Acknowledgement {
        /** Null unless the set is to leave the database in its route's transaction. */
        @Nullable
        TransactedDelivery transacted;

        boolean waitsForOthers;

        private final SetLease lease;

        /** Null if the route has failed on nothing. */
        private volatile @Nullable Runnable noteFailures;

        private Confirmation(SetLease lease) {
            this.lease = lease;
        }

        void routeEnded(ClosedSet whole, List<Delivery.Loss> failures) {
            noteFailures = failures.isEmpty() ? null : () -> note(whole, failures);
            users.release();
            lease.leftRoute();
        }

        @Override
        protected void finish(@Nullable Exception furtherOn) {
            Runnable own = noteFailures;
            if (furtherOn != null) {
                lease.noteFailure(ErrorInfo.textOf(furtherOn), true);
            } else if (own != null) {
                own.run();
            }
            lease.finish();
        }

        /** After {@code bisect}, only the messages that failed stay in the set. */
        private void note(ClosedSet whole, List<Delivery.Loss> failures) {
            List<Entry> failed = failures.stream()
                    .flatMap(loss -> loss.set().entries().stream())
                    .sorted(Comparator.comparingInt(Entry::index))
                    .toList();
            if (!failed.isEmpty() && failed.size() < whole.entries().size()) {
                lease.keepOnly(whole, failed);
            }
            Delivery.Loss last = failures.get(failures.size() - 1);
            lease.noteFailure(last.cause(), last.fate() == Delivery.Fate.TRY_AGAIN);
        }
    }
}
