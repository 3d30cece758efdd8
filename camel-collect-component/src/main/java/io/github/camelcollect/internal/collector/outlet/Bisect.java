package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.message.Ordering;
import java.util.Comparator;
import java.util.List;

/**
 * The option {@code bisect}: a batch on which the route fails is tried again in halves, until only the bad messages are left.
 *
 * <pre>{@code
 * [1 2 x 4] fails    [1 2] gets through    [x 4] fails    [x] fails, and is given up    [4] gets through
 * }</pre>
 */
record Bisect(Outlet next, Ordering ordering) implements Outlet {
    @Override
    public void deliver(Delivery batch) {
        if (batch.set.entries().size() <= 1) {
            batch.passTo(next);
            return;
        }
        Delivery attempt = batch.attemptWithOwnValues(batch::done);
        attempt.retry = () -> {
            List<Entry> sorted = ordering.apply(batch.set.entries());
            int middle = sorted.size() / 2;
            deliverHalf(
                    batch,
                    sorted.subList(0, middle),
                    () -> deliverHalf(batch, sorted.subList(middle, sorted.size()), attempt::done));
        };
        attempt.passTo(next);
    }

    private void deliverHalf(Delivery batch, List<Entry> sorted, Runnable then) {
        List<Entry> asTheyCame =
                sorted.stream().sorted(Comparator.comparingInt(Entry::index)).toList();
        batch.attempt(batch.set.part(asTheyCame), then).passTo(this);
    }
}
