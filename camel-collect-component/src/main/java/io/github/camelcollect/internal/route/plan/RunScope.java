package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.model.Step;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place where a run can begin, and the collectors at which that run has a set of its own.
 *
 * <p>A scope is one call of a route, or one part of a split or loop. A per-run set belongs to the nearest scope that
 * can reach all its required wires:
 *
 * <pre>{@code
 * from("direct:twice").to("direct:fan").to("direct:fan");
 * from("direct:fan").multicast().to("direct:a", "direct:b");   // a and b end in collect:x
 * }</pre>
 *
 * <p>Both {@code twice} and {@code fan} can, and {@code fan} is nearer, so each call of it has a set. Neither {@code a}
 * nor {@code b} can. But {@code a} could if {@code b} were optional, or if {@code a} had a {@code toD} for some other
 * purpose. So a called route is judged beside its caller, by {@link Role}: it gets the set only if it holds the caller's
 * whole fan-out. Where the routes cannot tell, its first entry fills the caller's set, and each later one begins its own.
 */
public final class RunScope {

    /** From the start to the first collectors. */
    public final Flow flow;
    /** The scope that owns the other sets that this one feeds; null if there are none. */
    public final @Nullable RunScope outer;
    /** The sets that each run has from its start. The others it has only once a dynamic step leads there. */
    public final List<Owned> expected;
    /** A collector whose set is a run of this scope, if there is any. */
    public final @Nullable Target firstPerRun;
    /** The flow, and on through the collectors whose sets this scope owns. */
    final Flow whole;

    /** The body of the route, or the split, loop or opaque step. */
    private final Step place;
    /** The id of the route, or of that step. */
    private final String id;

    private final Function<Target, Flow> after;
    private final Map<CollectorRef, Owned> owned = new LinkedHashMap<>();
    /** What {@link #within} has worked out, as it is asked for each message. */
    private final Map<RunScope, Nesting> nestings = new ConcurrentHashMap<>();
    /** Most routes have one caller, which is then found without the map. */
    private volatile @Nullable Nesting firstNesting;
    /** Each nested scope is a caller in turn, so a route that calls itself would make them without end. Equal ones are shared. */
    private final Map<Variant, RunScope> variants = new ConcurrentHashMap<>();

    /** The collectors at which a run of this scope fills its caller's set, though it may hold the whole fan-out. */
    private final List<Target> borrowed;

    private record Variant(@Nullable RunScope outer, Set<CollectorRef> owned, List<Target> borrowed) {}

    /**
     * A collector at which a run of this scope has a set, or for a keyed one answers for its failures.
     *
     * @param onward where that set goes on to
     */
    public record Owned(Target target, Flow onward) {}

    /**
     * What it means to enter this scope from another.
     *
     * @param first the scope of the new run; null if the caller's run just goes on
     * @param again the same for an entry that comes after another has used the caller's sets, as a retry does
     * @param continued the collectors at which this scope is the caller's only way in. The first entry goes on with the caller's set.
     * @param borrowed the collectors at which this scope may be a whole fan-out or only a branch. The same holds for them.
     * @param fed the collectors at which this scope visibly feeds a set further out
     */
    public record Nesting(
            RunScope caller,
            @Nullable RunScope first,
            RunScope again,
            List<Target> continued,
            List<Target> borrowed,
            List<Target> fed) {}

    /** What a called route is to a set that a scope further out owns. */
    private enum Role {
        /** One of the ways to its wires. */
        BRANCH,
        /** The only way, taken once, so that the caller's set will do. */
        ONLY_WAY,
        /** A branch or a whole fan-out: a dynamic step calls it, and the routes show only some of its wires. */
        EITHER,
        /** A whole fan-out among other ways, which needs a set of its own. */
        WHOLE
    }

    private RunScope(
            Step place,
            String id,
            Flow flow,
            Function<Target, Flow> after,
            @Nullable RunScope caller,
            Predicate<Target> wanted,
            List<Target> borrowed) {
        this.borrowed = borrowed;
        this.place = place;
        this.id = id;
        this.flow = flow;
        this.after = after;
        Flow reached = flow;
        for (Target next = nextExpected(reached, wanted); next != null; next = nextExpected(reached, wanted)) {
            reached = reached.and(own(next).onward());
        }
        whole = reached;
        Set<CollectorRef> shown = Set.copyOf(owned.keySet());
        whole.dynamic().targets().stream()
                .filter(target -> canOwn(target, whole, wanted))
                .forEach(this::own);
        dropBackwardClaims();
        expected = owned.values().stream()
                .filter(each -> shown.contains(each.target().collector())
                        || each.target().rejoins())
                .toList();
        firstPerRun = ownedTargets().filter(Target::isPerRun).findFirst().orElse(null);
        outer = caller != null && leftToOuter().targets().stream().anyMatch(caller::hasSetAt) ? caller : null;
    }

