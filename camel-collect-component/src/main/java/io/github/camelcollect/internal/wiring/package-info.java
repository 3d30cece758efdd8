/**
 * Finds the wires in the route model and follows each run along them. This is the only package that touches Camel's
 * internals.
 *
 * <p>Whenever routes change, each one is read into an {@code Outline}. A {@code Plan} works out from the outlines which
 * slots each step can reach, and a {@code HookPlanner} wraps the few steps at which a run divides or changes threads. At run
 * time each {@code Branch} of a {@code Run} holds a claim on the slots that it may still reach, and passes claims on to
 * the branches that it starts. A slot whose last claim ends without a delivery was skipped, or failed. A claim that
 * goes into a step we cannot see through never ends, so there the set waits.
 */
@NullMarked
package io.github.camelcollect.internal.wiring;

import org.jspecify.annotations.NullMarked;
