package io.github.camelcollect.internal.wiring;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** What every run that begins at one place has in common: the slots it owes, and the collectors it runs on through. */
final class Origin {
    /** From the start to the first collectors. */
    final Flow flow;
    /** The collectors whose sets are this run. */
    final List<Joined> joined = new ArrayList<>();
    /** Every slot that the run may reach, through those collectors too. */
    final Reach possible;
    /** The slots that the routes visibly lead to, through those collectors too. */
    final Reach declared;
    /** For each possible slot, how many claims the run starts with. */
    final int[] claims;
    /** Whether the run would feed only a part of some set, so that it is better seen as a part of a run further out. */
    final boolean needsOuterRun;

    /** Whether the set at any of those collectors is this run only if a dynamic step leads there. */
    final boolean anyDynamic;

    private final Set<Step> dynamicSteps;
    private final Leads leads;
    private final Map<TrackingListener, Target> targets = new HashMap<>(2);
    private final Map<TrackingListener, Integer> joinedAt = new HashMap<>(2);
    private final BitSet visiblyFed = new BitSet();
    /** For each collector on the run's way, where its slots are among the possible ones. */
    private final int[][] slotsOfJoined;

    /**
     * A collector on the run's way.
     *
     * @param onward where its set goes on to
     * @param dynamic whether its set is this run only if a dynamic step leads there
     */
    record Joined(Target target, Flow onward, boolean dynamic) {}

    Origin(Flow flow, Function<Target, Flow> after, Leads leads) {
        this.flow = flow;
        this.leads = leads;
        Flow whole = flow;
        for (Joined next = nextJoined(whole, after); next != null; next = nextJoined(whole, after)) {
            joinedAt.put(next.target().junction, joined.size());
            joined.add(next);
            whole = whole.and(next.dynamic() ? next.onward().undeclared() : next.onward());
        }
        dynamicSteps = whole.dynamicSteps();
        anyDynamic = joined.stream().anyMatch(Joined::dynamic);
        possible = whole.possible();
        declared = whole.declared();
        for (int i = 0; i < joined.size(); i++) {
            joined.set(i, withoutBackwardClaims(i));
        }
        claims = new int[possible.size()];
        Stream.concat(Stream.of(flow), joined.stream().map(Joined::onward))
                .flatMapToInt(claimant -> indexesOf(claimant.possible().slots()))
                .forEach(at -> claims[at]++);
        slotsOfJoined = joined.stream()
                .map(next -> indexesOf(next.target().slots.stream()).toArray())
                .toArray(int[][]::new);
        Set<Target> fed = Set.copyOf(declared.targets());
        for (int i = 0; i < possible.size(); i++) {
            Target target = possible.slot(i).target();
            targets.put(target.junction, target);
            visiblyFed.set(i, fed.contains(target));
        }
        needsOuterRun = declared.targets().stream()
                .anyMatch(target -> target.correlation == Correlation.SPLIT
                        || (target.correlation == Correlation.RUN && !target.isCoveredBy(declared)));
    }

    /**
     * Whether each pass through the flow makes a set by itself. One that is certain of no slot may be meant to fill
     * another slot of the same set each time, and {@code correlate=run} asks for one set whatever the routes do.
     */
    boolean makesWholeSet() {
        return !needsOuterRun
                && flow.certain().targets().stream()
                        .anyMatch(target -> target.correlation == Correlation.RUN && !target.stated);
    }

    /** The slots of {@code auto} collectors, which a run owes if it is a part. */
    List<Slot> rejoined() {
        return possible.slots().filter(Slot::isRejoined).toList();
    }

    /** Where a slot is among the possible ones, or -1. */
    int indexOf(TrackingListener junction, int wireId) {
        Target target = targets.get(junction);
        return target == null ? -1 : possible.indexOf(Slot.serialOf(target.serial, wireId));
    }

    /** Whether the routes visibly lead to the collector of a possible slot. */
    boolean isVisiblyFed(int slotIndex) {
        return visiblyFed.get(slotIndex);
    }

    /**
     * Whether a dynamic step would send this exchange to a wire of the collector that the routes do not lead to. Where
     * that cannot be told, it is taken to if no consumer from outside feeds those wires: a wrong yes shows at once as a
     * skip, whereas a wrong no mixes up runs that overlap. Where the set can go without those wires, it is enough that a
     * step could have, as otherwise the message would wait for wires that its run has skipped.
     */
    boolean isSentOnTo(Target target, Exchange exchange, Set<?> passed) {
        List<Slot> others =
                target.slots.stream().filter(slot -> !declared.contains(slot)).toList();
        boolean fedFromOutside = others.stream().anyMatch(target.fedFromOutside::contains);
        boolean unneeded = target.canGoWithout(others);
        Predicate<@Nullable Flow> feedsOthers =
                flow -> flow != null && others.stream().anyMatch(flow.declared()::contains);
        return dynamicSteps.stream().anyMatch(step -> {
            boolean ahead = !passed.contains(step);
            if (ahead && feedsOthers.test(leads.of(step, exchange))) {
                return true;
            }
            return !fedFromOutside
                    && (unneeded || (ahead && !leads.isDecided(step, exchange)))
                    && feedsOthers.test(leads.possible(step));
        });
    }

    int indexOfJoined(TrackingListener junction) {
        return joinedAt.getOrDefault(junction, -1);
    }

    int[] slotsOfJoined(int at) {
        return slotsOfJoined[at];
    }

    /** Those that the routes visibly lead to come first, as their sets may be what visibly completes another. */
    private @Nullable Joined nextJoined(Flow soFar, Function<Target, Flow> after) {
        Target byDynamicStep = null;
        for (Target target : soFar.possible().targets()) {
            if (indexOfJoined(target.junction) >= 0
                    || target.correlation == Correlation.SPLIT
                    || !target.mayFollowRuns()) {
                continue;
            }
            boolean visiblyCovered = target.isCoveredBy(soFar.declared());
            boolean fed = soFar.declared().targets().contains(target);
            if (target.correlation == Correlation.RUN && (visiblyCovered || (target.stated && fed))) {
                return new Joined(target, after.apply(target), false);
            }
            if (byDynamicStep == null && !visiblyCovered && (target.stated || target.isCoveredBy(soFar.possible()))) {
                byDynamicStep = target;
            }
        }
        return byDynamicStep == null ? null : new Joined(byDynamicStep, after.apply(byDynamicStep), true);
    }

    /**
     * A dynamic step in a collector's route could lead back to any collector, its own included. If its set claimed
     * those slots, they would wait for a set that waits for them.
     */
    private Joined withoutBackwardClaims(int at) {
        Joined own = joined.get(at);
        Flow onward = own.onward().only(slot -> {
            int other = indexOfJoined(slot.target().junction);
            boolean ahead = (other < 0 || other > at) && !declared.contains(slot);
            return other != at && (ahead || own.onward().declared().contains(slot));
        });
        return new Joined(own.target(), onward, own.dynamic());
    }

    private IntStream indexesOf(Stream<Slot> slots) {
        return slots.mapToInt(slot -> possible.indexOf(slot.serial())).filter(at -> at >= 0);
    }
}
