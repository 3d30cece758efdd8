package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.route.model.CollectorRef;
import io.github.camelcollect.internal.route.model.Step;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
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
 * whole fan-out. All of this follows from the routes, and nothing from a message.
 */
public final class RunScope {

    /** The body of the route, or the split, loop or opaque step. */
    private final Step place;
    /** Null for the part of a split or loop. */
    private final @Nullable String routeId;

    private final Flow flow;
    private final Function<Target, Flow> after;
    /** The flow, and on through the collectors whose sets this scope owns. */
    private final Flow whole;

    private final Map<CollectorRef, Owned> owned = new LinkedHashMap<>();
    private final List<Owned> expected;
    private final @Nullable Target firstPerRun;
    private final @Nullable RunScope outer;
    /** What {@link #within} has worked out, as it is asked for each message. */
    private final Map<RunScope, Nesting> nestings = new ConcurrentHashMap<>();
    /** One nested scope of each kind. Each is a caller in turn, so a route that calls itself would else make them without end. */
    private final Map<Variant, RunScope> variants = new ConcurrentHashMap<>();

    private record Variant(@Nullable RunScope outer, Set<CollectorRef> owned) {}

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
     * @param again the same for a call that comes when the caller's sets are settled, as a retry does
     * @param continued the collectors at which {@code again} has a set, and {@code first} has not
     * @param fed the collectors at which this scope visibly feeds a set further out
     */
    public record Nesting(
            @Nullable RunScope first, @Nullable RunScope again, List<Target> continued, List<Target> fed) {}

    /** What a called route is to a set that a scope further out owns. */
    private enum Role {
        /** One of the ways to its wires. */
        BRANCH,
        /** The only way, taken once, so that the caller's set will do. */
        ONLY_WAY,
        /** A whole fan-out among other ways, which needs a set of its own. */
        WHOLE
    }

    private RunScope(
            Step place,
            @Nullable String routeId,
            Flow flow,
            Function<Target, Flow> after,
            @Nullable RunScope caller,
            Predicate<Target> wanted) {
        this.place = place;
        this.routeId = routeId;
        this.flow = flow;
        this.after = after;
        Flow reached = flow;
        for (Target next = nextExpected(reached, wanted); next != null; next = nextExpected(reached, wanted)) {
            reached = reached.and(own(next).onward());
        }
        whole = reached;
        int expectedCount = owned.size();
        whole.dynamic().targets().stream()
                .filter(target -> canOwn(target, whole, wanted))
                .forEach(this::own);
        dropBackwardClaims();
        List<Owned> all = List.copyOf(owned.values());
        expected = IntStream.range(0, all.size())
                .filter(i -> i < expectedCount || all.get(i).target().correlation() == Correlation.SPLIT)
                .mapToObj(all::get)
                .toList();
        firstPerRun = all.stream()
                .map(Owned::target)
                .filter(target -> target.correlation() == Correlation.RUN)
                .findFirst()
                .orElse(null);
        outer = caller != null && leftToOuter().targets().stream().anyMatch(target -> caller.ownerOf(target) != null)
                ? caller
                : null;
    }

    static RunScope ofRoute(Step place, String routeId, Flow flow, Function<Target, Flow> after) {
        return new RunScope(place, routeId, flow, after, null, target -> true);
    }

    static RunScope ofPart(Step place, Flow flow, Function<Target, Flow> after) {
        return new RunScope(place, null, flow, after, null, target -> true);
    }

    /** From the start to the first collectors. */
    public Flow flow() {
        return flow;
    }

    /** The scope that owns the other sets that this one feeds; null if there are none. */
    public @Nullable RunScope outer() {
        return outer;
    }

    public @Nullable Owned owned(CollectorRef collector) {
        return owned.get(collector);
    }

    public boolean ownsAny() {
        return !owned.isEmpty();
    }

    /** A collector whose set is a run of this scope, if there is any. */
    public @Nullable Target firstPerRun() {
        return firstPerRun;
    }

