/**
 * A running collector. A send goes through {@code Intake} to the store, where the mode's rule may close a set. What
 * comes out is noted in an {@code Outbox} under the set's lock, and the {@code Dispatcher} then takes each
 * {@code Delivery} through the collector's route, under no lock.
 */
@NullMarked
package io.github.camelcollect.internal.collector;

import org.jspecify.annotations.NullMarked;
