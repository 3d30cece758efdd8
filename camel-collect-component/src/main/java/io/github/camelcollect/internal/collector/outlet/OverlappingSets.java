package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.engine.Hold;

/**
 * {@code slide} and {@code mode=latest}, where a message is in several sets. In memory those have the very same values, so the
 * route gets copies that it may change. A stored set is read back by itself, and needs none.
 *
 * @param valuesStay whether a message may stay for ever, so that its source can wait only for the first set
 */
record OverlappingSets(Outlet next, boolean valuesStay) implements Outlet {
    @Override
    public void deliver(Delivery delivery) {
        if (delivery.receipt != null) {
            delivery.passTo(next);
            return;
        }
        delivery.attemptWithOwnValues(() -> {
                    if (valuesStay) {
                        delivery.rollBackFailures();
                        delivery.set.forEachHold(Hold::acknowledge);
                    }
                    delivery.done();
                })
                .passTo(next);
    }
}