    static RunScope of(Step place, String id, Flow flow, Function<Target, Flow> after) {
        return new RunScope(place, id, flow, after, null, target -> true, List.of());
    }

    /** Whether this is one part of a split, or one pass of a loop. */
    boolean isPart() {
        return place.hasParts();
    }

    public @Nullable Owned owned(CollectorRef collector) {
        return owned.get(collector);
    }

    public boolean owns(Target target) {
        return owned.containsKey(target.collector());
    }

    public boolean ownsAny() {
        return !owned.isEmpty();
    }

    /** Whether the routes visibly lead from here to a slot, through this scope's collectors too. */
    public boolean declares(Slot slot) {
        return whole.declared().contains(slot);
    }

    /** The wires that a set of this scope needs, and that no route leads to from here. */
    public List<Slot> outOfSight(Target target) {
        return target.spansCalls()
                ? target.requiredSlots().stream()
                        .filter(slot -> !whole.reaches(slot))
                        .toList()
                : List.of();
    }

    public boolean declaresAny(Target target) {
        return whole.declared().targets().contains(target);
    }

    /** If this is a part: the collectors that may rejoin the parts, each with where its set goes on to. */
    public List<Owned> rejoiners() {
        return ownedTargets()
                .filter(Target::rejoins)
                .map(target -> new Owned(target, after.apply(target)))
                .toList();
    }

    /** For a part that visibly leads to the collector that rejoins it, and can lead to no other: that collector. */
    public @Nullable Target onlyRejoiner() {
        Target only = flow.declared().size() == 1 ? flow.declared().slot(0).target() : null;
        boolean alone = owned.size() == 1 && outer == null && flow.dynamic().isEmpty();
        return alone && only != null && only.rejoins() && owns(only) ? only : null;
    }

    /** What this scope may reach of sets that it does not own. */
    Flow leftToOuter() {
        return whole.only(slot -> !owns(slot.target()));
    }

    public Nesting within(RunScope caller) {
        Nesting nesting = firstNesting;
        if (nesting == null || nesting.caller != caller) {
            nesting = nestings.computeIfAbsent(caller, this::nest);
            if (firstNesting == null) {
                firstNesting = nesting;
            }
        }
        return nesting;
    }

    private Nesting nest(RunScope caller) {
        Map<Target, Role> roles =
                ownedTargets().collect(Collectors.toMap(target -> target, target -> roleIn(caller, target)));
        RunScope again = variant(caller, target -> roles.getOrDefault(target, Role.BRANCH) != Role.BRANCH, List.of());
        List<Target> either = again.ownedTargets()
                .filter(target -> roles.get(target) == Role.EITHER)
                .toList();
        RunScope first = either.isEmpty()
                ? again
                : variant(caller, target -> again.owns(target) && !either.contains(target), either);
        boolean needed = isPart() || again.ownedTargets().anyMatch(target -> roles.get(target) != Role.ONLY_WAY);
        List<Target> continued = needed ? List.of() : again.ownedTargets().toList();
        List<Target> fed = flow.declared().targets().stream()
                .filter(target -> !first.owns(target))
                .toList();
        return new Nesting(caller, needed ? first : null, again, continued, either, fed);
    }

    /** Inside a route that has borrowed a set, a further route is judged beside that one, and not beside the set's owner. */
    private Role roleIn(RunScope caller, Target target) {
        for (RunScope each = caller; each != null; each = each.outer) {
            if (each.owns(target)) {
                return roleFor(target, each);
            }
            if (each.borrowed.contains(target)) {
                Role role = roleFor(target, of(each.place, each.id, each.flow, after));
                return role == Role.ONLY_WAY ? Role.EITHER : role;
            }
        }
        return Role.WHOLE;
    }

    private RunScope variant(RunScope caller, Predicate<Target> wanted, List<Target> borrowing) {
        RunScope made = new RunScope(place, id, flow, after, beforeFirstCall(caller), wanted, borrowing);
        return variants.computeIfAbsent(new Variant(made.outer, made.owned.keySet(), borrowing), unused -> made);
    }

    Stream<Target> ownedTargets() {
        return owned.values().stream().map(Owned::target);
    }

    /** Whether this scope and the other visibly lead to one slot of the collector. */
    public boolean sharesASlotWith(RunScope other, Target target) {
        return target.slots().stream().anyMatch(slot -> declares(slot) && other.declares(slot));
    }

