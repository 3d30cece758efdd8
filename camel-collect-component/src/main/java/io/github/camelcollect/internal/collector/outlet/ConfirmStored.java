package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Receipt;
import java.util.Comparator;
import java.util.List;

/** The option {@code dataSource}: once a stored set has been tried, tells the database to delete, deliver again or park it. */
record ConfirmStored(Outlet next) implements Outlet {
    @Override
    public void deliver(Delivery delivery) {
        Receipt receipt = delivery.receipt;
        if (receipt == null) {
            delivery.passTo(next);
            return;
        }
        ClosedSet restored = delivery.route == null ? null : receipt.open();
        if (restored == null) {
            receipt.giveBack();
            delivery.done();
        } else {
            delivery.restored(restored, receipt.heapBytes());
            delivery.attempt(restored, () -> confirm(delivery, receipt)).passTo(next);
        }
    }

    private static void confirm(Delivery delivery, Receipt receipt) {
        List<Delivery.Loss> failures = delivery.failures();
        List<Entry> failed = failures.stream()
                .flatMap(loss -> loss.set().entries().stream())
                .sorted(Comparator.comparingInt(Entry::index))
                .toList();
        if (!failed.isEmpty() && failed.size() < delivery.set.entries().size()) {
            receipt.keepOnly(delivery.set, failed);
        }
        if (!failures.isEmpty()) {
            Delivery.Loss last = failures.get(failures.size() - 1);
            receipt.noteFailure(last.cause(), last.fate() == Delivery.Fate.TRY_AGAIN);
        }
        receipt.finish();
        delivery.done();
    }
}
