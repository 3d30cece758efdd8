package io.github.camelcollect.internal.collector.outlet;

import java.util.Comparator;
import io.github.camelcollect.internal.engine.Entry;
import java.util.List;
import io.github.camelcollect.internal.engine.Receipt;

/** The option {@code dataSource}: once a stored set has been tried, tells the database to delete, deliver again or park it. */
record ConfirmStored(Outlet next) implements Outlet {
    @Override
    public void deliver(Delivery delivery) {
        Receipt receipt = delivery.receipt;
        if (receipt == null) {
            delivery.passTo(next);
        } else if (delivery.route == null || !receipt.isStillHeld()) {
            receipt.giveBack();
            delivery.done();
        } else {
            delivery.attempt(delivery.set, () -> confirm(delivery, receipt)).passTo(next);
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