    /** Whether a run of this scope, entered from that one, leaves none of its wires to a set further out. */
    public boolean standsAloneIn(RunScope caller) {
        RunScope nested = within(caller).first();
        return nested != null && nested.outer == null;
    }

    /** A route that calls itself is nested in what its first call was, or each call would keep the one before alive. */
    private @Nullable RunScope beforeFirstCall(RunScope caller) {
        for (RunScope each = caller; each != null; each = each.outer) {
            if (each.place == place) {
                return each.outer;
            }
        }
        return caller;
    }

    private Role roleFor(Target target, RunScope owner) {
        if (isPart() || owner.place == place) {
            return Role.WHOLE;
        }
        if (!target.isPerRun()) {
            return Role.BRANCH;
        }
        Flow theirs = owner.whole;
        List<Slot> wires = target.slots();
        // The caller may have other ways to this route, or to a route with a dynamic step that this one calls once.
        boolean repeated = theirs.calls().entrySet().stream()
                .anyMatch(call -> call.getValue()
                        && (call.getKey().equals(id) || !whole.calls().getOrDefault(call.getKey(), true)));
        boolean sameWays = wires.stream()
                .allMatch(wire ->
                        theirs.declared().waysTo(wire) == whole.declared().waysTo(wire)
                                && whole.declared().waysTo(wire) != SlotWays.MANY);
        boolean sameDynamicSteps = wires.stream().noneMatch(theirs.dynamic()::contains)
                || whole.dynamicSteps().containsAll(theirs.dynamicSteps());
        if (sameWays && sameDynamicSteps && !repeated) {
            // What comes out of an opaque step may stand for many callers.
            return place.kind == Step.Kind.OPAQUE ? Role.WHOLE : Role.ONLY_WAY;
        }
        return target.spansCalls() ? Role.BRANCH : roleAmongWays(theirs, wires);
    }

    private Role roleAmongWays(Flow caller, List<Slot> wires) {
        if (wires.stream().filter(caller::reaches).allMatch(this::declares)) {
            return Role.WHOLE;
        }
        if (!wires.stream().filter(caller.declared()::contains).allMatch(this::declares)) {
            return Role.BRANCH;
        }
        List<Slot> shown = wires.stream().filter(this::declares).toList();
        if (shown.isEmpty()) {
            return whole.fansOutDynamically() ? Role.WHOLE : Role.BRANCH;
        }
        // This route needs a dynamic step for its other wires, and so does a branch whose toD has some other purpose.
        // A caller that visibly calls it more than once shows that it is no branch.
        if (shown.stream()
                .allMatch(wire ->
                        caller.declared().waysTo(wire) > whole.declared().waysTo(wire))) {
            return Role.WHOLE;
        }
        return place.kind != Step.Kind.OPAQUE
                        && wires.stream().filter(whole::reaches).count() > 1
                ? Role.EITHER
                : Role.BRANCH;
    }

    private boolean hasSetAt(Target target) {
        return owns(target) || (outer != null && outer.hasSetAt(target));
    }

    /** Those whose wires all show come first, as their sets may be what completes another. */
    private @Nullable Target nextExpected(Flow reached, Predicate<Target> wanted) {
        return reached.declared().targets().stream()
                .filter(target -> canOwn(target, reached, wanted))
                .min(Comparator.comparing(target -> !reached.declaresAll(target)))
                .orElse(null);
    }

    private boolean canOwn(Target target, Flow reached, Predicate<Target> wanted) {
        return !owns(target)
                && wanted.test(target)
                && switch (target.correlation()) {
                    // With correlate=run, a bean may take the trigger's exchange to the other wires.
                    case RUN ->
                        target.requiredSlots().stream().allMatch(reached::reaches)
                                || (target.spansCalls()
                                        && !isPart()
                                        && reached.declared().targets().contains(target));
                    case SPLIT -> isPart();
                    case KEY, SHARED -> true;
                };
    }

    private Owned own(Target target) {
        Flow onward = target.isPerRun()
                ? after.apply(target).only(slot -> !slot.target().equals(target))
                : Flow.NONE;
        Owned added = new Owned(target, onward);
        owned.put(target.collector(), added);
        return added;
    }

    /**
     * A dynamic step in a collector's route could lead back to any collector. If its set claimed those slots, they would
     * wait for a set that waits for them. So it claims only the slots of later ones, that nothing else visibly leads to.
     */
    private void dropBackwardClaims() {
        Set<CollectorRef> earlier = new HashSet<>();
        owned.replaceAll((collector, each) -> {
            earlier.add(collector);
            Predicate<Slot> later = slot -> !earlier.contains(slot.target().collector()) && !declares(slot);
            return new Owned(each.target(), each.onward().only(slot -> true, later));
        });
    }
}
