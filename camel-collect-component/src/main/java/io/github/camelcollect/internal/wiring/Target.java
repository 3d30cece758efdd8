package io.github.camelcollect.internal.wiring;

import io.github.camelcollect.internal.engine.Roster;
import io.github.camelcollect.internal.options.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One collector within a plan: its route, its sends and its slots. */
final class Target {
    final TrackingListener junction;
    final int serial;
    final List<Send> sends = new ArrayList<>();
    final List<Slot> slots = new ArrayList<>();

    @Nullable
    Outline consumer;

    @Nullable
    Settings settings;

    Roster roster = Roster.EMPTY;
    Correlation correlation = Correlation.SHARED;
    /** Whether the options state the correlation, so that the routes have no say. */
    boolean stated = true;

    String reason = "";
    /** The slots that a timer, a broker or another consumer from outside the process visibly feeds. */
    Reach fedFromOutside = Reach.NONE;
    /** With a dataSource: whether its sets go on to be a part or a wire of a set that only their run can complete. */
    boolean feedsOuterSet;

    Target(TrackingListener junction, int serial) {
        this.junction = junction;
        this.serial = serial;
    }

    static String uriOf(TrackingListener junction) {
        return "collect:" + junction.name();
    }

    String uri() {
        return uriOf(junction);
    }

    boolean isCoveredBy(Reach reach) {
        for (Slot slot : slots) {
            if (!reach.contains(slot)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a set is sent although its run skips these slots. */
    boolean canGoWithout(List<Slot> skipped) {
        return (settings != null && !settings.judge().requireAll())
                || skipped.stream().allMatch(slot -> roster.isOptional(slot.name()));
    }

    boolean hasDeadline() {
        return settings != null && settings.hasDeadline();
    }

    /** Whether a set of this collector may be one run. If not, it takes no skips, and only certain failures. */
    boolean mayFollowRuns() {
        return correlation == Correlation.RUN || correlation == Correlation.SPLIT || !stated;
    }
}
