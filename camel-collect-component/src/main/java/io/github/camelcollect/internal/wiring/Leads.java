package io.github.camelcollect.internal.wiring;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Where each endpoint that a dynamic step could name leads. It is filled while a plan is made, and then only read. */
final class Leads {
    private final Map<String, Flow> byKey = new HashMap<>();
    private final Set<String> endpoints = new HashSet<>();
    private final Set<Step> prepared = new HashSet<>();

    /** Notes the dynamic steps that come straight after one which may change the message. */
    void noteSequence(List<Step> steps) {
        for (int i = 1; i < steps.size(); i++) {
            if (steps.get(i).kind == Step.Kind.DYNAMIC && steps.get(i - 1).kind == Step.Kind.PLAIN) {
                prepared.add(steps.get(i));
            }
        }
    }

    void add(String key, Flow flow) {
        endpoints.add(key);
        if (!flow.possible().isEmpty()) {
            byKey.merge(key, flow, Flow::and);
        }
    }

    /** Where a dynamic step would send this exchange, or null if that cannot be told without running the step. */
    @Nullable
    Flow of(Step step, Exchange exchange) {
        Predicate<String> named = step.destinations.namedFor(exchange);
        return named == null ? null : whereTo(named);
    }

    /**
     * Whether a step that lies ahead will go where {@link #of} says now. A URI such as {@code direct:${header.x}} names
     * no route until that is set, and the step before it may be there to set it.
     */
    boolean isDecided(Step step, Exchange exchange) {
        Destinations destinations = step.destinations;
        if (destinations.constant()) {
            return true;
        }
        Predicate<String> named = destinations.namedFor(exchange);
        return named != null
                && !prepared.contains(step)
                && !destinations.isUnsetFor(exchange)
                && (destinations.text().isEmpty() || endpoints.stream().anyMatch(named));
    }

    /** All that the step may lead to. */
    Flow possible(Step step) {
        return whereTo(step.destinations::mayName);
    }

    private Flow whereTo(Predicate<String> named) {
        return byKey.entrySet().stream()
                .filter(lead -> named.test(lead.getKey()))
                .map(Map.Entry::getValue)
                .reduce(Flow.NONE, Flow::and);
    }
}
