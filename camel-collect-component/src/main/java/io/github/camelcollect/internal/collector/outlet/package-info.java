/**
 * The way of a set out of its collector. A rule notes what it lets out in an {@code Outbox}, under the set's lock. Once that
 * lock is let go, the {@code Dispatcher} starts each {@code Delivery} in its turn, and the {@code Outlet} takes it through the
 * collector's route. That outlet is put together from the parts that the options ask for.
 */
@NullMarked
package io.github.camelcollect.internal.collector.outlet;

import org.jspecify.annotations.NullMarked;
