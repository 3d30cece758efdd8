package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.route.plan.Flow;
import io.github.camelcollect.internal.route.plan.Reach;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.route.plan.Target;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * By how many ways one branch may still reach each slot. While it has any, it counts as one claim in that slot's {@link
 * SetClaims}. The run's lock guards it.
 */
final class BranchClaims {
    private final Run run;
    /** Those of the branch's flow, and any that it has taken back from a route that a dynamic step chose. */
    private Reach slots;

    private int[] ways;

    BranchClaims(Run run, Reach slots) {
        this.run = run;
        this.slots = slots;
        ways = slots.copyOfWays();
        for (int i = 0; i < ways.length; i++) {
            count(slots.slot(i), 1);
        }
    }

    /** Whether the branch has had a way to the slot, though it may have handed that on. */
    boolean includes(Slot slot) {
        return slots.contains(slot);
    }

    boolean holds(Slot slot) {
        return waysTo(slot) > 0;
    }

    Stream<Slot> held() {
        return slots.slots().filter(this::holds);
    }

    /** Gives up the ways into a part of the branch's flow. Ways without number are used up only by the whole of it. */
    void handOn(Flow onward, Flow whole) {
        Reach taken = onward.declared();
        for (int i = 0; i < taken.size(); i++) {
            int at = slots.indexOf(taken.slot(i));
            if (at >= 0 && (ways[at] != Reach.MANY || onward.equals(whole))) {
                setWays(at, Math.max(0, ways[at] - taken.ways(i)));
            }
        }
    }

    /** Takes over another branch's ways to some slots, and returns those slots. */
    Reach takeFrom(BranchClaims other, Predicate<Slot> wanted) {
        Reach taken = other.slots.only(wanted.and(other::holds));
        if (!slots.containsAll(taken)) {
            Reach more = slots.plus(taken);
            ways = more.slots().mapToInt(this::waysTo).toArray();
            slots = more;
        }
        taken.slots().forEach(slot -> {
            setWays(slots.indexOf(slot), Math.min(Reach.MANY, waysTo(slot) + other.waysTo(slot)));
            other.setWays(other.slots.indexOf(slot), 0);
        });
        return taken;
    }

    void release() {
        for (int i = 0; i < ways.length; i++) {
            setWays(i, 0);
        }
    }

    void release(Target at) {
        held().filter(slot -> slot.target().collector() == at.collector())
                .forEach(slot -> setWays(slots.indexOf(slot), 0));
    }

    private int waysTo(Slot slot) {
        int at = slots.indexOf(slot);
        return at < 0 ? 0 : ways[at];
    }

    private void setWays(int at, int count) {
        if ((count > 0) != (ways[at] > 0)) {
            count(slots.slot(at), count > 0 ? 1 : -1);
        }
        ways[at] = count;
    }

    private void count(Slot slot, int change) {
        SetClaims set = run.setAt(slot.target().collector());
        if (set != null) {
            set.count(set.indexOf(slot), change);
        }
    }
}
