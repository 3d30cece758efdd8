package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.model.RouteOutline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One collector within a plan: its route, its sends and its slots. A target and its slots refer to each other, so it is equal
 * only to itself.
 *
 * @param settings null if no route consumes it, or its options are not valid
 * @param slots filled as soon as the target is made, and never changed after that
 */
public record Target(
        CollectorRef collector,
        @Nullable RouteOutline consumer,
        @Nullable Settings settings,
        Correlation correlation,
        List<SendStep> sends,
        WireList roster,
        List<Slot> slots) {

    public boolean hasDeadline() {
        return settings != null && settings.hasDeadline();
    }

    public boolean isPerRun() {
        return correlation == Correlation.RUN;
    }

    /** Whether it rejoins the parts of Camel's splits and loops. */
    public boolean rejoins() {
        return correlation == Correlation.SPLIT;
    }

    /** Whether each set is one run or one split. If not, it takes no skips, and only certain failures. */
    public boolean followsRuns() {
        return isPerRun() || rejoins();
    }

    /** Where the slot of this wire is, or -1. The one slot of an {@code auto} collector has the id 0. */
    public int indexOf(int wireId) {
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).wireId() == wireId) {
                return i;
            }
        }
        return -1;
    }

    /** Whether it has {@code correlate=run}, by which the calls that one run makes share a set. */
    public boolean spansCalls() {
        return settings != null && settings.correlate() == Settings.Correlate.RUN;
    }

    /** The wires that a scope must be able to reach. If all are optional, that is all of them. */
    public List<Slot> requiredSlots() {
        List<Slot> required =
                slots.stream().filter(slot -> !roster.isOptional(slot.name())).toList();
        return required.isEmpty() ? slots : required;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    @Override
    public String toString() {
        return "collect:" + collector.name();
    }
}
