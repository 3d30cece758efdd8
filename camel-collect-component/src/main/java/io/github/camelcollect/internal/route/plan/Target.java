package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Roster;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.model.RouteOutline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One collector within a plan: its route, its sends and its slots. */
public final class Target {

    private final CollectorRef collector;
    private final @Nullable RouteOutline consumer;
    private final @Nullable Settings settings;
    private final Correlation correlation;
    private final List<Send> sends;
    private final Roster roster;
    private final List<Slot> slots;

    /**
     * Makes the slots that the mode has.
     *
     * @param serial the same for this collector in every plan
     * @param settings null if no route consumes it, or its options are not valid
     */
    Target(
            CollectorRef collector,
            int serial,
            @Nullable RouteOutline consumer,
            @Nullable Settings settings,
            Correlation correlation,
            List<Send> sends,
            Roster roster) {
        this.collector = collector;
        this.consumer = consumer;
        this.settings = settings;
        this.correlation = correlation;
        this.sends = List.copyOf(sends);
        this.roster = roster;
        List<Slot> made = new ArrayList<>();
        for (Wire wire : roster.wires()) {
            List<Send> own = sends.stream()
                    .filter(send -> wire.name().equals(send.name()))
                    .toList();
            made.add(new Slot(Slot.serialOf(serial, wire.id()), this, made.size(), wire, own));
        }
        if (settings != null && settings.mode() == Mode.AUTO) {
            made.add(new Slot(
                    Slot.serialOf(serial, 0),
                    this,
                    0,
                    null,
                    sends.stream().filter(send -> send.name() != null).toList()));
        }
        slots = List.copyOf(made);
    }

    public CollectorRef collector() {
        return collector;
    }

    public @Nullable RouteOutline consumer() {
        return consumer;
    }

    public Correlation correlation() {
        return correlation;
    }

    public Roster roster() {
        return roster;
    }

    public List<Slot> slots() {
        return slots;
    }

    public boolean hasDeadline() {
        return settings != null && settings.hasDeadline();
    }

    /** Whether each set is one run or one split. If not, it takes no skips, and only certain failures. */
    public boolean followsRuns() {
        return correlation == Correlation.RUN || correlation == Correlation.SPLIT;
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

    @Nullable
    Settings settings() {
        return settings;
    }

    List<Send> sends() {
        return sends;
    }

    String uri() {
        return "collect:" + collector.name();
    }

    /** Whether it has {@code correlate=run}, by which the calls that one run makes share a set. */
    public boolean spansCalls() {
        return settings != null && settings.correlate() == Settings.Correlate.RUN;
    }

    /** The wires that a scope must be able to reach. If all are optional, that is all of them. */
    List<Slot> requiredSlots() {
        List<Slot> required =
                slots.stream().filter(slot -> !roster.isOptional(slot.name())).toList();
        return required.isEmpty() ? slots : required;
    }
}
