package io.github.camelcollect.internal.route.plan;

import io.github.camelcollect.internal.route.model.Step;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where an exchange can get to from the start of a step to its end.
 *
 * @param declared the slots that the routes visibly lead to
 * @param dynamic the slots that a dynamic step could lead to
 * @param certain the slots that it reaches unless it fails
 * @param mayStop whether it may end with no error before the steps that follow
 * @param rejoins whether it passes a split that a collector rejoins
 * @param dynamicSteps the steps on the way that could lead to a slot
 * @param calls the routes on the way that have such a step, by id; the value says whether one is called repeatedly
 */
public record Flow(
        SlotWays declared,
        SlotWays dynamic,
        SlotWays certain,
        boolean mayStop,
        boolean rejoins,
        Set<Step> dynamicSteps,
        Map<String, Boolean> calls) {

    public static final Flow NONE = plain(SlotWays.NONE, false, false);
    static final Flow STOPS = plain(SlotWays.NONE, true, false);
    static final Flow REJOINS = plain(SlotWays.NONE, false, true);

    static Flow to(Slot slot) {
        return plain(SlotWays.of(slot), false, false);
    }

    private static Flow plain(SlotWays certain, boolean mayStop, boolean rejoins) {
        return new Flow(certain, SlotWays.NONE, certain, mayStop, rejoins, Set.of(), Map.of());
    }

    /** These flows side by side. They are joined by halves, as there may be one for each route. */
    static Flow all(List<Flow> flows) {
        if (flows.size() < 2) {
            return flows.isEmpty() ? NONE : flows.get(0);
        }
        int half = flows.size() / 2;
        return all(flows.subList(0, half)).and(all(flows.subList(half, flows.size())));
    }

    public boolean reaches(Slot slot) {
        return declared.contains(slot) || dynamic.contains(slot);
    }

    /** Whether the routes visibly lead to every slot of the collector. */
    boolean declaresAll(Target target) {
        return target.slots().stream().allMatch(declared::contains);
    }

    public boolean reachesAnySlot() {
        return !declared.isEmpty() || !dynamic.isEmpty();
    }

    /** Whether an exchange on this way needs to be followed at all. */
    public boolean matters() {
        return reachesAnySlot() || rejoins;
    }

    /** Whether its dynamic steps can send to more than one place. A lone {@code toD} only passes a message on. */
    boolean fansOutDynamically() {
        return dynamicSteps.size() > 1
                || calls.containsValue(true)
                || dynamicSteps.stream().anyMatch(step -> step.is(Step.Trait.SENDS_TO_MANY));
    }

    /** The collectors that it may reach, those that it visibly does first. */
    List<Target> targets() {
        return Stream.concat(declared.targets().stream(), dynamic.targets().stream())
                .distinct()
                .toList();
    }

    /** This, and the other beside it. */
    Flow and(Flow other) {
        return with(other, declared.plus(other.declared), (once, again) -> true);
    }

    /** This or the other, as the arms of a choice. */
    Flow or(Flow other) {
        return with(other, declared.or(other.declared), Boolean::logicalOr);
    }

    /** This, and the other after it. */
    Flow then(Flow next) {
        return and(mayStop ? next.uncertain() : next);
    }

    Flow uncertain() {
        return withCertain(SlotWays.NONE);
    }

    Flow withCertain(SlotWays slots) {
        return new Flow(declared, dynamic, slots, mayStop, rejoins, dynamicSteps, calls);
    }

    /** The same, on a copy of the exchange, so that a stop does not come back. */
    Flow detached() {
        return new Flow(declared, dynamic, certain, false, rejoins, dynamicSteps, calls);
    }

    /** The same, any number of times or never. */
    Flow repeated() {
        return new Flow(declared.unbounded(), dynamic, SlotWays.NONE, mayStop, rejoins, dynamicSteps, calls);
    }

    /** The same, where only a dynamic step leads. */
    Flow undeclared() {
        return new Flow(
                SlotWays.NONE, declared.plus(dynamic).unbounded(), SlotWays.NONE, mayStop, rejoins, Set.of(), Map.of());
    }

    /** The same, as the flow of that dynamic step. */
    Flow behind(Step step) {
        return new Flow(
                declared, dynamic, certain, mayStop, rejoins, dynamic.isEmpty() ? Set.of() : Set.of(step), calls);
    }

    /** The same, as one call of the route whose flow it is. */
    Flow calling(String routeId) {
        Flow call =
                new Flow(SlotWays.NONE, SlotWays.NONE, SlotWays.NONE, false, false, Set.of(), Map.of(routeId, false));
        return dynamic.isEmpty() ? this : and(call);
    }

    Flow only(Predicate<Slot> kept) {
        return only(kept, kept);
    }

    Flow only(Predicate<Slot> declaredKept, Predicate<Slot> dynamicKept) {
        SlotWays rest = dynamic.only(dynamicKept);
        return new Flow(
                declared.only(declaredKept),
                rest,
                certain.only(declaredKept),
                mayStop,
                rejoins,
                rest.isEmpty() ? Set.of() : dynamicSteps,
                rest.isEmpty() ? Map.of() : calls);
    }

    private Flow with(Flow other, SlotWays bothDeclared, BinaryOperator<Boolean> calledByBoth) {
        Set<Step> steps = other.dynamicSteps.isEmpty() ? dynamicSteps : new HashSet<>(dynamicSteps);
        other.dynamicSteps.forEach(steps::add);
        Map<String, Boolean> allCalls = other.calls.isEmpty() ? calls : new HashMap<>(calls);
        other.calls.forEach((routeId, repeated) -> allCalls.merge(routeId, repeated, calledByBoth));
        return new Flow(
                bothDeclared,
                dynamic.plus(other.dynamic),
                certain.plus(other.certain),
                mayStop || other.mayStop,
                rejoins || other.rejoins,
                steps,
                allCalls);
    }
}