    /** The sets that each run has from its start. The others it has only once a dynamic step leads there. */
    public List<Owned> expected() {
        return expected;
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

    /** The collectors that may rejoin the parts, if this is a part. */
    public List<Target> rejoiningTargets() {
        return owned.values().stream()
                .map(Owned::target)
                .filter(target -> target.correlation() == Correlation.SPLIT)
                .toList();
    }

    /** For a part that visibly leads to the collector that rejoins it, and can lead to no other: that collector. */
    public @Nullable CollectorRef onlyRejoiner() {
        boolean only = owned.size() == 1
                && outer == null
                && flow.declared().size() == 1
                && flow.dynamic().isEmpty()
                && flow.declared().slot(0).isRejoined();
        return only && owned.containsKey(flow.declared().slot(0).target().collector())
                ? flow.declared().slot(0).target().collector()
                : null;
    }

    /** What this scope may reach of sets that it does not own. */
    Flow leftToOuter() {
        return whole.only(slot -> !owned.containsKey(slot.target().collector()));
    }

    Flow whole() {
        return whole;
    }

    public Nesting within(RunScope caller) {
        Nesting known = nestings.get(caller);
        return known != null ? known : nestings.computeIfAbsent(caller, this::nest);
    }

    private Nesting nest(RunScope caller) {
        Map<Target, Role> roles = new HashMap<>();
        owned.values().forEach(each -> roles.put(each.target(), roleFor(each.target(), caller.ownerOf(each.target()))));
        Predicate<Target> taken = target -> roles.getOrDefault(target, Role.BRANCH) != Role.BRANCH;
        RunScope made = new RunScope(place, routeId, flow, after, beforeFirstCall(caller), taken);
        RunScope taking = variants.computeIfAbsent(new Variant(made.outer, made.owned.keySet()), unused -> made);
        boolean needed = routeId == null
                || taking.owned.values().stream().anyMatch(each -> roles.get(each.target()) == Role.WHOLE);
        List<Target> fed = flow.declared().targets().stream()
                .filter(target -> taking.owned(target.collector()) == null)
                .toList();
        List<Target> continued = needed
                ? List.of()
                : taking.owned.values().stream().map(Owned::target).toList();
        return new Nesting(needed ? taking : null, continued.isEmpty() ? null : taking, continued, fed);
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

    private Role roleFor(Target target, @Nullable RunScope owner) {
        if (owner == null || routeId == null || owner.place == place) {
            return Role.WHOLE;
        }
        if (target.correlation() != Correlation.RUN) {
            return Role.BRANCH;
        }
        Flow theirs = owner.whole;
        List<Slot> wires = target.slots();
        boolean repeated = theirs.calls().getOrDefault(routeId, false);
        boolean sameWays = wires.stream()
                .allMatch(wire ->
                        theirs.declared().waysTo(wire) == whole.declared().waysTo(wire)
                                && whole.declared().waysTo(wire) != Reach.MANY);
        boolean sameDynamicSteps = wires.stream().noneMatch(theirs.dynamic()::contains)
                || whole.dynamicSteps().containsAll(theirs.dynamicSteps());
        if (sameWays && sameDynamicSteps && !repeated) {
            // What comes out of an opaque step may stand for many callers.
            return place.kind == Step.Kind.OPAQUE ? Role.WHOLE : Role.ONLY_WAY;
        }
        return !target.spansCalls() && holdsFanOutOf(theirs, wires) ? Role.WHOLE : Role.BRANCH;
    }

    private boolean holdsFanOutOf(Flow caller, List<Slot> wires) {
        if (wires.stream().filter(caller::reaches).allMatch(this::declares)) {
            return true;
        } else if (!wires.stream().filter(caller.declared()::contains).allMatch(this::declares)) {
            return false;
        }
        // It needs a dynamic step for the other wires. A branch whose toD has some other purpose looks the same, but
        // its
        // caller has only that way to its wire.
        List<Slot> shown = wires.stream().filter(this::declares).toList();
        return shown.isEmpty()
                ? whole.fansOutDynamically()
                : shown.stream()
                        .allMatch(wire -> caller.declared().waysTo(wire)
                                > whole.declared().waysTo(wire));
    }

    private @Nullable RunScope ownerOf(Target target) {
        return owned.containsKey(target.collector()) ? this : outer == null ? null : outer.ownerOf(target);
    }

    /** Those whose wires all show come first, as their sets may be what completes another. */
    private @Nullable Target nextExpected(Flow reached, Predicate<Target> wanted) {
        return reached.declared().targets().stream()
                .filter(target -> canOwn(target, reached, wanted))
                .min(Comparator.comparing(target -> !target.slots().stream().allMatch(reached.declared()::contains)))
                .orElse(null);
    }

    private boolean canOwn(Target target, Flow reached, Predicate<Target> wanted) {
        return !owned.containsKey(target.collector())
                && wanted.test(target)
                && switch (target.correlation()) {
                    // With correlate=run, a bean may take the trigger's exchange to the other wires.
                    case RUN ->
                        target.requiredSlots().stream().allMatch(reached::reaches)
                                || (target.spansCalls()
                                        && routeId != null
                                        && reached.declared().targets().contains(target));
                    case SPLIT -> routeId == null;
                    case KEY, SHARED -> true;
                };
    }

    private Owned own(Target target) {
        Flow onward = target.correlation() == Correlation.RUN
                ? after.apply(target).only(slot -> slot.target() != target)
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
            return new Owned(
                    each.target(),
                    each.onward()
                            .only(
                                    slot -> true,
                                    slot -> !earlier.contains(slot.target().collector()) && !declares(slot)));
        });
    }
}
