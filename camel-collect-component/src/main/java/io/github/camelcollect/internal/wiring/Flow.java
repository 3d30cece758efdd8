package io.github.camelcollect.internal.wiring;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where an exchange can get to from the start of a step to its end.
 *
 * @param possible every slot that it may reach, through dynamic steps too
 * @param declared the slots that the routes visibly lead to
 * @param certain the slots that it reaches unless it fails
 * @param mayStop whether it may end with no error before the steps that follow
 * @param rejoins whether it passes a split that a collector rejoins
 * @param dynamicSteps the steps on the way that send it we know not where
 */
record Flow(Reach possible, Reach declared, Reach certain, boolean mayStop, boolean rejoins, Set<Step> dynamicSteps) {
    static final Flow NONE = new Flow(Reach.NONE, Reach.NONE, Reach.NONE, false, false, Set.of());
    static final Flow STOPS = new Flow(Reach.NONE, Reach.NONE, Reach.NONE, true, false, Set.of());
    static final Flow REJOINS = new Flow(Reach.NONE, Reach.NONE, Reach.NONE, false, true, Set.of());

    static Flow to(Slot slot) {
        Reach reach = Reach.of(slot);
        return new Flow(reach, reach, reach, false, false, Set.of());
    }

    /** These flows side by side. They are joined by halves, as there may be one for each route. */
    static Flow all(List<Flow> flows) {
        if (flows.size() < 2) {
            return flows.isEmpty() ? NONE : flows.get(0);
        }
        int half = flows.size() / 2;
        return all(flows.subList(0, half)).and(all(flows.subList(half, flows.size())));
    }

    boolean matters() {
        return !possible.isEmpty() || rejoins;
    }

    /** This, and the other beside it. */
    Flow and(Flow other) {
        return new Flow(
                possible.plus(other.possible),
                declared.plus(other.declared),
                certain.plus(other.certain),
                mayStop || other.mayStop,
                rejoins || other.rejoins,
                other.dynamicSteps.isEmpty()
                        ? dynamicSteps
                        : Stream.concat(dynamicSteps.stream(), other.dynamicSteps.stream())
                                .collect(Collectors.toUnmodifiableSet()));
    }

    /** This, and the other after it. */
    Flow then(Flow next) {
        return and(mayStop ? next.uncertain() : next);
    }

    Flow uncertain() {
        return withCertain(Reach.NONE);
    }

    Flow withCertain(Reach slots) {
        return new Flow(possible, declared, slots, mayStop, rejoins, dynamicSteps);
    }

    /** The same, on a copy of the exchange, so that a stop does not come back. */
    Flow detached() {
        return new Flow(possible, declared, certain, false, rejoins, dynamicSteps);
    }

    /** The same, behind a step that may go there any number of times or never. */
    Flow undeclared() {
        return new Flow(possible.unbounded(), Reach.NONE, Reach.NONE, mayStop, rejoins, dynamicSteps);
    }

    /** The same, behind one dynamic step. */
    Flow behind(Step step) {
        return new Flow(possible, declared, certain, mayStop, rejoins, possible.isEmpty() ? Set.of() : Set.of(step));
    }

    Flow only(Predicate<Slot> kept) {
        return new Flow(possible.only(kept), declared.only(kept), certain.only(kept), mayStop, rejoins, dynamicSteps);
    }
}
