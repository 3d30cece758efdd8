package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.plan.Flow;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.route.plan.SlotWays;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * By how many ways one branch may still reach each slot. While it has any, it counts as one claim in that slot's {@link
 * TrackedSet}. The run's lock guards it. A {@link Branch} extends it, so that the two are one object.
 *
 * <p>Take {@code to("seda:a").to("seda:a").to("direct:b")}. Its branch begins with two ways to the slot of {@code a} and one to
 * that of {@code b}. Each send to the queue hands one way on to the branch of the copy. After the second, this branch no longer
 * claims {@code a}, so if it then fails, only {@code b} has failed.
 */
abstract class BranchClaims {
    final Run run;
    /** Those of the branch's flow, and any that it has taken back from a route that a dynamic step chose. */
    private SlotWays slots;
    /** Null while the ways are still those of {@link #slots}. */
    private int @Nullable [] ways;

    BranchClaims(Run run, SlotWays slots) {
        this.run = run;
        this.slots = slots;
        for (int i = 0; i < slots.size(); i++) {
            count(slots.slot(i), 1);
        }
    }

    /** Whether the branch has had a way to the slot, though it may have handed that on. */
    boolean includes(Slot slot) {
        return slots.contains(slot);
    }

    boolean isOnly(Slot slot) {
        return slots.size() == 1 && slots.slot(0).serial() == slot.serial();
    }

    boolean holds(Slot slot) {
        return waysTo(slot) > 0;
    }

    Stream<Slot> held() {
        return slots.slots().filter(this::holds);
    }

    /** Gives up the ways into a part of the branch's flow. A loop has any number of ways, so it keeps them unless all is handed on. */
    void giveUp(Flow onward, Flow whole) {
        SlotWays taken = onward.declared();
        for (int i = 0; i < taken.size(); i++) {
            int at = slots.indexOf(taken.slot(i));
            if (at >= 0 && (waysAt(at) != SlotWays.MANY || onward.equals(whole))) {
                setWays(at, Math.max(0, waysAt(at) - taken.ways(i)));
            }
        }
    }

    /** Takes over another branch's ways to some slots, and returns those slots. */
    SlotWays takeFrom(BranchClaims other, Predicate<Slot> wanted) {
        SlotWays taken = other.slots.only(wanted.and(other::holds));
        if (!slots.containsAll(taken)) {
            SlotWays more = slots.plus(taken);
            ways = more.slots().mapToInt(this::waysTo).toArray();
            slots = more;
        }
        taken.slots().forEach(slot -> {
            setWays(slots.indexOf(slot), Math.min(SlotWays.MANY, waysTo(slot) + other.waysTo(slot)));
            other.setWays(other.slots.indexOf(slot), 0);
        });
        return taken;
    }

    /** Gives up the ways to one collector or, with null, to all. */
    void release(@Nullable CollectorRef at) {
        for (int i = 0; i < slots.size(); i++) {
            if (at == null || slots.slot(i).target().collector() == at) {
                setWays(i, 0);
            }
        }
    }

    private int waysTo(Slot slot) {
        int at = slots.indexOf(slot);
        return at < 0 ? 0 : waysAt(at);
    }

    private int waysAt(int at) {
        return ways == null ? slots.ways(at) : ways[at];
    }

    private void setWays(int at, int count) {
        if ((count > 0) != (waysAt(at) > 0)) {
            count(slots.slot(at), count > 0 ? 1 : -1);
        }
        ways = ways == null ? slots.copyOfWays() : ways;
        ways[at] = count;
    }

    private void count(Slot slot, int change) {
        TrackedSet set = run.setAt(slot.target().collector());
        if (set != null) {
            set.count(set.indexOf(slot), change);
        }
    }
}
