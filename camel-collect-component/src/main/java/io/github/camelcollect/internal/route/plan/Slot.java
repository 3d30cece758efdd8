package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.engine.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a branch can owe: one wire of a {@code slots} collector, or its part to an {@code auto} one.
 *
 * @param serial the same for this slot in every plan, so that runs outlive a change of the routes
 * @param index its place among its target's slots
 * @param wire null for the slot of an {@code auto} collector
 * @param sends the steps that deliver to it; none if only the list in the options names it
 */
public record Slot(
        long serial, Target target, int index, @Nullable Wire wire, List<SendStep> sends) {

    public int wireId() {
        return wire == null ? 0 : wire.id();
    }

    /** Whether this is what a part of a Camel split owes. */
    public boolean isRejoined() {
        return target.rejoins();
    }

    String name() {
        return wire == null ? target.collector().name() : wire.name();
    }
}
