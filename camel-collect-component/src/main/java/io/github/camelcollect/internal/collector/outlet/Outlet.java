package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.options.Settings;

/** Takes a closed set to wherever it goes. A feature is an outlet that wraps the next one. */
interface Outlet {
    /** Whatever becomes of the set, this ends by calling {@link Delivery#done}, now or later and on any thread. */
    void deliver(Delivery delivery);

    /** Puts a collector's outlet together. An option that is not set adds nothing to it. */
    static Outlet of(Settings settings, boolean feedsOthers, DeliveryGuarantee guarantee, Discards discards) {
        RunRoute route = new RunRoute(settings, feedsOthers, discards);
        Outlet outlet = route;
        if (settings.bisects()) {
            outlet = new Bisect(route, settings.result().writer().ordering());
        } else if (settings.overlaps() && settings.mode().isBatch()) {
            outlet = delivery -> {
                // Sets that overlap in memory have the very same values. Each stored set is read back by itself.
                delivery.set = delivery.lease == null ? delivery.withOwnValues(delivery.set) : delivery.set;
                route.deliver(delivery);
            };
        }
        return settings.storage() == null ? outlet : new ConfirmStored(outlet, feedsOthers, guarantee);
    }
}
